"""``outrider run``."""

from contextlib import suppress
from pathlib import Path

import click

from frontend.cli.api import Api, Failure, Json, with_api
from frontend.cli.attachments import file_option, upload_all
from frontend.cli.output import json_option, plain, show
from frontend.cli.sessions import folder_on_host, image_option, prompt_body, start_session


def _pairs(context: click.Context, option: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = {key: value for key, _, value in (pair.partition("=") for pair in given)}
    if not all(key and value for key, value in pairs.items()):
        raise click.BadParameter("Write KEY=VALUE, such as effort=high.")
    return pairs


settings_option = click.option(
    "--set", "settings", metavar="KEY=VALUE", multiple=True, callback=_pairs, help="An agent setting."
)


@click.command()
@click.argument("harness")
@click.argument("prompt", required=False)
@click.option("--cwd", metavar="DIR", default=".", help="The folder to work in. Default: this one.")
@click.option("--host", metavar="NAME|auto", help="The host to run on. auto picks one, and says why.")
@click.option("--label", "labels", multiple=True, help="Only a host with this label. May be repeated.")
@click.option("--each", is_flag=True, help="Run on every host that fits, and print a table of the results.")
@click.option("--model", metavar="M", help="Default: the agent's own choice.")
@click.option("--account", metavar="NAME", help="An account or a pool. Default: the agent's own login.")
@settings_option
@click.option("--title", help="Default: the start of the prompt.")
@click.option("--terminal", "-t", is_flag=True, help="Use the agent's own interface. Implied for shell.")
@click.option("--worktree", is_flag=True, help="Work on a new git branch, in a tree of its own.")
@click.option("--detach", "-d", is_flag=True, help="Print the session's id, and leave it running.")
@image_option
@file_option
@json_option
@with_api
def run(
    api: Api,
    prompt: str | None,
    terminal: bool,
    cwd: str,
    detach: bool,
    each: bool,
    images: tuple[Path, ...],
    files: tuple[Path, ...],
    as_json: bool,
    **choices: object,
) -> None:
    """Start a session and follow its turn, asking here for approvals.

    PROMPT - reads standard input. Ctrl-C only detaches; `outrider stop` interrupts.
    In a terminal the prompt is optional, and Ctrl-] detaches.
    """
    folder = folder_on_host(cwd)
    terminal = terminal or not _has_chat(api, choices["harness"])
    if prompt is None and (images or files or not terminal):
        raise click.UsageError("Missing argument 'PROMPT'. It follows the harness, as in `outrider run demo 'Hello'`.")
    first = None if prompt is None else prompt_body(prompt, images)
    if first and files:
        first["attachments"] = upload_all(api, files, choices["host"])
    body = {"cwd": folder, "prompt": first, **choices}
    if terminal:
        body["mode"] = "terminal"
    if terminal and not detach:
        return _run_attached(api, body, each)
    if each:
        from frontend.cli.each import run_on_each

        return run_on_each(api, body, detach, as_json)
    session = start_session(api, body)
    if not detach:
        from frontend.cli.attend import attend

        return attend(api, session["id"], as_json)
    with suppress(Failure):  # the id matters more than the notices
        for item in api.get(f"/sessions/{session['id']}/items", after=0, limit=3)["items"]:
            if item.get("code") in ("first_use", "placed", "account_chosen", "pool_blocked"):
                click.echo(plain(item["text"]), err=True)
    return show(session, as_json, session["id"])


def _has_chat(api: Api, harness: object) -> bool:
    return all("chat" in known["modes"] for known in api.get("/harnesses") if known["id"] == harness)


def _run_attached(api: Api, body: Json, each: bool) -> None:
    from frontend.cli.attach import attach_to, need_terminal

    if each:
        raise click.UsageError("Only one terminal can be attached, so --each needs --detach here.")
    need_terminal()
    attach_to(api, start_session(api, body)["id"])
