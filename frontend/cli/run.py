"""``outrider run``."""

import os
from contextlib import suppress
from pathlib import Path

import click

from frontend.cli.api import Api, Failure, with_api
from frontend.cli.output import json_option, plain, show
from frontend.cli.sessions import image_option, prompt_body, start_session


@click.command()
@click.argument("harness")
@click.argument("prompt")
@click.option("--cwd", metavar="DIR", default=".", help="The folder to work in. Default: this one.")
@click.option("--host", metavar="NAME|auto", help="The host to run on. auto picks one, and says why.")
@click.option("--label", "labels", multiple=True, help="Only a host with this label. May be repeated.")
@click.option("--each", is_flag=True, help="Run on every host that fits, and print a table of the results.")
@click.option("--model", metavar="M", help="Default: the agent's own choice.")
@click.option("--title", help="Default: the start of the prompt.")
@click.option("--detach", "-d", is_flag=True, help="Print the session's id, and leave it running.")
@image_option
@json_option
@with_api
def run(
    api: Api,
    prompt: str,
    cwd: str,
    detach: bool,
    each: bool,
    images: tuple[Path, ...],
    as_json: bool,
    **choices: object,
) -> None:
    """Start a session and follow its turn, asking here for approvals.

    PROMPT - reads standard input. Ctrl-C only detaches; `outrider stop` interrupts.
    """
    folder = cwd if cwd.startswith("~") else os.path.abspath(cwd)
    body = {"cwd": folder, "prompt": prompt_body(prompt, images), **choices}
    if each:
        from frontend.cli.each import run_on_each

        return run_on_each(api, body, detach, as_json)
    session = start_session(api, body)
    if not detach:
        from frontend.cli.attend import attend

        return attend(api, session["id"], as_json)
    with suppress(Failure):  # the id matters more than the notices
        for item in api.get(f"/sessions/{session['id']}/items", after=0, limit=2)["items"]:
            if item.get("code") in ("first_use", "placed"):
                click.echo(plain(item["text"]), err=True)
    return show(session, as_json, session["id"])
