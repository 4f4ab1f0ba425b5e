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
