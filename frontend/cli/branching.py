"""``outrider rewind``, ``redo`` and ``fork``."""

import sys

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.output import json_option, one_line, show

FILE_SECONDS = 330.0  # a little more than the host allows for a large folder
VERBS = {"added": "create", "deleted": "delete", "modified": "change"}

TURN = click.IntRange(min=1)
yes_option = click.option("--yes", is_flag=True, help="Change files without asking.")


@click.command()
@click.argument("session")
@click.option("--turn", type=TURN, metavar="N", required=True, help="Return to just before this turn. The first is 1.")
@click.option("--files", is_flag=True, help="Rewind the files too.")
@click.option("--files-only", is_flag=True, help="Rewind the files, and keep the conversation.")
@yes_option
@json_option
@with_api
def rewind(api: Api, session: str, turn: int, files: bool, files_only: bool, yes: bool, as_json: bool) -> None:
    """Take the conversation back to just before a turn, and print that turn's prompt. `redo` takes that back."""
    api.timeout = FILE_SECONDS
    path = f"{api.session_path(session)}/rewind"
    for point in api.get(path) if files and not files_only else ():  # before the person is asked about files
        if point["turn"] == turn and point["conversation_refusal"]:
            raise Failure(point["conversation_refusal"])
    expected = _agree(api.get(f"{path}/files", turn=turn), yes, as_json) if files or files_only else None
    rewound = api.post(path, turn=turn, conversation=not files_only, files=bool(expected), expected=expected)
    show(rewound, as_json, rewound["text"])


@click.command()
@click.argument("session")
@yes_option
@json_option
@with_api
def redo(api: Api, session: str, yes: bool, as_json: bool) -> None:
    """Take back the last rewind. It asks first if files have changed since."""
    api.timeout = FILE_SECONDS
    path = f"{api.session_path(session)}/redo"
    try:
        redone = api.post(path)
    except Failure as failure:
        if failure.code != "unconfirmed":
            raise
        click.echo("Files have changed since the rewind. Redo overwrites those changes.", err=True)
        redone = api.post(path, expected=_agree(api.get(f"{path}/files"), yes, as_json))
    show(redone, as_json, "")


@click.command()
@click.argument("session")
@click.option("--turn", type=TURN, metavar="N", help="Leave out this turn and all after it.")
@click.option("--title", help="The fork's title.")
@json_option
@with_api
def fork(api: Api, session: str, turn: int | None, title: str | None, as_json: bool) -> None:
    """Start a session with a copy of this one's conversation, and print its id."""
    forked = api.post(f"{api.session_path(session)}/fork", turn=turn, title=title)["session"]
    show(forked, as_json, forked["id"])


def _agree(preview: Json, yes: bool, as_json: bool) -> str:
    """Show what will change, and return the state of the folder for which the person has agreed to that."""
    if not yes and not sys.stdin.isatty():
        show(preview, as_json, _describe(preview))
        raise click.ClickException("Nothing was changed. Add --yes to go ahead.")
    click.echo(_describe(preview), err=True)
    if not yes:
        click.confirm("Go ahead?", abort=True, err=True)
    return str(preview["present"])


def _describe(preview: Json) -> str:
    diff = preview["diff"]
    lines = [f"{VERBS[file['status']]}  {one_line(file['path'])}" for file in diff["files"]]
    if more := diff["count"] - len(lines):
        lines.append(f"and {more} more")
    lines += [f"leave   {one_line(path)}" for path in preview["left_alone"]]
    return "\n".join(lines) or "No file differs."
