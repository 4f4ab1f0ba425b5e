"""What is told of stored conversations."""

import hashlib
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from actors.session.summary import Session

ID_LENGTH = 16

Place = tuple[int, str]
"""A conversation's place in a list: when it was updated, and its id."""


def stored_id(host: str, harness: str, conversation: str) -> str:
    """The session id of a stored conversation, which it keeps when it is adopted."""
    return hashlib.sha256(f"{host}\0{harness}\0{conversation}".encode(errors="replace")).hexdigest()[:ID_LENGTH]


class Gap(Struct, frozen=True):
    """Why a list may lack conversations of a host, or of one of its harnesses."""

    host: str
    harness: str | None
    code: Literal["scanning", "no_answer", "unreadable"]
    reason: str


class Flaw(Struct, frozen=True):
    """What a store holds that cannot be shown: ``count`` files, or kinds of record. ``names`` has the first few."""

    host: str
    harness: str
    code: Literal["corrupt", "unknown_records"]
    count: int
    names: list[str]


class Conversations(Struct, frozen=True):
    """Stored conversations, the latest changed first. ``next`` is the ``cursor`` of the following page, if any."""

    conversations: list[Session]
    next: str | None = None
    incomplete: list[Gap] = []
    flaws: list[Flaw] = []


def page_of(
    found: Iterable[Session], limit: int, gaps: list[Gap], flaws: list[Flaw], *, more: bool = False
) -> Conversations:
    newest = sorted(found, key=lambda each: (each.updated, each.id), reverse=True)
    last = newest[:limit][-1] if newest and (more or len(newest) > limit) else None
    return Conversations(newest[:limit], f"{last.updated}-{last.id}" if last else None, gaps, flaws)
