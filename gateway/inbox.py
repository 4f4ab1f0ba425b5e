"""The inbox: everything in the fleet that needs the person. It is a view of the sessions, and saves nothing."""

import asyncio
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from actors.journal.messages import JOURNAL, ReadPreviews, UnreadEnd
from actors.session.messages import ReadAttention
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.services import Services
from wrappers.timeline.items import Request

PATIENCE = 3.0
ASKS_PER_HOST = 8
PREVIEWS_AT_ONCE = 250
"""A checkpoint may wait for so many."""

Kind = Literal["approval", "question", "failure", "finished", "guard", "budget"]


class InboxEntry(Struct, frozen=True):
    """Something that needs the person. ``item`` is the id of the request, or of the end that is unread.

    ``preview`` is the start of the last answer, or the failure. It and ``request`` may be empty if the host is away.
    """

    kind: Kind
    session: Session
    item: int
    time: int
    request: Request | None = None
    preview: str = ""


def entries_of(session: Session) -> list[InboxEntry]:
    """Return what a summary alone says."""
    kinds: dict[int, Kind] = {
        item: "question" if item in session.questions else "approval" for item in session.requests
    }
    if session.unread is not None:
        kinds[session.unread] = _unread_kind(session)
    return [InboxEntry(kind, session, item, session.updated) for item, kind in kinds.items()]


def _unread_kind(session: Session) -> Kind:
    if session.unread_guard:
        return "guard"
    if session.unread_budget:
        return "budget"
    return "failure" if session.unread_failed else "finished"


async def describe_entries(services: Services, sessions: list[Session]) -> list[InboxEntry]:
    """Return the sessions' entries in order, with all that their hosts say of them in time."""
    details = _Details(services, sessions)
    by_host = defaultdict(list)
    for session in sessions:
        if session.state != "stale":
            by_host[session.host].append(session)
    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            await asyncio.gather(*(details.read(host, listed) for host, listed in by_host.items()))
    return sorted(details.entries(), key=_urgency)


class _Details:
    """Only a session with a request is asked. The others may be thousands, and their journal answers for them."""

    def __init__(self, services: Services, sessions: list[Session]) -> None:
        self._services = services
        self._sessions = {session.id: session for session in sessions}
        self._requests: dict[tuple[str, int], Request] = {}
        self._previews = services.previews
        for end in [end for end in self._previews if end != _end_of(services.directory.get(end.session))]:
            del self._previews[end]

    async def read(self, host: str, sessions: list[Session]) -> None:
        turns = asyncio.Semaphore(ASKS_PER_HOST)
        await asyncio.gather(*(self._read_requests(session, turns) for session in sessions if session.requests))
        ends = [end for each in sessions if (end := _end_of(self._sessions[each.id])) and end not in self._previews]
        with suppress(Refusal):
            for start in range(0, len(ends), PREVIEWS_AT_ONCE):
                some = ends[start : start + PREVIEWS_AT_ONCE]
                previews = await self._services.ask_host(host, JOURNAL, ReadPreviews(some))
                self._previews.update(zip(some, previews, strict=False))

    async def _read_requests(self, session: Session, turns: asyncio.Semaphore) -> None:
        with suppress(Refusal):
            async with turns:
                attention = await self._services.ask_session(session, ReadAttention())
            self._sessions[session.id] = attention.session
            self._requests |= {(session.id, request.id): request for request in attention.requests}

    def entries(self) -> Iterator[InboxEntry]:
        for session in self._sessions.values():
            for entry in entries_of(session):
                if request := self._requests.get((session.id, entry.item)):
                    yield replace(entry, request=request, time=request.time)
                elif preview := self._previews.get(UnreadEnd(session.id, entry.item, session.unread_failed)):
                    yield replace(entry, preview=preview.text, time=preview.time)
                else:
                    yield entry


def _end_of(session: Session | None) -> UnreadEnd | None:
    if session is None or session.unread is None:
        return None
    return UnreadEnd(session.id, session.unread, session.unread_failed)


def _urgency(entry: InboxEntry) -> tuple[int, int]:
    """An agent waits on each request, so the oldest comes first. Of the news, the latest does."""
    if entry.kind in ("approval", "question"):
        return 0, entry.time
    return 2 if entry.kind == "finished" else 1, -entry.time
