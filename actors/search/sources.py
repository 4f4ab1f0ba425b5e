"""Where conversations come from: the journal, and the agents' own stores."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from actors.following.process import storable
from actors.following.shapes import Job
from actors.journal.schema import ID_BITS, ID_LIMIT
from actors.search.index import LAST_ITEM, LEFT_OUT, Heading
from actors.session.summary import Session
from actors.store.shapes import stored_id
from wrappers.store import BATCH_ITEMS, Bookmark, Description, Entry, StoreReader, take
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
        found = self._reader.describe(self._entry)
        return _heading(self._host, self._reader.harness.id, found) if found else LEFT_OUT

    def read_on(self, bookmark: bytes | None) -> Batch:
        mark = msgspec.json.decode(bookmark or b"{}", type=Bookmark)
        progress = self._reader.read_on(self._entry.key, mark)
        through = progress.items[-1].id if progress.more else LAST_ITEM
        return Batch(progress.items, progress.after, through, msgspec.json.encode(progress.bookmark))


class TitleSource(Source):
    """A conversation that can be read only by starting its agent."""

    def __init__(self, host: str, harness: str, found: Description) -> None:
        self.name, self.version, self.modified = f"{harness}/{found.conversation!a}", found.title, found.updated
        self._heading = _heading(host, harness, found)

    def heading(self) -> Heading:
        return self._heading

    def read_on(self, bookmark: bytes | None) -> Batch:
        return Batch([], 0, LAST_ITEM, b"")


def listed_titles(job: Job, harness: str) -> Iterator[Source]:
    """Those in the host's catalogue, which does not exist until a store has been listed."""
    query = "SELECT description FROM entries WHERE harness = ? AND title != ''"
    address = f"{Path(job.catalogue).absolute().as_uri()}?mode=ro"
    with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(address, uri=True)) as catalogue:
        for [found] in catalogue.execute(query, [harness]):
            yield TitleSource(job.host, harness, msgspec.json.decode(found, type=Description))


def _heading(host: str, harness: str, found: Description) -> Heading:
    session = stored_id(host, harness, found.conversation)
    return Heading(found.conversation, session, harness, storable(found.cwd), storable(found.title), found.created)
