"""``outrider notify``, ``link``, ``unlink`` and ``links``."""

import sys

import click

from frontend.cli.api import Api, with_api
from frontend.cli.output import json_option, show, show_table

WAITS = {
    "batch": "It goes with the next batch.",
    "tool_call": "It joins the turn at a tool call, or else follows it.",
    "turn_end": "It is queued until the turn ends.",
    "prompt": "It goes with the next prompt.",
}


@click.command()
@click.argument("session")
@click.argument("text")
@click.option("--id", "event", help="Names the event, so that repeating the command changes nothing.")
@json_option
@with_api
def notify(api: Api, session: str, text: str, event: str | None, as_json: bool) -> None:
    """Tell an agent something as Outrider, without cutting an answer short. TEXT - reads standard input."""
    body = {"text": sys.stdin.read() if text == "-" else text, **({"id": event} if event else {})}
    summary = api.post(f"{api.session_path(session)}/notifications", **body)
    waiting = summary["notifications"]
    show(summary, as_json, WAITS[waiting["until"]] if waiting else "")


@click.command()
@click.argument("session")
@click.argument("other", metavar="SESSION")
@json_option
@with_api
def link(api: Api, session: str, other: str, as_json: bool) -> None:
    """Let two sessions' agents message each other.

    A message starts a turn, in which the agent that gets it acts with its own permissions. So each can ask the other
    for whatever that one may do unasked. Neither can approve a request, change a setting or read the other's chat.
    """
    summary = api.put(_link_path(api, session, other))
    show(summary, as_json, "Linked. Each agent can now start turns in the other, which acts with its own permissions.")


@click.command()
@click.argument("session")
@click.argument("other", metavar="SESSION")
@json_option
@with_api
def unlink(api: Api, session: str, other: str, as_json: bool) -> None:
    """End a link, both ways. Messages that are already in a queue stay there."""
    show(api.request("DELETE", _link_path(api, session, other)), as_json, "")


@click.command()
@click.argument("session", required=False)
@json_option
@with_api
def links(api: Api, session: str | None, as_json: bool) -> None:
    """List the links between sessions, or those of one."""
    listed = api.get("/links")
    if session:
        wanted = api.get(api.session_path(session))["id"]
        listed = [each for each in listed if wanted in (each["one"]["session"], each["other"]["session"])]
    rows = [{end: "{session} {title} ({host})".format_map(peer) for end, peer in each.items()} for each in listed]
    show_table(listed if as_json else rows, as_json, ["one", "other"])


def _link_path(api: Api, session: str, other: str) -> str:
    return f"{api.session_path(session)}/links/{api.session_path(other).rpartition('/')[2]}"
