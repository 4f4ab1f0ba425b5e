"""Routes that help to write a prompt. A draft's ``{key}`` is a session, or ``@new`` for the new-session form."""

from typing import Annotated

from msgspec import Meta

from actors.drafts.messages import NEW_SESSION, Draft, DraftEdit
from actors.journal.messages import JOURNAL, RecentPrompts
from actors.mentions.actor import MENTIONS, MatchFiles
from gateway.routing import never, route
from gateway.services import Services
from gateway.shapes import OnHost


class MentionQuery(OnHost, frozen=True, kw_only=True):
    cwd: str
    text: Annotated[str, Meta(max_length=200)] = ""


class HistoryQuery(OnHost, frozen=True):
    session: str | None = None


@route("GET", "/drafts/{key}")
async def read_draft(services: Services, key: str) -> Draft:
    """Get the draft of a session, or with the key `@new` that of the new-session form."""
    return await services.drafts.read(await _resolve(services, key))


@route("PATCH", "/drafts/{key}", audited=never)
async def edit_draft(services: Services, key: str, body: DraftEdit) -> Draft:
    """Merge an edit into a draft. This works while the session's host is unreachable."""
    return await services.drafts.edit(await _resolve(services, key), body)


@route("GET", "/mentions")
async def match_files(services: Services, query: MentionQuery) -> list[str]:
    """List the files under `cwd` whose paths have the letters of `text` in order, the best first."""
    return await services.ask_host(query.host, MENTIONS, MatchFiles(query.cwd, query.text))


@route("GET", "/prompt-history")
async def recent_prompts(services: Services, query: HistoryQuery) -> list[str]:
    """List a session's last prompts, or else the prompts that began a host's last sessions. The newest is first."""
    if query.session is None:
        return await services.ask_host(query.host, JOURNAL, RecentPrompts(None))
    session = await services.conversations.resolve(query.session)
    return await services.ask_host(session.host, JOURNAL, RecentPrompts(session.id))


async def _resolve(services: Services, key: str) -> str:
    return key if key == NEW_SESSION else (await services.conversations.resolve(key)).id
