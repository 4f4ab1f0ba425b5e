"""What a match is: each term of the query occurs somewhere in the text, once both are folded."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import lru_cache

SNIPPET, LEAD = 200, 50
_CHANGEABLE = re.compile("[^\x00-\x7f\u4e00-\u9fff]{1,200}")
"""Normalising is slow, and changes neither ASCII nor the common Han characters."""
_ACCENTS = re.compile("[\u0300-\u0337\u0339-\u036f]")  # U+0338 is the stroke of "not equal"
_BLANKS = re.compile("[\\s\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]+")


def fold(text: str) -> str:
    """Remove the differences of case, accents and width."""
    text = text.casefold().replace("\0", " ")
    return text if text.isascii() else _CHANGEABLE.sub(lambda run: _normalised(run[0]), text)


@lru_cache(maxsize=1024)
def _normalised(run: str) -> str:
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", run).casefold()))


def terms_of(query: str) -> list[str]:
    return list(dict.fromkeys(fold(query).split()))


def matches(text: str, terms: Sequence[str]) -> bool:
    folded = fold(text)
    return all(term in folded for term in terms)


def snippet(text: str, terms: Sequence[str]) -> tuple[str, list[tuple[int, int]]]:
    """Return one line, free of control characters, from a text that matches; and where the terms are in it."""
    folded, phrase = fold(text), " ".join(terms)
    best = phrase if phrase in folded else max(terms, key=len)
    start = max(0, _start_in(text, folded.index(best)) - LEAD)
    end = start + max(SNIPPET, 2 * LEAD + len(best))
    before, line, after = "…" * (start > 0), _BLANKS.sub(" ", text[start:end]).strip(), "…" * (end < len(text))
    return before + line + after, [(len(before) + low, len(before) + high) for low, high in _marks(line, terms)]


def _marks(line: str, terms: Sequence[str]) -> list[tuple[int, int]]:
    pattern = "|".join(map(re.escape, sorted(terms, key=len, reverse=True)))
    marks: list[tuple[int, int]] = []
    for found in re.finditer(f"(?:{pattern})+", fold(line)):
        start, end = _start_in(line, found.start()), _end_in(line, found.end())
        marks.append((marks.pop()[0] if marks and start <= marks[-1][1] else start, end))
    return marks


def _start_in(text: str, offset: int) -> int:
    """Find the character of a text that became the one at ``offset`` of its folded form."""
    if len(fold(text[:offset])) == offset < len(fold(text[: offset + 1])):
        return offset
    return bisect_right(range(len(text) + 1), offset, key=lambda end: len(fold(text[:end]))) - 1


def _end_in(text: str, offset: int) -> int:
    """As ``_start_in``, for the end of a range. It takes in the accents that follow."""
    return max(_start_in(text, offset), _start_in(text, offset - 1) + 1)
