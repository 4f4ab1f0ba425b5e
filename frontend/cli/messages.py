"""``outrider notify``."""

import sys

import click

from frontend.cli.api import Api, with_api
from frontend.cli.output import json_option, show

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
