"""What agents say of their account's limits, in the same terms for every harness."""

from typing import Annotated

from msgspec import Meta, Struct

MAX_WINDOWS = 16
Time = Annotated[int, Meta(ge=0, le=2**45)]
"""Epoch milliseconds."""


class Window(Struct, frozen=True):
    """An allowance that is renewed at ``resets_at``, by the vendor's clock. ``used`` is 1 when all of it is gone."""

    name: Annotated[str, Meta(max_length=100)]
    used: Annotated[float, Meta(ge=0, le=1_000)] | None
    resets_at: Time | None
    minutes: Annotated[int, Meta(ge=0, le=2**31)] | None = None  # its length


class Reading(Struct, frozen=True):
    """The windows as an agent gave them at one time, by its host's clock."""

    windows: tuple[Window, ...]
    at: Time


class Verdict(Struct, frozen=True):
    """How the provider treated a turn, until the session has acted on it. ``cause`` is its failure's code."""

    cause: str | None
    was_served: bool  # the model answered at least once
    resets_at: Time | None = None
    keeps_prompt: bool = True  # the agent's context has the turn's prompt all the same


def window_name(minutes: int, scope: str | None = None) -> str:
    """Such as ``5h``, or ``7d opus`` for a window that only some requests count towards."""
    size, unit = next((size, unit) for size, unit in ((1_440, "d"), (60, "h"), (1, "m")) if minutes % size == 0)
    return f"{minutes // size}{unit} {scope or ''}".strip()[:100]


def from_seconds(seconds: float | None) -> int | None:
    """Take a time from an agent. One that is out of all reason is unknown."""
    return round(seconds * 1000) if seconds and 0 < seconds < 2**34 else None
