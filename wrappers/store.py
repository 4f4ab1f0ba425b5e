"""What a harness provides so that its agent's own conversations can be listed, read and searched.

A reader never writes to the store. Its methods may block, may be called from several threads and from a helper
process, and may raise: that hides at most the one conversation concerned.
"""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from wrappers.harness import Harness
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.charges import StoredCharges
from wrappers.timeline.items import Item, Tool, Turn, User
from wrappers.timeline.untrusted import check_types, count_name

BATCH_ITEMS = 500
BATCH_TEXT = 1024 * 1024

_met: ContextVar[dict[str, int]] = ContextVar("met")


class Watched(NamedTuple):
    """A folder, which need not exist yet, with ``depth`` levels of folders below it."""

    folder: Path
    depth: int = 0


class Entry(NamedTuple):
    """What may be a conversation, as far as is known without reading it."""

    key: str  # how the reader finds it again, such as a path
    modified: int  # epoch milliseconds
    size: int = 0  # or any number that, with ``modified``, changes when the conversation does


class Description(Struct, frozen=True):
    conversation: str  # the id by which the agent resumes it
    cwd: str  # as the agent recorded it
    title: str  # the agent's own, or else the start of the first prompt
    created: int
    updated: int
    model: str | None = None


class Writer(NamedTuple):
    """A living process that has a conversation open. The caller finds out whether it is one of ours."""

    conversation: str
    pid: int


class Bookmark(Struct, frozen=True):
    """The last item that will not change any more."""

    id: int = 0
    time: int = 0


class Progress(Struct, frozen=True):
    """``items`` replace all that the caller holds beyond the id ``after``, which is 0 if the past was rewritten."""

    after: int
    items: list[Item]
    bookmark: Bookmark
    more: bool


class StoreReader(ABC):
    """Making one does no I/O.

    Items have a ``time``, and an ``id`` below 2**31 that grows along the conversation, may have gaps, and is the same
    in both directions and after the conversation has grown. They come whole: a tool call has its result, and is
    ``open`` only in a last turn that has not ended. A ``Turn`` follows each turn that has ended, with ``first_item``
    and ``anchor`` where they can be had; its ``number`` may be 0, for unknown. Items name no images.
    """

    def __init__(self, harness: Harness, environment: Mapping[str, str]) -> None:
        self.harness = harness
        self.environment = environment
        self.unknown: dict[str, int] = {}
        """By name, how often a record was met that made no sense. One that is read twice counts twice."""

    @abstractmethod
    def watched(self) -> Iterable[Watched]:
        """Say where changes show, those of ``writers`` too. With none, it is scanned only when someone lists."""

    @abstractmethod
    def scan(self) -> Iterable[Entry]:
        """List the whole store cheaply, in any order. One that does not exist is empty."""

    def rescan(self, paths: Collection[Path]) -> Mapping[str, Entry | None] | None:
        """Return, by key, what became of the entries that these changed files concern. None asks for a whole scan."""
        return None

    @abstractmethod
    def describe(self, entry: Entry) -> Description | None:
        """Read a bounded amount. None hides the entry, as for a sub-agent's conversation or one with no prompt."""

    @abstractmethod
    def backwards(self, key: str, before: int | None = None) -> Iterator[Item]:
        """Yield the items with ids below ``before``, the last first: lazily, in memory independent of their number."""

    @abstractmethod
    def forwards(self, key: str, after: int = 0) -> Iterator[Item]:
        """Yield the items with ids above ``after``, as lazily. Long conversations take many calls, so seek."""

    def work_of(self, key: str, call: Tool, after: int) -> Iterator[Item]:
        """Yield what a call's sub-agent did, beyond the id ``after``. A store may number it apart from the rest."""
        turn = takewhile(lambda item: not isinstance(item, User) or item.steered, self.forwards(key, after))
        return (item for item in turn if item.parent == call.id)

    def tip(self, key: str) -> Anchor | None:
        """Name the end of the agent's context in a way that still holds once the conversation has gone on."""
        return None

    def charges(self, key: str, cursor: str = "") -> StoredCharges:
        """Return the next of the requests that were ever made for a conversation, undone or not, with its sub-agents'.

        Call it for each entry that ``describe`` does not hide, whenever that has changed, until there is no ``more``.
        """
        return StoredCharges([], cursor)

    def writers(self) -> Iterable[Writer]:
        return ()

    def count_unknown(self, name: str) -> None:
        count_name(self.unknown, name)
        count_name(_met.get({}), name)

    def read_on(self, key: str, bookmark: Bookmark | None = None) -> Progress:
        """Return the next batch. The end of a conversation may yet change, so the next call returns it again."""
        bookmark = bookmark or Bookmark()
        rest = self.forwards(key, max(0, bookmark.id - 1))
        if bookmark.id and _bookmark(next(rest, None)) != bookmark:
            return self.read_on(key)
        items, more = take(rest, BATCH_ITEMS)
        settled = items if more else _settled(items)
        return Progress(bookmark.id, items, _bookmark(settled[-1]) if settled else bookmark, more)


@contextmanager
def counting_unknown(counts: dict[str, int]) -> Iterator[None]:
    """Raise ``counts`` to what readers meet on this thread meanwhile, so that reading a page again adds nothing."""
    met: dict[str, int] = {}
    token = _met.set(met)
    try:
        yield
    finally:
        _met.reset(token)
        counts |= {name: max(count, counts.get(name, 0)) for name, count in met.items()}


def take(items: Iterable[Item], limit: int) -> tuple[list[Item], bool]:
    """Return at most ``limit`` items, fewer if they are long, and whether there are more."""
    taken: list[Item] = []
    size = 0
    for item in items:
        if len(taken) == limit or size > BATCH_TEXT:
            return taken, True
        taken.append(item)
        size += len(getattr(item, "text", ""))
    return taken, False


def stamped(made: Iterable[Item], first_id: int, time: int) -> list[Item]:
    """Give items their ids and time, and check the types of what the agent put in them."""
    placed: list[Item] = []
    for number, item in enumerate(made, first_id):
        named = replace(item, prompt_id=f"stored-{number}") if isinstance(item, User) else item
        placed.append(replace(named, id=number, time=time))
        check_types(placed[-1])
    return placed


def _settled(items: list[Item]) -> list[Item]:
    last = max((index for index, item in enumerate(items) if not isinstance(item, Turn)), default=0)
    return items[: next((index for index, item in enumerate(items) if getattr(item, "status", "") == "open"), last)]


def _bookmark(item: Item | None) -> Bookmark:
    return Bookmark(item.id, item.time) if item else Bookmark()
