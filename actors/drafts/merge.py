"""Joins two edits of one draft: what either side added is kept, and what either side removed stays away."""

import re
from typing import NamedTuple

from actors.drafts.messages import DraftContent
from wrappers.comparison import Comparison

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # kana and Han, which have no spaces between words
_LETTER = rf"[^\W{_UNSPACED}]"
_TOKENS = rf"(?s){_LETTER}+|."
_ONE_WORD = _LETTER * 2


class _Change(NamedTuple):
    """The tokens of the base from ``start`` up to ``end`` became ``text``."""

    start: int
    end: int
    text: str


def merge(base: DraftContent, stored: DraftContent, edited: DraftContent) -> DraftContent:
    before, kept = ({each.id for each in content.attachments} for content in (base, edited))
    attachments = {each.id: each for each in stored.attachments if each.id in kept or each.id not in before}
    attachments |= {each.id: each for each in edited.attachments if each.id not in before}
    return DraftContent(merge_text(base.text, stored.text, edited.text), tuple(attachments.values()))


def merge_text(base: str, stored: str, edited: str) -> str:
    if stored in (base, edited):
        return edited
    if edited == base:
        return stored
    tokens = re.findall(_TOKENS, base)
    kept, added = [*tokens, ""], [""] * (len(tokens) + 1)
    for side in (stored, edited):
        for start, end, text in _changes(tokens, re.findall(_TOKENS, side)):
            kept[start:end] = [""] * (end - start)
            added[start] = _both(added[start], text)
    pieces: list[str] = []
    for piece in filter(None, (piece for pair in zip(added, kept, strict=True) for piece in pair)):
        pieces.append(f" {piece}" if pieces and re.match(_ONE_WORD, pieces[-1][-1] + piece[0]) else piece)
    return "".join(pieces)


def _both(first: str, second: str) -> str:
    """Two texts that were typed at one place each get a line."""
    if first == second or not first or not second:
        return first or second
    if first.startswith("\n"):  # set apart by an earlier merge, and the other writer carries on before it
        return second + first
    if second.startswith("\n") or first.endswith("\n"):
        return first + second
    return f"{first}\n{second}"


def _changes(old: list[str], new: list[str]) -> list[_Change]:
    head = _shared_length(old, new)
    tail = _shared_length(old[head:][::-1], new[head:][::-1])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    changes, old_at, new_at = [], 0, 0
    for old_start, new_start, size in Comparison(old, new).get_matching_blocks():
        # Any two sentences share spaces, and joining them there would shuffle their words together.
        if not "".join(old[old_start : old_start + size]).isspace():
            changes.append(_Change(head + old_at, head + old_start, "".join(new[new_at:new_start])))
            old_at, new_at = old_start + size, new_start + size
    return changes


def _shared_length(one: list[str], other: list[str]) -> int:
    differing = (index for index, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))
