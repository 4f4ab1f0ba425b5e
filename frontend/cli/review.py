"""``outrider review``."""

import secrets

import click

from frontend.cli.api import Api, with_api
from frontend.cli.attend import attend
from frontend.cli.output import json_option, show
from frontend.cli.sessions import post_once, read_text


@click.command()
@click.argument("session")
@click.argument("text", required=False)
@click.option("--base", metavar="BRANCH", help="Review the changes against this branch.")
@click.option("--commit", metavar="SHA", help="Review this commit.")
@click.option("--detach", "-d", is_flag=True, help="Only queue the review.")
@json_option
@with_api
def review(
    api: Api, session: str, text: str | None, base: str | None, commit: str | None, detach: bool, as_json: bool
) -> None:
    """Have the agent review the uncommitted changes, a branch, a commit, or what TEXT says, and print its findings.

    It waits for a running turn, and runs sandboxed commands without asking.
    TEXT - reads standard input. Ctrl-C only detaches.
    """
    if sum(given is not None for given in (text, base, commit)) > 1:
        raise click.UsageError("Give only one of TEXT, --base and --commit.")
    path = api.session_path(session)
    latest = api.latest_item(path)
    body = {"id": secrets.token_hex(8), "text": text and read_text(text), "base": base, "commit": commit}
    summary = post_once(api, f"{path}/reviews", **body)
    if detach:
        show(summary, as_json, "")
    else:
        attend(api, summary["id"], as_json, after=latest)
