"""``outrider queue``."""

from urllib.parse import quote

import click

from frontend.cli.api import Api, Failure, with_api
from frontend.cli.output import json_option, show, show_table
from frontend.cli.sessions import read_text

FORMS = {
    "ls": [""],
    "edit": ["ID TEXT"],
    "move": ["ID --after", "ID --first"],
    "remove": ["ID"],
    "steer": ["ID", "--all"],
    "run": ["ID", "--all"],
}


@click.command()
@click.argument("session")
@click.argument("verb", type=click.Choice(list(FORMS)), default="ls")
@click.argument("entry", metavar="[ID]", required=False)
@click.argument("text", required=False)
@click.option("--after", metavar="ID", help="Move it behind this entry.")
@click.option("--first", is_flag=True, help="Move it to the front.")
@click.option("--all", "every", is_flag=True, help="Steer or run every entry.")
@json_option
@with_api
def queue(
    api: Api,
    session: str,
    verb: str,
    entry: str | None,
    text: str | None,
    after: str | None,
    first: bool,
    every: bool,
    as_json: bool,
) -> None:
    """List or change the prompts that wait for their turn.

    \b
    edit ID TEXT                 replace its text; TEXT - reads standard input
    move ID --after ID|--first   reorder
    remove ID                    drop it
    steer ID|--all               add it to the running turn
    run ID|--all                 run it, or resume, when a failure has paused the queue
    """
    given = {"ID": entry, "TEXT": text is not None, "--after": after, "--first": first, "--all": every}
    if " ".join(name for name, value in given.items() if value) not in FORMS[verb]:
        raise click.UsageError(f"{verb} takes {', or '.join(FORMS[verb]) or 'no more arguments'}.")
    path = f"{api.session_path(session)}/queue" + (f"/{quote(entry, safe='')}" if entry else "")
    if verb == "ls":
        show_table(api.get(path), as_json, ["id", "origin", "paused", "text"])
    elif text is not None:
        _edit(api, path, read_text(text), as_json)
    elif verb == "remove":
        show(api.request("DELETE", path), as_json, "")
    elif verb == "move":
        show(api.post(f"{path}/move", after=after), as_json, "")
    else:
        show(api.post(f"{path}/{verb}"), as_json, "")


def _edit(api: Api, path: str, text: str, as_json: bool) -> None:
    try:
        show(api.patch(path, text=text), as_json, "")
    except Failure:
        show({"text": text}, as_json, text)  # it may have come through a pipe, and exist nowhere else
        raise
