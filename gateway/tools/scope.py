"""The sessions that a caller reaches: itself, its children and its linked peers. Any other looks like none."""

from collections.abc import Awaitable, Callable, Iterable
from typing import Literal

from msgspec import Struct

from bus.messages import Refusal
from gateway.tools.registry import Call


class Member(Struct, frozen=True):
    session: str
    host: str
    relation: Literal["self", "child", "peer"]
    title: str = ""


Source = Callable[[Call], Awaitable[Iterable[Member]]]
_SOURCES: list[Source] = []


def scope_source(source: Source) -> Source:
    """Register a function that lists a caller's children or peers, from what the caller's own host knows."""
    _SOURCES.append(source)
    return source


async def scope_of(call: Call) -> list[Member]:
    members = [Member(call.session.id, call.session.host, "self", call.session.title)]
    for source in _SOURCES:
        members += await source(call)
    return members


async def reach(call: Call, reference: str) -> Member:
    """Find a session of the caller's scope by its id or title. Nothing outside the scope is ever consulted."""
    members = await scope_of(call)
    matches = {each.session: each for each in members if each.session == reference} or {
        each.session: each for each in members if each.title == reference
    }
    if len(matches) > 1:
        raise Refusal("ambiguous", f"Several sessions have that title. Use an id: {', '.join(matches)}.")
    if not matches:
        raise Refusal("not_found", "You reach no such session. The tool `status` lists those that you do.")
    return matches.popitem()[1]
