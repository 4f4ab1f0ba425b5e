"""``outrider tasks``."""

from urllib.parse import quote

import click

from frontend.cli.api import Api, with_api
from frontend.cli.output import json_option, show, show_table


@click.command()
@click.argument("session")
@click.argument("verb", type=click.Choice(["ls", "background", "stop"]), default="ls")
@click.argument("task", metavar="[ID]", required=False)
@json_option
@with_api
def tasks(api: Api, session: str, verb: str, task: str | None, as_json: bool) -> None:
    """List the commands and sub-agents that the agent runs as tasks, or act on one.

    \b
    background ID   let the turn go on without waiting for it
    stop ID         end it, and nothing else
    """
    if (verb == "ls") == bool(task):
        raise click.UsageError(f"{verb} takes {'no more arguments' if task else 'ID'}.")
    path = f"{api.session_path(session)}/tasks"
    if task:
        show(api.post(f"{path}/{quote(task, safe='')}/{verb}"), as_json, "")
    else:
        show_table(api.get(path), as_json, ["id", "kind", "background", "title"])
