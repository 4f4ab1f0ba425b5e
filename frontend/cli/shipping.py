"""``outrider commit``, ``merge`` and ``push``."""

import click

from frontend.cli.api import Api, with_api
from frontend.cli.describe import describe
from frontend.cli.output import json_option, show, show_table
from frontend.cli.sessions import read_text

SECONDS = 1_260.0  # a little more than the host allows


@click.command()
@click.argument("session")
@click.argument("files", nargs=-1)
@click.option("--message", "-m", metavar="TEXT", help="- reads standard input.")
@click.option("--list", "only_list", is_flag=True, help="List the uncommitted files, and commit nothing.")
@json_option
@with_api
def commit(api: Api, session: str, files: tuple[str, ...], message: str | None, only_list: bool, as_json: bool) -> None:
    """Commit FILES, named from the top of the session's repository, or all that are changed or new."""
    if only_list and message is None and not files:
        return show_table(api.get(f"{api.session_path(session)}/git")["files"], as_json, ["change", "path"])
    if only_list or message is None:
        raise click.UsageError("Give either --message, with any FILES, or --list.")
    return _ship(api, session, "commit", as_json, message=read_text(message), files=files or None)


@click.command()
@click.argument("session")
@click.option("--into", metavar="BRANCH", help="Refuse unless the project's checkout is on this branch.")
@json_option
@with_api
def merge(api: Api, session: str, into: str | None, as_json: bool) -> None:
    """Merge a worktree's commits into the branch that its project has checked out."""
    _ship(api, session, "merge", as_json, into=into)


@click.command()
@click.argument("session")
@click.option("--pr", is_flag=True, help="Then open a pull request with gh.")
@click.option("--title", default="", help="Default: from the commits.")
@click.option("--body", default="", help="- reads standard input.")
@click.option("--base", default="", metavar="BRANCH", help="Default: the repository's default branch.")
@click.option("--draft", is_flag=True, help="Open it as a draft.")
@json_option
@with_api
def push(api: Api, session: str, pr: bool, body: str, as_json: bool, **details: object) -> None:
    """Push the session's branch, never by force."""
    if not pr and (body or any(details.values())):
        raise click.UsageError("--title, --body, --base and --draft go with --pr.")
    _ship(api, session, "push", as_json, pull_request={**details, "body": read_text(body)} if pr else None)


def _ship(api: Api, session: str, verb: str, as_json: bool, **body: object) -> None:
    api.timeout = SECONDS
    events = api.post(f"{api.session_path(session)}/git/{verb}", **body)
    show(events, as_json, "\n".join(map(describe, events)) or "The remote already has this branch as it is.")
