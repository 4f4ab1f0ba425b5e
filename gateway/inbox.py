"""The inbox: everything in the fleet that needs the person. It is a view of the sessions, and stores nothing."""

import asyncio
from collections import defaultdict
from contextlib import suppress
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from actors.session.messages import Attention, ReadAttention
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.services import Services
from wrappers.timeline.items import Request

PATIENCE = 3.0
ASKS_PER_HOST = 8

Kind = Literal["approval", "question", "failure", "finished", "guard", "budget"]


class InboxEntry(Struct, frozen=True):
    """Something that needs the person. ``item`` is the id of the request, or of the end that is unread.

    ``preview`` is the start of the last answer, or the failure. It and ``request`` are empty if the host is silent.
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
    entries = {session.id: entries_of(session) for session in sessions}
    turns: dict[str, asyncio.Semaphore] = defaultdict(lambda: asyncio.Semaphore(ASKS_PER_HOST))

    async def ask(session: Session) -> None:
        with suppress(Refusal):
            async with turns[session.host]:
                entries[session.id] = _in_detail(await services.ask_session(session, ReadAttention()))

    with suppress(TimeoutError):
        async with asyncio.timeout(PATIENCE):
            await asyncio.gather(*(ask(session) for session in sessions if session.state != "stale"))
    return sorted((entry for listed in entries.values() for entry in listed), key=_urgency)


def _in_detail(attention: Attention) -> list[InboxEntry]:
    requests = {request.id: request for request in attention.requests}
    return [
        replace(entry, request=request, time=request.time)
        if (request := requests.get(entry.item))
        else replace(entry, preview=attention.preview, time=attention.ended)
        for entry in entries_of(attention.session)
    ]


def _urgency(entry: InboxEntry) -> tuple[int, int]:
    """An agent waits on each request, so the oldest comes first. Of the news, the latest does."""
    if entry.kind in ("approval", "question"):
        return 0, entry.time
    return 2 if entry.kind == "finished" else 1, -entry.time
