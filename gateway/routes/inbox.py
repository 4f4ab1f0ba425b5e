"""Routes for the inbox, and for the marks that a person puts on sessions."""

from typing import Annotated

from msgspec import Meta

from actors.session.messages import Mark
from actors.session.summary import Session
from gateway.inbox import InboxEntry, describe_entries
from gateway.routes.sessions import Count, ListQuery
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body


class Marks(Body, frozen=True):
    """What is left out stays as it is. ``seen`` is the id of the last item that the person has seen."""

    title: Annotated[str, Meta(pattern=r"\S", max_length=200)] | None = None
    starred: bool | None = None
    archived: bool | None = None
    seen: Count | None = None


@route("PATCH", "/sessions/{session}", audited=lambda marks: not marks or marks != Marks(seen=marks.seen))
async def mark_session(services: Services, session: Session, body: Marks) -> Session:
    """Rename, star or archive a session, or mark it as seen. Its agent goes on."""
    mark = Mark(body.title, body.starred, body.archived, body.seen)
    return await services.update_session(session.host, session.id, mark)


@route("GET", "/inbox")
async def read_inbox(services: Services, query: ListQuery) -> list[InboxEntry]:
    """List open requests, the oldest first; then unread failures and finished turns, of up to `limit` sessions."""
    sessions = services.directory.newest()
    waiting = [session for session in sessions if session.requests]
    unread = [session for session in sessions if session.unread is not None and not session.requests]
    unread.sort(key=lambda session: not session.unread_failed)
    return await describe_entries(services, waiting + unread[: query.limit])
