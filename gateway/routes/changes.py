"""Routes for what has changed in a session's folder."""

from typing import Annotated

from msgspec import Meta

from actors.changes.messages import CHANGES, Compare, FindSpan, ReadPatch
from actors.changes.shapes import Difference, ObjectId, Patch
from actors.session.summary import Session
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body

PATIENCE = 120.0
"""Seconds. A snapshot may have a great many files to store."""


class ChangesQuery(Body, frozen=True):
    turn: Annotated[int, Meta(ge=1, le=2**31)] | None = None


class PatchQuery(Body, frozen=True):
    old: ObjectId | None = None
    new: ObjectId | None = None


@route("GET", "/sessions/{session}/changes")
async def read_changes(services: Services, session: Session, query: ChangesQuery) -> Difference:
    """List the files that changed during `turn`, or else from the session's first turn until now."""
    span = await services.ask_session(session, FindSpan(query.turn))
    return await services.ask(f"{session.host}/{CHANGES}", Compare(span), PATIENCE) if span else Difference()


@route("GET", "/sessions/{session}/changes/patch")
async def read_patch(services: Services, session: Session, query: PatchQuery) -> Patch:
    """Get the hunks of one changed file, by the `blob` of its `old` and `new` versions."""
    return await services.ask_host(session.host, CHANGES, ReadPatch(session.cwd, query.old, query.new))
