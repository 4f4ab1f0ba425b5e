"""Routes that search all conversations, and export one."""

from typing import Annotated, Literal
from urllib.parse import quote

import msgspec
from msgspec import Meta, Struct
from starlette.responses import Response

from actors.following.shapes import Indexing
from actors.search.shapes import SEARCH, Find, Found, Hit, Wanted
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.gathering import Silent, gather
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body, HostName
from gateway.transfers import Download

DEADLINE = 5.0


class SearchQuery(Wanted, frozen=True):
    host: HostName | None = None
    cursor: Annotated[str, Meta(pattern=r"^[0-9]{1,18}:", max_length=100)] | None = None


class SearchResults(Struct, frozen=True):
    """``next`` is the ``cursor`` of the following page. While there is one, a page may be short or even empty."""

    hits: list[Hit]
    next: str | None
    no_answer: list[Silent]
    indexing: list[Indexing]


class ExportQuery(Body, frozen=True):
    format: Literal["markdown", "json"] = "markdown"


@route("GET", "/search")
async def search(services: Services, query: SearchQuery) -> SearchResults:
    """Search the conversations of all hosts, the newest hit first. With an empty `text`, only report on the indexes."""
    wanted, host = msgspec.convert(query, Wanted, from_attributes=True), query.host
    if "\0" in (query.folder or "") or not (query.folder or "/").startswith(("/", "~")):
        raise Refusal("no_folder", f"The folder {query.folder!r} is not an absolute path.")
    if query.session:
        session = await services.conversations.resolve(query.session)
        wanted, host = msgspec.structs.replace(wanted, session=session.id), host or session.host
    slot, _, last_host = (query.cursor or "").partition(":")

    def question(name: str) -> Find:
        return Find(wanted, int(slot) + (name < last_host) if query.cursor else None)

    return merge(*await gather(services, host, SEARCH, question, DEADLINE), query.limit)


def merge(found: dict[str, Found], silent: list[Silent], limit: int) -> SearchResults:
    """Hits are in the order of slot and host. A page ends where the first host has stopped looking."""
    hits = {(slot, host): hit for host, each in found.items() for slot, hit in each.hits.items() if hit.host == host}
    places = sorted(hits, reverse=True)
    ends = [(each.rest, host) for host, each in found.items() if each.rest is not None]
    end = max(ends + places[limit - 1 : limit] if len(places) > limit else ends, default=None)
    return SearchResults(
        [hits[place] for place in places if end is None or place >= end],
        f"{end[0]}:{end[1]}" if end else None,
        silent,
        [each.indexing for each in found.values() if each.indexing],
    )


@route("GET", "/sessions/{session}/export", access="own_agent")
async def export_session(services: Services, session: Session, query: ExportQuery) -> Response:
    """Download a whole conversation. If it cannot be read to its end, the connection is cut."""
    from gateway.export import FORMATS, export

    form = FORMATS[query.format]
    name = quote(f"{session.title[:60].replace('/', '-') or session.id}.{form.extension}", safe="")
    headers = {"content-disposition": f"attachment; filename*=UTF-8''{name}", "cache-control": "no-store"}
    return Download(await export(services, session, form), headers=headers, media_type=form.media_type)
