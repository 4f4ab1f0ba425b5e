"""How fast an actor has been lately, in a few hundred bytes."""

from bisect import bisect_left
from collections import defaultdict
from itertools import accumulate
from math import log2
from time import monotonic
from typing import NamedTuple

PERIOD = 30.0
"""Seconds. A reading covers the current period and the one before."""
STEPS = 8
"""Buckets for each doubling of the handling time, so that a percentile is right to within 5%."""


class Reading(NamedTuple):
    rate: float
    p50_ms: float | None
    p99_ms: float | None


class Meter:
    """The actor's thread notes, and any thread may read."""

    __slots__ = ("_born", "_current", "_period_ends", "_previous", "busy_seconds", "handled")

    def __init__(self, now: float | None = None) -> None:
        self.handled = 0
        self.busy_seconds = 0.0
        self._born = monotonic() if now is None else now
        self._period_ends = self._born + PERIOD
        self._current: defaultdict[int, int] = defaultdict(int)
        self._previous: dict[int, int] = {}

    def note(self, began: float, ended: float) -> None:
        if ended >= self._period_ends:
            self._previous = self._current if ended < self._period_ends + PERIOD else {}
            self._current = defaultdict(int)
            self._period_ends = ended + PERIOD - (ended - self._born) % PERIOD
        seconds = ended - began
        self.handled += 1
        self.busy_seconds += seconds
        self._current[int(log2(seconds * 1e9 + 1) * STEPS)] += 1

    def read(self, now: float) -> Reading:
        counts = dict(self._current) if now < self._period_ends + PERIOD else {}
        for bucket, count in dict(self._previous).items() if now < self._period_ends else ():
            counts[bucket] = counts.get(bucket, 0) + count
        if not counts:
            return Reading(0.0, None, None)
        buckets = sorted(counts)
        totals = list(accumulate(counts[bucket] for bucket in buckets))

        def percentile(share: float) -> float:
            bucket = buckets[bisect_left(totals, share * totals[-1])]
            return round(2 ** ((bucket + 0.5) / STEPS) / 1e6, 3)

        age = now - self._born
        covered = max(1.0, min(age, PERIOD + age % PERIOD))
        return Reading(round(totals[-1] / covered, 2), percentile(0.5), percentile(0.99))
