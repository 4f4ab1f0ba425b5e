"""Where conversations come from: the journal, and the agents' own stores."""

import sqlite3
from abc import ABC, abstractmethod
from contextlib import closing
from typing import NamedTuple

import msgspec

from actors.following.process import storable
from actors.journal.schema import ID_BITS, ID_LIMIT
from actors.search.index import LAST_ITEM, LEFT_OUT, Heading
from actors.session.summary import Session
from actors.store.shapes import stored_id
from wrappers.store import BATCH_ITEMS, Bookmark, Entry, StoreReader, take
from wrappers.timeline.items import Item, Turn

_decode_item = msgspec.json.Decoder(Item).decode


class Batch(NamedTuple):
    """``items`` are all that there is beyond the id ``after``, and up to ``through``."""

    items: list[Item]
    after: int
    through: int
    bookmark: bytes


class Source(ABC):
    """One conversation. Its ``version`` changes when it does."""

    name: str
    version: str
    modified: int

    @abstractmethod
    def heading(self) -> Heading: ...

    @abstractmethod
    def read_on(self, bookmark: bytes | None) -> Batch: ...


class _Place(msgspec.Struct, frozen=True):
    read: int = 0  # the last id of the batch before, if more was to follow
    settled: int = 0  # no item up to this id will change, unless it is taken away
    census: tuple[int, int] = (0, 0)  # the count and the sum of the ids up to ``settled``, which tell if one was
    open: bool = False  # an open item has been read


class JournalSource(Source):
    def __init__(self, journal: sqlite3.Connection, number: int, revision: int, session: Session) -> None:
        self.name, self.version, self.modified = session.id, str(revision), session.updated
        self._journal, self._base, self._session = journal, number << ID_BITS, session
        self._place: _Place | None = None

    def heading(self) -> Heading:
        session = self._session
        return Heading(None, session.id, session.harness, session.cwd, session.title, session.created)

    def read_on(self, bookmark: bytes | None) -> Batch:
        with self._journal:
            self._journal.execute("BEGIN")  # so that no rewind falls between the items and their census
            place = self._place or self._resume(bookmark)
            query = "SELECT item FROM items WHERE key > ? AND key < ? ORDER BY key"
            with closing(self._journal.execute(query, [self._base + place.read, self._base + ID_LIMIT])) as rows:
                items, more = take((_decode_item(item) for [item] in rows), BATCH_ITEMS)
            settled, is_open = place.settled, place.open
            for item in items:
                is_open |= getattr(item, "status", "") == "open"
                if not is_open and (more or isinstance(item, Turn)):
                    settled = item.id
            count, total = self._census(place.settled, settled)
        through = items[-1].id if more else LAST_ITEM
        self._place = _Place(through, settled, (place.census[0] + count, place.census[1] + total), is_open)
        return Batch(items, place.read, through, msgspec.json.encode(self._place))

    def _resume(self, bookmark: bytes | None) -> _Place:
        place = msgspec.json.decode(bookmark or b"{}", type=_Place)
        intact = self._census(0, place.settled) == place.census
        return _Place(place.settled, place.settled, place.census) if intact else _Place()

    def _census(self, after: int, through: int) -> tuple[int, int]:
        query = "SELECT count(*), coalesce(sum(key - :base), 0) FROM items WHERE key > :low AND key <= :high"
        span = {"base": self._base, "low": self._base + after, "high": self._base + through}
        count, total = self._journal.execute(query, span).fetchone()
        return count, total


class StoredSource(Source):
    def __init__(self, host: str, reader: StoreReader, entry: Entry) -> None:
        self.name = f"{reader.harness.id}/{entry.key!a}"
        self.version, self.modified = f"{entry.modified} {entry.size}", entry.modified
        self._host, self._reader, self._entry = host, reader, entry

    def heading(self) -> Heading:
        harness, found = self._reader.harness.id, self._reader.describe(self._entry)
        if found is None:
            return LEFT_OUT
        session = stored_id(self._host, harness, found.conversation)
        return Heading(found.conversation, session, harness, storable(found.cwd), storable(found.title), found.created)

    def read_on(self, bookmark: bytes | None) -> Batch:
        mark = msgspec.json.decode(bookmark or b"{}", type=Bookmark)
        progress = self._reader.read_on(self._entry.key, mark)
        through = progress.items[-1].id if progress.more else LAST_ITEM
        return Batch(progress.items, progress.after, through, msgspec.json.encode(progress.bookmark))
