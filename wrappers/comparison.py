"""Compares two sequences in linear time. difflib alone is cubic where a file repeats its lines, as data does."""

from collections import Counter
from collections.abc import Sequence
from difflib import Match, SequenceMatcher
from itertools import accumulate

MAX_STEPS = 200_000
"""Of difflib's search, which is some 30 ms. What it has not matched by then counts as replaced whole."""


class Comparison(SequenceMatcher[str]):
    bpopular: set[str]

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__(None, old, new)
        self._old, self._new = old, new
        places = Counter(new)
        for popular in self.bpopular:
            del places[popular]
        self._steps_before = [0, *accumulate(1 + places[each] for each in old)]
        self._steps_left = MAX_STEPS

    def find_longest_match(self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None) -> Match:
        """A start or an end that the two parts share is taken first, since that needs no search."""
        assert ahi is not None and bhi is not None
        most = range(min(ahi - alo, bhi - blo))
        if size := next((n for n in most if self._old[alo + n] != self._new[blo + n]), len(most)):
            return Match(alo, blo, size)
        if size := next((n for n in most if self._old[ahi - n - 1] != self._new[bhi - n - 1]), len(most)):
            return Match(ahi - size, bhi - size, size)
        steps = self._steps_before[ahi] - self._steps_before[alo]
        if steps > self._steps_left:
            return Match(alo, blo, 0)
        self._steps_left -= steps
        return super().find_longest_match(alo, ahi, blo, bhi)
