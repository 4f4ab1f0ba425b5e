"""Routes for rewinding, redoing and forking."""

import secrets
from typing import Annotated

from msgspec import Meta

from actors.branching.messages import (
    BeginFork,
    Branched,
    ListRewindPoints,
    PlanFork,
    PreviewFiles,
    Redo,
    Rewind,
    RewindPoint,
)
from actors.changes.shapes import ObjectId, Restoration
from actors.session.messages import session_address
from actors.session.summary import Session
from bus.messages import Ask, Refusal, Result
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body, Name
from wrappers.prompt import Identifier

PATIENCE = 300.0
"""Seconds. A folder may hold a great many files."""

TurnNumber = Annotated[int, Meta(ge=1, le=2**31)]


class TurnQuery(Body, frozen=True):
    turn: TurnNumber


class RewindBody(Body, frozen=True):
    """``files`` needs ``expected``: the ``present`` of the preview that the person has agreed to."""

    turn: TurnNumber
    conversation: bool = True
    files: bool = False
    expected: ObjectId | None = None


class RedoBody(Body, frozen=True):
    """``expected``, the ``present`` of a preview, is needed if files have changed since the rewind."""

    expected: ObjectId | None = None


class ForkBody(Body, frozen=True):
    """The fork ends just before ``turn``, if there is one. Repeating a request with an ``id`` makes one fork."""

    turn: TurnNumber | None = None
    title: Name | None = None
    id: Identifier | None = None


@route("GET", "/sessions/{session}/rewind")
async def list_rewind_points(services: Services, session: Session) -> list[RewindPoint]:
    """List the turns to just before which a session can be rewound."""
    return await services.ask_session(session, ListRewindPoints())


@route("GET", "/sessions/{session}/rewind/files")
async def preview_rewind(services: Services, session: Session, query: TurnQuery) -> Restoration:
    """Say what rewinding the files to just before a turn would change."""
    return await _ask_patiently(services, session, PreviewFiles(query.turn))


@route("POST", "/sessions/{session}/rewind")
async def rewind_session(services: Services, session: Session, body: RewindBody) -> Branched:
    """Take the conversation, the files or both back to just before a turn."""
    rewound = await _ask_patiently(services, session, Rewind(body.turn, body.conversation, body.files, body.expected))
    services.directory.update(session.host, [rewound.session])
    return rewound


@route("GET", "/sessions/{session}/redo/files")
async def preview_redo(services: Services, session: Session) -> Restoration:
    """Say which files a redo would change."""
    return await _ask_patiently(services, session, PreviewFiles(None))


@route("POST", "/sessions/{session}/redo")
async def redo_session(services: Services, session: Session, body: RedoBody) -> Session:
    """Take back the last rewind."""
    session = await _ask_patiently(services, session, Redo(body.expected))
    services.directory.update(session.host, [session])
    return session


@route("POST", "/sessions/{session}/fork")
async def fork_session(services: Services, session: Session, body: ForkBody) -> Branched:
    """Start a session, on the same host and in the same folder, with a copy of this one's conversation."""
    fork_id = body.id or secrets.token_hex(6)
    if (other := services.directory.get(fork_id)) and other.host != session.host:
        raise Refusal("conflict", f"Another session already has the id {fork_id}.")
    plan = await services.ask_session(session, PlanFork(body.turn))
    fork = await services.update_session(session.host, fork_id, BeginFork(plan, body.title))
    return Branched(fork, plan.text, plan.attachments)


async def _ask_patiently(services: Services, session: Session, message: Ask[Result]) -> Result:
    return await services.ask(session_address(session.host, session.id), message, PATIENCE)
