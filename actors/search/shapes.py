"""What a search asks, and what it finds."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from actors.following.shapes import Indexing
from bus.messages import Ask

SEARCH = "search"

Kind = Literal[
    "title", "user", "assistant", "reasoning", "tool", "plan", "request", "message", "compaction", "subagent"
]
Time = Annotated[int, Meta(ge=0, le=2**47)]
Short = Annotated[str, Meta(min_length=1, max_length=4096)]


class Wanted(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """``folder`` includes those below it. Times are epoch milliseconds, and ``until`` is not included."""

    text: Annotated[str, Meta(max_length=1000)]
    harness: Short | None = None
    folder: Short | None = None
    kind: Kind | None = None
    session: Short | None = None
    since: Time | None = None
    until: Time | None = None
    limit: Annotated[int, Meta(ge=1, le=200)] = 20


class Hit(Struct, frozen=True, kw_only=True):
    """An item that matches, or with no ``item`` a title. ``marks`` are ranges of code points in ``snippet``."""

    session: str
    host: str
    harness: str
    cwd: str
    title: str
    item: int | None
    kind: Kind
    time: int
    snippet: str
    marks: list[tuple[int, int]]


class Found(Struct, frozen=True):
    """Hits by their slots, which follow the time. If there may be more, they are below the slot ``rest``."""

    hits: dict[int, Hit] = {}
    rest: int | None = None
    indexing: Indexing | None = None


class Find(Ask[Found], frozen=True):
    wanted: Wanted
    below: int | None = None
