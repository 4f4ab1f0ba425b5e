"""Ranks paths by how well they fit a few typed letters."""

import heapq
import re
from collections.abc import Iterable


def best_matches(paths: Iterable[str], typed: str, count: int) -> list[str]:
    """A path fits if it has the letters in order, in any case. A fit in the file's name, and in one piece, is best."""
    typed = typed.lower()
    # Possessive, so that the time is linear in the path whatever is typed.
    has_letters = re.compile("".join(f"[^{letter}]*+{letter}" for letter in map(re.escape, typed))).match

    def rank(path: str) -> tuple[int, int, str]:
        lower = path.lower()
        name = lower.rpartition("/")[2]
        if name.startswith(typed):
            return 0, len(path), path
        if typed in lower:
            return 1 if typed in name else 2, len(path), path
        return 3 if has_letters(name) else 4, len(path), path

    return heapq.nsmallest(count, (path for path in paths if has_letters(path.lower())), key=rank)
