"""What a wrapper asks to have done. The session performs an effect only once the state that caused it is saved."""

from typing import Any

from msgspec import Struct


class WriteLine(Struct, frozen=True, tag=True):
    """Write one line to the agent's standard input, exactly once."""

    line: bytes


class HttpCall(Struct, frozen=True, tag=True):
    """Call the agent's HTTP side. The result comes to ``Wrapper.http_reply`` with ``purpose``.

    A call whose result was not saved is made again after a restart, so it must be safe to repeat.
    One ``to_channel`` goes to Outrider's tools instead, and is never made again: it ends with status 0.
    """

    purpose: str
    method: str
    path: str
    body: Any = None
    to_channel: bool = False


class HttpListen(Struct, frozen=True, tag=True):
    """Follow an event stream of the agent's HTTP side for as long as the agent lives, reconnecting as needed.

    Events that contain one of the ``wanted`` strings come to ``Wrapper.http_event``.
    """

    path: str
    wanted: tuple[str, ...]


class GiveUp(Struct, frozen=True, tag=True):
    """End the agent: it cannot hold this conversation. The timeline already says why."""


Effect = WriteLine | HttpCall | HttpListen | GiveUp
