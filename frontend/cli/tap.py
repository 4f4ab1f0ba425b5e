"""``outrider tap``."""

import json
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from operator import itemgetter
from urllib.parse import urlencode

import click
from websockets.exceptions import InvalidStatus, WebSocketException
from websockets.sync.client import ClientConnection, connect

from frontend.cli.actors import contents_option
from frontend.cli.api import Api, Failure, Json, Unreachable, with_api
from frontend.cli.output import as_json_text, json_option, one_line, show

HOLD_SECONDS = 0.2
"""Hosts are read in turn. Waiting this long lets an ask on one come before its reply on another."""


@click.command()
@click.argument("pattern", default="*")
@contents_option
@json_option
@with_api
def tap(api: Api, pattern: str, contents: bool, as_json: bool) -> None:
    """Stream the messages that arrive on every host, until Ctrl-C.

    PATTERN is a glob for the sender's or receiver's address, with or without its host, for the kind of
    message, or for a trace id: 'laptop/*', 'session/3f9c*', 'Send'.
    """
    path = "/tap?" + urlencode({"pattern": pattern, "contents": contents}, errors="replace")
    try:
        with suppress(KeyboardInterrupt), connect(**api.socket_options(path), max_size=None) as socket:
            for envelope in _in_order(socket):
                show(envelope, as_json, _line(envelope))
                sys.stdout.flush()
    except InvalidStatus as refusal:
        with suppress(ValueError, KeyError):
            raise Failure(json.loads(refusal.response.body)["reason"]) from None
        raise Failure(f"The tap was refused: {refusal}") from None
    except BrokenPipeError:  # as after `| head`, which click ends quietly
        raise
    except (OSError, WebSocketException) as error:
        raise Unreachable(f"The tap has ended: {error}") from None


def _in_order(socket: ClientConnection) -> Iterator[Json]:
    tapped: set[str] = set()
    held: list[tuple[float, Json]] = []
    while True:
        with suppress(TimeoutError):
            frame = json.loads(socket.recv(HOLD_SECONDS / 4 if held else None))
            _note(frame, tapped)
            held += [(time.monotonic() + HOLD_SECONDS, envelope) for envelope in frame["envelopes"]]
        now = time.monotonic()
        latest = max((envelope["at"] for due, envelope in held if due <= now), default=0)
        yield from sorted((envelope for _, envelope in held if envelope["at"] <= latest), key=itemgetter("at"))
        held = [(due, envelope) for due, envelope in held if envelope["at"] > latest]


def _note(frame: Json, tapped: set[str]) -> None:
    host = frame["host"]
    if frame["problem"]:
        tapped.discard(host)
        click.echo(one_line(f"{host} is not tapped: {frame['problem']}"), err=True)
    elif host not in tapped:
        tapped.add(host)
        click.echo(one_line(f"Tapping {host}."), err=True)
    if frame["dropped"]:
        click.echo(one_line(f"{host} dropped {frame['dropped']} more. A narrower pattern would keep up."), err=True)


def _line(envelope: Json) -> str:
    at = datetime.fromtimestamp(envelope["at"] / 1000).astimezone().time().isoformat("milliseconds")
    route = f"{envelope['sender']} → {envelope['to']}"
    contents = f"  {as_json_text(envelope['contents'])}" if envelope["contents"] else ""
    what = f"{envelope['role']:<5} {envelope['kind']}"
    return one_line(f"{at}  {envelope['trace'] or '-':<12}  {what}  {route}  {envelope['size']} B{contents}")
