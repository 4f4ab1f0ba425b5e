"""A trace id follows a command through the messages that it causes, on every host."""

import random
from contextvars import ContextVar

TRACE: ContextVar[int] = ContextVar("trace", default=0)
"""Of the request or the message being handled, or 0. Whatever is sent meanwhile carries it."""


def begin_trace() -> None:
    TRACE.set(random.getrandbits(48))


def trace_id(trace: int) -> str | None:
    return f"{trace:012x}" if trace else None
