"""The routes for what reaches an agent besides the person's prompts."""

import secrets
from typing import Annotated

from msgspec import Meta, field

from actors.session.notifications import Notify
from actors.session.summary import Session
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body


class NewNotification(Body, frozen=True):
    """Repeating an ``id`` changes nothing."""

    text: str
    id: Annotated[str, Meta(max_length=200)] = field(default_factory=lambda: secrets.token_hex(8))


@route("POST", "/sessions/{session}/notifications")
async def notify_session(services: Services, session: Session, body: NewNotification) -> Session:
    """Tell the agent something as Outrider. The session's `notifications` says what that waits for."""
    return await services.update_session(session.host, session.id, Notify(f"api {body.id}", body.text))
