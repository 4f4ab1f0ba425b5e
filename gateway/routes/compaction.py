"""The route that compacts a conversation."""

import secrets

from actors.session.messages import Compact
from actors.session.summary import Session
from gateway.routing import route
from gateway.services import Services


@route("POST", "/sessions/{session}/compact")
async def compact_session(services: Services, session: Session) -> Session:
    """Have the agent summarise its context, after what is running and queued. A `compaction` item has the outcome."""
    return await services.update_session(session.host, session.id, Compact(secrets.token_hex(8)))
