"""``outrider tool``."""

import json
import os
from pathlib import Path

import click

from frontend.cli.api import Api, Json, with_api
from frontend.cli.output import json_option, show

RUN_VARIABLE = "OUTRIDER_RUN"
LONGEST_CALL = 7 * 24 * 3600.0

arguments_argument = click.argument("words", metavar="[JSON | KEY=VALUE...]", nargs=-1)


@click.command()
@click.argument("name", default="help")
@arguments_argument
@click.option("--session", metavar="SESSION", help="Call as this session. Inside a session, it is that one.")
@json_option
@with_api
def tool(api: Api, name: str, words: tuple[str, ...], session: str | None, as_json: bool) -> None:
    """Call one of the tools that agents have, from a script inside a session.

    A VALUE that starts with [ or { is JSON. `outrider tool help tool=NAME` explains a tool.
    """
    session = session or Path(os.environ.get(RUN_VARIABLE, "")).stem
    if not session:
        raise click.UsageError("This is not inside a session. Name one with --session.")
    arguments, api.timeout = parse_arguments(words), LONGEST_CALL
    result = api.post(f"{api.session_path(session)}/tools", tool=name, arguments=arguments)["result"]
    show(result, as_json, readable(result))


def readable(result: object) -> str:
    return result if isinstance(result, str) else json.dumps(result, indent=2, ensure_ascii=False)


def parse_arguments(words: tuple[str, ...]) -> Json:
    try:
        if len(words) == 1 and words[0].lstrip().startswith("{"):
            return dict(json.loads(words[0]))
        pairs = dict(word.split("=", 1) for word in words)
        return {key: json.loads(value) if value.startswith(("[", "{")) else value for key, value in pairs.items()}
    except json.JSONDecodeError as error:
        raise click.UsageError(f"This is not JSON: {error}.") from None
    except ValueError:
        raise click.UsageError("Give one JSON object, or words of the form KEY=VALUE.") from None
