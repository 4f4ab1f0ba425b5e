"""The route for the conversations in the agents' own stores."""

from typing import Annotated

from msgspec import Meta

from actors.store.messages import ListConversations
from actors.store.shapes import Conversations
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Name, OnHost


class ConversationsQuery(OnHost, frozen=True):
    harness: Name | None = None
    cwd: Annotated[str, Meta(pattern=r"^/", max_length=4096)] | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 50
    cursor: Annotated[str, Meta(pattern=r"^-?[0-9]{1,18}-[0-9a-f]{16}$")] | None = None
    survey: bool = True


@route("GET", "/conversations")
async def list_conversations(services: Services, query: ConversationsQuery) -> Conversations:
    """List the agents' stored conversations that belong to no session, on all hosts. `cwd` includes folders below it.

    The id of each works wherever a session's does.
    """
    updated, _, id = (query.cursor or "").rpartition("-")
    before = (int(updated), id) if query.cursor else None
    wanted = ListConversations(
        query.limit, before, query.harness, query.cwd and query.cwd.rstrip("/"), survey=query.survey
    )
    return await services.conversations.newest(wanted, query.host)
