"""``outrider inbox``, ``rename``, ``star`` and ``archive``."""

import click

from frontend.cli.api import Api, Json, with_api
from frontend.cli.describe import request
from frontend.cli.output import json_option, show, show_table

PREVIEW_WIDTH = 100

undo_option = click.option("--undo", is_flag=True, help="Take the mark off.")


@click.command()
@click.option("--dismiss", is_flag=True, help="Then mark all but the open requests as seen.")
@json_option
@with_api
def inbox(api: Api, dismiss: bool, as_json: bool) -> None:
    """List what needs you: approvals, questions, failures and finished turns."""
    entries = api.get("/inbox")
    rows = entries if as_json else [*_parked(api), *map(_row, entries)]
    show_table(rows, as_json, ["session", "item", "kind", "host", "title", "what"])
    for entry in entries if dismiss else ():
        if entry["kind"] not in ("approval", "question") and entry["session"]["state"] != "stale":
            api.patch(f"/sessions/{entry['session']['id']}", seen=entry["item"])


@click.command()
@click.argument("session")
@click.argument("title")
@json_option
@with_api
def rename(api: Api, session: str, title: str, as_json: bool) -> None:
    """Give a session another title."""
    if not title.strip():
        raise click.BadParameter("It is empty.", param_hint="TITLE")
    show(api.patch(api.session_path(session), title=title), as_json, "")


@click.command()
@click.argument("session")
@undo_option
@json_option
@with_api
def star(api: Api, session: str, undo: bool, as_json: bool) -> None:
    """Keep a session at the top of the page's sidebar."""
    show(api.patch(api.session_path(session), starred=not undo), as_json, "")


@click.command()
@click.argument("session")
@undo_option
@json_option
@with_api
def archive(api: Api, session: str, undo: bool, as_json: bool) -> None:
    """Hide a session from the page's sidebar until its next prompt. Its agent goes on."""
    show(api.patch(api.session_path(session), archived=not undo), as_json, "")


def _parked(api: Api) -> list[Json]:
    row = {"session": None, "item": None}
    return [
        {
            **row,
            "kind": kind,
            "host": host["name"],
            "title": f"{noun} {each['name']}",
            "what": f"Parked. {each['reason']}",
        }
        for host in api.get("/hosts")
        for kind, noun in (("guard", "helper"), ("job", "job"))
        for each in host[f"parked_{noun}s"]
    ]


def _row(entry: Json) -> Json:
    session = entry["session"]
    what = request(entry["request"]) if entry["request"] else " ".join(entry["preview"].split())[:PREVIEW_WIDTH]
    if session["state"] == "stale":
        what = "(its host is unreachable)"
    return {**entry, "session": session["id"], "host": session["host"], "title": session["title"], "what": what}
