"""``outrider run``."""

import os
from pathlib import Path

import click

from frontend.cli.api import Api, with_api
from frontend.cli.output import json_option, plain, show
from frontend.cli.sessions import image_option, post_once, prompt_body


@click.command()
@click.argument("harness")
@click.argument("prompt")
@click.option("--cwd", metavar="DIR", default=".", help="The folder to work in. Default: this one.")
@click.option("--host", metavar="NAME|auto", help="The host to run on.")
@click.option("--model", metavar="M", help="Default: the agent's own choice.")
@click.option("--title", help="Default: the start of the prompt.")
@click.option("--detach", "-d", is_flag=True, help="Print the session's id, and leave it running.")
@image_option
@json_option
@with_api
def run(
    api: Api,
    harness: str,
    prompt: str,
    cwd: str,
    detach: bool,
    images: tuple[Path, ...],
    as_json: bool,
    **choices: str | None,
) -> None:
    """Start a session and follow its turn, asking here for approvals.

    PROMPT - reads standard input. Ctrl-C only detaches; `outrider stop` interrupts.
    """
    folder = cwd if cwd.startswith("~") else os.path.abspath(cwd)
    body = {"id": os.urandom(6).hex(), "harness": harness, "cwd": folder, "prompt": prompt_body(prompt, images)}
    session = post_once(api, "/sessions", **body, **choices)
    if not detach:
        from frontend.cli.attend import attend

        return attend(api, session["id"], as_json)
    for item in api.get(f"/sessions/{session['id']}/items", after=0, limit=1)["items"]:
        if item.get("code") == "first_use":
            click.echo(plain(item["text"]), err=True)
    return show(session, as_json, session["id"])
