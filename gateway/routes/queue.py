"""Routes for a session's queue. ``{entry}`` is the id of a queued prompt."""

from actors.session.queue_messages import (
    ChangeQueue,
    Edit,
    Move,
    QueueEntry,
    QueueVerb,
    ReadQueue,
    Remove,
    RunAll,
    RunNow,
    Steer,
    SteerAll,
)
from actors.session.summary import Session
from gateway.plugins.commands import expand
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body
from wrappers.prompt import Identifier


class QueueEdit(Body, frozen=True):
    text: str


class QueueMove(Body, frozen=True):
    """``after`` is the entry that it is to follow, or null for the front."""

    after: Identifier | None


@route("GET", "/sessions/{session}/queue")
async def list_queue(services: Services, session: Session) -> list[QueueEntry]:
    """List the queued prompts in order, with their whole texts."""
    return await services.ask_session(session, ReadQueue())


@route("GET", "/sessions/{session}/queue/{entry}")
async def read_queued(services: Services, session: Session, entry: str) -> QueueEntry:
    """Get one queued prompt."""
    return (await services.ask_session(session, ReadQueue(entry)))[0]


@route("PATCH", "/sessions/{session}/queue/{entry}")
async def edit_queued(services: Services, session: Session, entry: str, body: QueueEdit) -> Session:
    """Replace a queued prompt's text. It keeps its id, its place and its attachments."""
    text = await expand(services, body.text, session.host, session.harness, session)
    return await _change(services, session, Edit(entry, text))


@route("DELETE", "/sessions/{session}/queue/{entry}")
async def remove_queued(services: Services, session: Session, entry: str) -> Session:
    """Remove a prompt from the queue."""
    return await _change(services, session, Remove(entry))


@route("POST", "/sessions/{session}/queue/{entry}/move")
async def move_queued(services: Services, session: Session, entry: str, body: QueueMove) -> Session:
    """Put a queued prompt after another, or at the front."""
    return await _change(services, session, Move(entry, body.after))


@route("POST", "/sessions/{session}/queue/{entry}/steer")
async def steer_queued(services: Services, session: Session, entry: str) -> Session:
    """Add one queued prompt to the running turn. If that is refused, it stays in its place."""
    return await _change(services, session, Steer(entry))


@route("POST", "/sessions/{session}/queue/{entry}/run")
async def run_queued(services: Services, session: Session, entry: str) -> Session:
    """Run one prompt of a paused queue, and leave the rest paused. This is refused while the agent is busy."""
    return await _change(services, session, RunNow(entry))


@route("POST", "/sessions/{session}/queue/steer")
async def steer_queue(services: Services, session: Session) -> Session:
    """Add every queued prompt to the running turn, in order, or none."""
    return await _change(services, session, SteerAll())


@route("POST", "/sessions/{session}/queue/run")
async def run_queue(services: Services, session: Session) -> Session:
    """Resume a paused queue."""
    return await _change(services, session, RunAll())


async def _change(services: Services, session: Session, verb: QueueVerb) -> Session:
    return await services.update_session(session.host, session.id, ChangeQueue(verb))
