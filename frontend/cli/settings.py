"""``outrider settings``."""

from typing import Any

import click

from frontend.cli.api import Api, Failure, with_api
from frontend.cli.output import json_option, show, show_table

COLUMNS = ("id", "effective", "requested", "applies", "note")
SKIPS_APPROVAL = "acts without asking"


@click.command()
@click.argument("session")
@click.argument("name", required=False)
@click.argument("value", required=False)
@json_option
@with_api
def settings(api: Api, session: str, name: str | None, value: str | None, as_json: bool) -> None:
    """List the agent's settings, list the options of the setting NAME, or choose its VALUE."""
    path = f"/sessions/{api.get('/find', session=session)['id']}/settings"
    found = (api.get(path) if value is None else api.patch(path, id=name, value=value))["settings"]
    if name is None or value is not None:
        rows = found if as_json else [{**setting, "note": _note(setting)} for setting in found]
        return show_table(rows, as_json, COLUMNS)
    setting = next((setting for setting in found if setting["id"] == name), None)
    if setting is None:
        raise Failure(f"This agent has no setting {name!r}.", "unsupported")
    if as_json:
        return show(setting["options"], True, "")
    rows = [{**option, "note": SKIPS_APPROVAL if option["skips_approval"] else ""} for option in setting["options"]]
    return show_table(rows, False, ("value", "label", "description", "note"))


def _note(setting: dict[str, Any]) -> str:
    unasking = {option["value"] for option in setting["options"] if option["skips_approval"]}
    notes = (
        "pending" if setting["pending"] else "",
        SKIPS_APPROVAL if unasking & {setting["requested"], setting["effective"]} else "",
        setting["refusal"],
    )
    return "; ".join(filter(None, notes))
