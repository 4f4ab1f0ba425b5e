"""``outrider plugin settings``."""

import json
import math
import sys
from contextlib import suppress

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.output import json_option, show, show_table
from frontend.cli.plugin import common, wording

MAX_INPUT = 65_536


@click.command()
@common.id_argument
@click.argument("name", required=False)
@click.argument("value", required=False)
@click.option("--unset", is_flag=True, help="Return the setting NAME to its default.")
@json_option
@with_api
def settings(api: Api, plugin_id: str, name: str | None, value: str | None, unset: bool, as_json: bool) -> None:
    """List a plugin's settings, print the setting NAME, or give it a VALUE.

    VALUE - asks for it unseen, or reads standard input. A secret is given only so, and is never printed.
    A negative number follows --.
    """
    if unset and (name is None or value is not None):
        raise click.UsageError("--unset takes a NAME and no VALUE.")
    plugin = common.find(api, plugin_id)
    if name is None:
        rows = [row if as_json else _row(plugin, row) for row in _settings(plugin)]
        return show_table(rows, as_json, ("name", "value", "about"))
    setting = _named(plugin, name)
    if unset or value is not None:
        values = {setting["id"]: None if value is None else _parse(setting, value)}
        setting = _named(api.patch(common.path_of(plugin_id, "settings"), values=values), name)
    return show(setting, as_json, _value(setting))


def _settings(plugin: Json) -> list[Json]:
    return [
        {"description": "", "choices": [], "secret": False}
        | each
        | {"name": f"plugin.{plugin['id']}.{each['id']}", "value": plugin["settings"].get(each["id"])}
        | ({"set": each["id"] in plugin["secrets_set"]} if each.get("secret") else {})
        for each in plugin["manifest"].get("contributes", {}).get("settings", [])
    ]


def _named(plugin: Json, name: str) -> Json:
    declared = _settings(plugin)
    if found := next((each for each in declared if name in (each["id"], each["name"])), None):
        return found
    known = ", ".join(each["id"] for each in declared) or "none"
    raise Failure(f"{plugin['id']} has no setting {name!r}. It has: {known}.", "not_found")


def _row(plugin: Json, setting: Json) -> Json:
    about = wording.in_english(plugin["manifest"], setting["description"] or setting["title"])
    choices = f" ({', '.join(setting['choices'])})" if setting["choices"] else ""
    return {**setting, "value": _value(setting), "about": about + choices}


def _value(setting: Json) -> str:
    if setting["secret"]:
        return "(secret, set)" if setting["set"] else "(secret, not set)"
    return value if isinstance(value := setting["value"], str) else json.dumps(value)


def _parse(setting: Json, text: str) -> bool | float | str:
    """What is not of the setting's type stays text, and the host says what it must be."""
    if text == "-":
        text = _read(setting["name"])
    elif setting["secret"]:
        raise click.UsageError("Others can see a command line, so give - for a secret. It is then asked for or read.")
    if not isinstance(setting["default"], str):
        with suppress(ValueError, OverflowError):
            if isinstance(value := json.loads(text), bool | int | float) and math.isfinite(value):
                return value
    return text


def _read(name: str) -> str:
    if sys.stdin.isatty():
        return str(click.prompt(name, hide_input=True, err=True))
    if text := sys.stdin.read(MAX_INPUT).rstrip("\r\n"):
        return text
    raise Failure("Standard input is empty. To clear a setting, use --unset.")
