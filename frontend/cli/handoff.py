"""``outrider handoff``."""

import os

import click

from frontend.cli.api import Api, with_api
from frontend.cli.output import json_option, plain, show
from frontend.cli.sessions import folder_on_host, post_once, read_text


@click.command()
@click.argument("session")
@click.argument("harness")
@click.argument("prompt", default="")
@click.option("--host", metavar="NAME|auto", help="Default: the session's host. Files are not carried to another.")
@click.option("--cwd", metavar="DIR", help="Default: the session's folder.")
@click.option("--account", metavar="NAME", help="Default: the session's, if the harness is the same.")
@click.option("--title", help="Default: the session's title, marked as a handoff.")
@click.option("--detach", "-d", is_flag=True, help="Print the new session's id, and leave it running.")
@json_option
@with_api
def handoff(
    api: Api, session: str, prompt: str, cwd: str | None, detach: bool, as_json: bool, **choices: object
) -> None:
    """Continue a conversation in a new session, from a digest of its transcript, and follow its turn.

    With no PROMPT the new agent says where the work stands. PROMPT - reads standard input.
    """
    source = api.get("/find", session=session)
    folder = cwd and folder_on_host(cwd)
    path = f"/sessions/{source['id']}/handoff"
    new = post_once(api, path, id=os.urandom(6).hex(), prompt=read_text(prompt), cwd=folder, **choices)
    if new["host"] != source["host"]:
        click.echo(plain(f"Files were not carried from {source['host']} to {new['host']}."), err=True)
    if detach:
        return show(new, as_json, new["id"])
    from frontend.cli.attend import attend

    return attend(api, new["id"], as_json)
