"""The workflows' part of ``outrider runs``."""

import os
import sys
import time
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path
from urllib.parse import quote

import click

from frontend.cli.api import Api, Failure, Json, Unreachable, with_api
from frontend.cli.output import json_option, one_line, show, show_table
from frontend.cli.sessions import folder_on_host, post_once

OPEN = ("running", "cancelling")
AT_WORK = ("queued", "running", "settling")
WAIT_SECONDS = 20
PAUSE_SECONDS = 0.1
RECONNECT_SECONDS = 0.5
MAX_INDENT = 8


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--cwd", metavar="DIR", default=".", help="Where relative folders start. Default: this folder.")
@click.option("--detach", is_flag=True, help="Print the workflow's id, and do not follow it.")
@json_option
@with_api
def start(api: Api, file: Path, cwd: str, detach: bool, as_json: bool) -> None:
    """Start the workflow in a TOML file, and follow it. The status is 0 only if every task completes."""
    from wrappers.documents import BadDocument, Document

    try:
        document = Document.read(file)
    except BadDocument as bad:
        raise Failure(str(bad)) from None
    source = {"name": document.name, "text": document.text}
    workflow = post_once(api, "/workflows", id=f"w{os.urandom(6).hex()}", cwd=folder_on_host(cwd), file=source)
    if detach:
        return show(workflow, as_json, workflow["id"])
    return _follow(api, workflow["id"], as_json)


@click.command("workflows")
@click.option("--limit", type=int, default=50, show_default=True)
@json_option
@with_api
def list_workflows(api: Api, limit: int, as_json: bool) -> None:
    """List workflows, the newest first."""
    show_workflows(api.get("/workflows", limit=limit), as_json)


def show_workflows(found: list[Json], as_json: bool) -> None:
    rows = found if as_json else [each | {"workflow": each["id"], "tasks": _counts(each)} for each in found]
    show_table(rows, as_json, ["workflow", "state", "tasks", "title"])


def workflow_path(api: Api, reference: str) -> str | None:
    """None if this does not name a workflow, and so may name a run."""
    return f"/workflows/{quote(reference, safe='')}" if api.get("/workflows", prefix=reference, limit=1) else None


def print_workflow(api: Api, path: str, as_json: bool, *, wait: bool) -> None:
    graph = api.get(path)
    return _follow(api, graph["workflow"]["id"], as_json) if wait else _show(graph, as_json)


def _show(graph: Json, as_json: bool) -> None:
    if as_json:
        return show(graph, True, "")
    show(None, False, _heading(graph["workflow"]))
    return show_table(_rows(graph["tasks"]), False, ["task", "state", "harness", "host", "run", "needs", "problem"])


def _follow(api: Api, id: str, as_json: bool) -> None:
    """A terminal gets the graph, redrawn in place, and anything else a line for each change."""
    changes, tasks = _changes(api, id), dict[str, Json]()
    try:
        for graph in _drawn(changes) if sys.stdout.isatty() and not as_json else changes:
            for task in graph["tasks"]:
                before, tasks[task["key"]] = tasks.get(task["key"], {"state": "pending"}), task
                if before["state"] != task["state"] and not (as_json or sys.stdout.isatty()):
                    click.echo(one_line(f"{task['key']}: {_state(task)}"))
    except KeyboardInterrupt:
        raise Failure(f"The workflow goes on. `outrider runs cancel {id}` ends it.") from None
    workflow = graph["workflow"]
    _show({"workflow": workflow, "tasks": list(tasks.values())}, as_json)
    if workflow["state"] != "completed":
        raise Failure(f"The workflow ended as {workflow['state']}. `outrider runs retry {id}` goes on from there.")


def _counts(workflow: Json) -> str:
    return ", ".join(f"{count} {state}" for state, count in workflow["counts"].items())


def _heading(workflow: Json) -> str:
    return one_line(f"{workflow['title']} ({workflow['id']}) is {workflow['state']}: {_counts(workflow)}")


def _changes(api: Api, id: str) -> Iterator[Json]:
    revision, troubled = 0, False
    while True:
        try:
            graph = api.get(f"/workflows/{id}", after=revision, wait=WAIT_SECONDS)
        except Failure as failure:
            if not isinstance(failure, Unreachable) and failure.code not in ("unavailable", "crashed", "timeout"):
                raise
            if not troubled:
                click.secho("The host does not answer. Running tasks go on; reconnecting.", dim=True, err=True)
            troubled = True
            time.sleep(RECONNECT_SECONDS)
            continue
        yield graph
        if graph["workflow"]["state"] not in OPEN:
            return
        revision, troubled = graph["workflow"]["revision"], False
        time.sleep(PAUSE_SECONDS)


def _drawn(changes: Iterator[Json]) -> Iterator[Json]:
    """If the graph is taller than the terminal, the tasks at work come first."""
    from rich.live import Live
    from rich.table import Table
    from rich.text import Text

    tasks: dict[str, Json] = {}
    with Live(auto_refresh=False, transient=True) as live:
        for graph in changes:
            tasks |= {task["key"]: task for task in graph["tasks"]}
            rows, room = _rows(list(tasks.values())), max(live.console.height - 3, 1)
            if len(rows) > room:
                rows.sort(key=lambda row: not row["state"].startswith(AT_WORK))
            table = Table("TASK", "STATE", "HOST", "NEEDS", box=None, pad_edge=False, expand=True)
            table.title, table.title_justify = Text(_heading(graph["workflow"])), "left"
            for row in rows[:room]:
                cells = (one_line(row[column] or "") for column in ("task", "state", "host", "needs"))
                table.add_row(*(Text(cell, no_wrap=True, overflow="ellipsis") for cell in cells))
            live.update(table, refresh=True)
            yield graph


def _rows(tasks: list[Json]) -> list[Json]:
    """Each task is indented by how many lie before it on the longest way there."""
    needs, depth = {task["key"]: task["needs"] for task in tasks}, dict[str, int]()
    for key in TopologicalSorter(needs).static_order():
        depth[key] = max((depth[need] + 1 for need in needs[key]), default=0)
    return [
        task
        | {
            "task": "  " * min(depth[task["key"]], MAX_INDENT) + task["key"],
            "state": task["state"] + (f" (waits for {task['waiting']})" if task["waiting"] else ""),
            "run": task["run"] if task["attempts"] else "",
            "needs": ", ".join(task["needs"][:3] + ["…"] * (len(task["needs"]) > 3)),
        }
        for task in sorted(tasks, key=lambda task: depth[task["key"]])
    ]


def _state(task: Json) -> str:
    place = f" on {task['host']}" if task["host"] else ""
    return f"{task['state']}{place}" + (f". {task['problem']}" if task["problem"] else "")
