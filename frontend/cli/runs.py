"""``outrider runs``."""

import os
import sys
from urllib.parse import quote

import click

from frontend.cli.api import Api, Json, listing, with_api
from frontend.cli.describe import run_result, run_state
from frontend.cli.output import json_option, no_answer, plain, show, show_table
from frontend.cli.sessions import folder_on_host, post_once, read_text
from frontend.cli.workflows import list_workflows, print_workflow, show_workflows, start, workflow_path

OPEN = ("queued", "running", "settling")
SECONDS = click.FloatRange(0, min_open=True)


@click.group(invoke_without_command=True)
@listing
def runs() -> None:
    """List and control managed runs: tasks that were delegated to an agent.

    RUN is the id of a run or a workflow, or a unique prefix of one.
    """


runs.add_command(start)
runs.add_command(list_workflows)


@runs.command("ls")
@click.option("--parent", metavar="SESSION", help="Only those that this session started.")
@click.option("--limit", type=int, default=50, show_default=True)
@json_option
@with_api
def list_runs(api: Api, parent: str | None, limit: int, as_json: bool) -> None:
    """List runs, the newest first."""
    workflows = [] if as_json or parent else api.get("/workflows", limit=limit)
    found = api.get("/runs", parent=parent, limit=limit, loose=bool(workflows))
    for silent in found["silent"]:
        click.echo(no_answer(silent["host"], silent["reason"]), err=True)
    if workflows:
        show_workflows(workflows, as_json)
        if not found["runs"]:
            return
        click.echo()
    rows = [{**run["attempts"][-1], **run, "state": run_state(run["attempts"][-1])} for run in found["runs"]]
    show_table(found["runs"] if as_json else rows, as_json, ["id", "state", "harness", "host", "parent", "title"])


@runs.command("show")
@click.argument("run")
@click.option("--wait", is_flag=True, help="Wait for its end. The exit status is then 1 unless it completed.")
@json_option
@with_api
def show_run(api: Api, run: str, wait: bool, as_json: bool) -> None:
    """Print a run with all its attempts, or the graph of a workflow."""
    if path := workflow_path(api, run):
        return print_workflow(api, path, as_json, wait=wait)
    return _print(api, api.get(_path(run)), as_json, wait=wait)


@runs.command()
@click.argument("harness")
@click.argument("prompt")
@click.option("--cwd", metavar="DIR", help="Default: the parent's folder, or else this one.")
@click.option("--host", metavar="NAME|auto", help="The host of the child.")
@click.option("--label", "labels", multiple=True, help="Only a host with this label. May be repeated.")
@click.option("--model", metavar="M", help="The run fails if another model answers.")
@click.option("--title", help="Default: the start of the prompt.")
@click.option("--worktree", is_flag=True, help="Work on a new git branch, in a tree of its own.")
@click.option("--permission", type=click.Choice(["read", "ask", "edit", "full"]), help="Default: the parent's, or ask.")
@click.option("--idle", "idle_seconds", type=SECONDS, metavar="S", help="End it after this long without activity.")
@click.option("--cap", "cap_seconds", type=SECONDS, metavar="S", help="End it after this long in any case.")
@click.option("--parent", metavar="SESSION", help="The session that gets the card and the result.")
@click.option("--detach", "-d", is_flag=True, help="Print the run's id, and do not wait.")
@json_option
@with_api
def delegate(
    api: Api, prompt: str, cwd: str | None, parent: str | None, detach: bool, as_json: bool, **spec: object
) -> None:
    """Start one run and print its result. The exit status is 1 unless it completed.

    PROMPT - reads standard input. Ctrl-C only detaches.
    """
    spec |= {"prompt": read_text(prompt), "cwd": None if parent and not cwd else folder_on_host(cwd or ".")}
    run = post_once(api, "/runs", id=os.urandom(6).hex(), spec=spec, parent=parent)
    if detach:
        show(run, as_json, run["id"])
    else:
        _print(api, run, as_json, wait=True)


@runs.command()
@click.argument("run")
@json_option
@with_api
def cancel(api: Api, run: str, as_json: bool) -> None:
    """Cancel a run and all that it has delegated, and print its state."""
    found = api.post(f"{workflow_path(api, run) or _path(run)}/cancel")
    show(found, as_json, found["state"])


@runs.command()
@click.argument("run")
@click.option("--wait", is_flag=True, help="Wait for its end. The exit status is then 1 unless it completed.")
@json_option
@with_api
def retry(api: Api, run: str, wait: bool, as_json: bool) -> None:
    """Make a new attempt at a run that did not complete, or at each such task of a workflow."""
    if path := workflow_path(api, run):
        api.post(f"{path}/retry")
        return print_workflow(api, path, as_json, wait=wait)
    return _print(api, api.post(f"{_path(run)}/retry"), as_json, wait=wait)


def _path(run: str) -> str:
    return f"/runs/{quote(run, safe='')}"


def _print(api: Api, run: Json, as_json: bool, *, wait: bool) -> None:
    told = ""
    while wait and run["state"] in OPEN:
        attempt = run["attempts"][-1]
        if attempt["waiting"] and (news := f"{run['id']}: {run_result(attempt)}") != told:
            click.echo(plain(told := news), err=True)
        run = api.get(_path(run["id"]), wait=2)
    show(run, as_json, "\n".join([f"{run['id']}  {run['title']}", *map(_in_words, run["attempts"])]))
    if wait and run["state"] != "completed":
        sys.exit(1)


def _in_words(attempt: Json) -> str:
    models = [
        f"{label} {attempt[name]}"
        for label, name in (("asked for", "requested_model"), ("used", "model"))
        if attempt[name]
    ]
    facts = ["{harness} on {host}, session {session}, permission {permission}".format_map(attempt), *models]
    output = [attempt["output"]] if attempt["output"] and attempt["state"] != "completed" else []
    return "\n".join(["", f"Attempt {attempt['number']}: {', '.join(facts)}", run_result(attempt), *output])
