"""``outrider settings``, ``restart`` and ``rules``."""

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
@click.option("--unset", is_flag=True, help="Return the setting NAME to the agent's own default.")
@json_option
@with_api
def settings(api: Api, session: str, name: str | None, value: str | None, unset: bool, as_json: bool) -> None:
    """List the agent's settings, list the options of the setting NAME, or choose its VALUE."""
    if unset and (name is None or value is not None):
        raise click.UsageError("--unset takes a NAME and no VALUE.")
    path, changing = _path(api, session, "settings"), unset or value is not None
    found = (api.patch(path, id=name, value=value) if changing else api.get(path))["settings"]
    if name is None or changing:
        rows = found if as_json else [{**setting, "note": _note(setting)} for setting in found]
        return show_table(rows, as_json, COLUMNS)
    setting = next((setting for setting in found if setting["id"] == name), None)
    if setting is None:
        raise Failure(f"This agent has no setting {name!r}.", "unsupported")
    if as_json:
        return show(setting["options"], True, "")
    rows = [{**option, "note": SKIPS_APPROVAL if option["skips_approval"] else ""} for option in setting["options"]]
    return show_table(rows, False, ("value", "label", "description", "note"))


@click.command()
@click.argument("session")
@json_option
@with_api
def restart(api: Api, session: str, as_json: bool) -> None:
    """Start the agent anew in the same conversation, so that settings which need a restart apply."""
    restarted = api.post(_path(api, session, "restart"))
    show(restarted, as_json, restarted["id"])


@click.command()
@click.argument("session")
@json_option
@with_api
def rules(api: Api, session: str, as_json: bool) -> None:
    """List the running agent's permission rules, and the layer that each comes from."""
    found = api.get(_path(api, session, "rules"))
    show_table(found["rules"], as_json, ("layer", "action", "text"))
    if found["omitted"]:
        click.echo(f"{found['omitted']} more rules are not shown.", err=True)


def _path(api: Api, session: str, part: str) -> str:
    return f"/sessions/{api.get('/find', session=session)['id']}/{part}"


def _note(setting: dict[str, Any]) -> str:
    unasking = {option["value"] for option in setting["options"] if option["skips_approval"]}
    notes = (
        ("pending a restart" if setting["applies"] == "restart" else "pending") if setting["pending"] else "",
        SKIPS_APPROVAL if unasking & {setting["requested"], setting["effective"]} else "",
        setting["refusal"],
    )
    return "; ".join(filter(None, notes))
