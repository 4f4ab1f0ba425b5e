"""Estimates when a window runs out."""

from collections.abc import Sequence
from typing import NamedTuple

LOOK_BACK = 3_600_000
SHORTEST_SPAN = 60_000
"""Vendors round to a percent, so two readings close in time say nothing of the pace."""


class Sample(NamedTuple):
    at: int
    used: float


def runs_out_at(samples: Sequence[Sample], resets_at: int | None, now: int) -> int | None:
    """Carry on the mean pace of the last hour. A pause counts as time without use, so the estimate recedes in one.

    ``samples`` are of one window, the oldest first. None means: no pace, spent already, or it lasts until the reset.
    """
    recent = [sample for sample in samples if sample.at >= now - LOOK_BACK]
    if not recent:
        return None
    first, last = recent[0], recent[-1]
    if last.at - first.at < SHORTEST_SPAN or not first.used + 1e-6 < last.used < 1:
        return None
    now = max(now, last.at)
    end = now + round((1 - last.used) * (now - first.at) / (last.used - first.used))
    return end if resets_at is None or end < resets_at else None
