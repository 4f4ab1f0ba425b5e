"""``outrider worktree``."""

import click

from frontend.cli.api import Api, with_api
from frontend.cli.output import json_option, show

GIT_SECONDS = 330.0  # a little more than the host allows for a large tree


@click.command()
@click.argument("session")
@click.argument("verb", type=click.Choice(["show", "remove"]), default="show")
@click.option("--force", is_flag=True, help="Remove it even with uncommitted or unmerged work.")
@json_option
@with_api
def worktree(api: Api, session: str, verb: str, force: bool, as_json: bool) -> None:
    """Show a session's worktree with its uncommitted and unmerged work, or remove it.

    A branch with unmerged commits is kept.
    """
    if force and verb != "remove":
        raise click.UsageError("--force goes with remove.")
    api.timeout = GIT_SECONDS
    path = f"{api.session_path(session)}/worktree"
    if verb == "remove":
        return show(api.post(f"{path}/remove", force=force), as_json, "")
    status = api.get(path)
    tree = status["worktree"]
    lines = [f"{key}: {tree[key]}" for key in ("branch", "project")]
    lines.append(f"path: {tree['path']}{' (removed)' if tree['removed'] else ''}")
    for kind in () if tree["removed"] else ("uncommitted", "unmerged"):
        lines += [f"{kind}: {status[f'{kind}_count']}", *(f"  {name}" for name in status[kind])]
    return show(status, as_json, "\n".join(lines))
