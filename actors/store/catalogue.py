"""What is known of the entries of every store. It is a cache: deleting its file loses nothing."""

import sqlite3
import threading
import zlib
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import msgspec

from actors.store.messages import ListConversations
from actors.store.shapes import stored_id
from wrappers.store import Description, Entry

SCHEMA = """
    CREATE TABLE entries (
        harness TEXT, key TEXT, modified INTEGER, size INTEGER,
        id TEXT, updated INTEGER, cwd TEXT, title TEXT, description BLOB,  -- null for an entry that is hidden
        problem TEXT,  -- why, if it cannot be read
        UNIQUE (harness, key)
    );
    CREATE INDEX by_id ON entries (id, modified);
    CREATE INDEX by_problem ON entries (harness, modified) WHERE problem NOT NULL;
    CREATE INDEX by_title ON entries (title);
    CREATE INDEX by_time ON entries (updated, id, harness, cwd);  -- so that a filter reads only this
"""
BACKLOG = """
    CREATE TEMP TABLE due (
        harness TEXT, key TEXT, modified INTEGER, size INTEGER, PRIMARY KEY (harness, key)
    ) WITHOUT ROWID;
    CREATE INDEX due_by_time ON due (harness, modified);
"""
"""Python would not give back the memory that a first scan of a large store takes."""
CACHE_KIB = 512
CHUNK = 1_000
_NOT_DUE = "DELETE FROM due WHERE harness = ? AND key = ?"
_GONE = """SELECT key FROM entries WHERE harness = ?
    AND NOT EXISTS (SELECT * FROM due WHERE (due.harness, due.key) = (entries.harness, entries.key))"""
_DROP_UNCHANGED = """DELETE FROM due WHERE harness = ?
    AND (modified, size) = (SELECT modified, size FROM entries WHERE (harness, key) = (due.harness, due.key))"""
_IS_LATEST = "rowid = (SELECT rowid FROM entries AS same WHERE same.id = entries.id ORDER BY modified DESC LIMIT 1)"
"""Two entries can hold one conversation, as when its file was copied."""
_PROBLEMS = "FROM entries INDEXED BY by_problem WHERE harness = ? AND problem NOT NULL"
_FILTERS = {
    "before": "(updated, id) < (:updated, :id)",
    "harness": "+harness = :harness",  # the plus keeps SQLite to the index that has the order
    "cwd": "substr(cwd || '/', 1, length(:cwd) + 1) = :cwd || '/'",
    "reference": "id IN (SELECT id FROM entries WHERE id BETWEEN :reference AND :reference || 'g' "
    "OR title = :reference)",
}

_decode = msgspec.json.Decoder(Description).decode


class Row(NamedTuple):
    id: str
    harness: str
    key: str
    description: Description


class Catalogue:
    """Any thread may use it. It starts empty under another host name or ``version``, whose readers may differ."""

    def __init__(self, path: Path, host: str, version: str) -> None:
        self._path = path
        self._host = host
        self._format = zlib.crc32(f"{host} {version} {SCHEMA}".encode()) >> 1
        self._lock = threading.Lock()
        self._connection: sqlite3.Connection | None = None

    def compare(self, harness: str, scanned: Iterator[Entry]) -> list[str]:
        """Make those entries of a whole scan due that have changed, and return the keys of those that are gone."""
        with self._database() as database:
            database.execute("DELETE FROM due WHERE harness = ?", [harness])
        while some := list(islice(scanned, CHUNK)):  # a disk that hangs must not hold the lock
            self.make_due(harness, some)
        with self._database() as database:
            gone = [key for [key] in database.execute(_GONE, [harness])]
            database.execute(_DROP_UNCHANGED, [harness])
        return gone

    def make_due(self, harness: str, entries: Iterable[Entry]) -> None:
        with self._database() as database:
            database.executemany("REPLACE INTO due VALUES (?, ?, ?, ?)", [(harness, *entry) for entry in entries])

    def due(self, harness: str, limit: int) -> list[Entry]:
        """The newest of the entries that are yet to be described."""
        query = "SELECT key, modified, size FROM due WHERE harness = ? ORDER BY modified DESC LIMIT ?"
        with self._database() as database:
            return [Entry(*row) for row in database.execute(query, [harness, limit])]

    def put(self, harness: str, described: Mapping[Entry, Description | str | None]) -> None:
        """Text in place of a description is a problem."""
        rows = [(harness, *entry, *self._columns(harness, description)) for entry, description in described.items()]
        with self._database() as database:
            database.executemany("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", rows)
            database.executemany(_NOT_DUE, [row[:2] for row in rows])

    def remove(self, harness: str, keys: list[str]) -> set[str]:
        """Return the conversations that they held."""
        statement = "DELETE FROM entries WHERE harness = ? AND key = ? RETURNING description"
        with self._database() as database:
            database.executemany(_NOT_DUE, [(harness, key) for key in keys])
            gone = [description for key in keys for [description] in database.execute(statement, [harness, key])]
        return {_decode(description).conversation for description in gone if description}

    def count_problems(self, harness: str) -> int:
        with self._database() as database:
            return int(database.execute(f"SELECT count(*) {_PROBLEMS}", [harness]).fetchone()[0])

    def problems(self, harness: str, limit: int) -> list[str]:
        query = f"SELECT key, problem {_PROBLEMS} ORDER BY modified DESC LIMIT ?"
        with self._database() as database:
            return [f"{key}: {problem}" for key, problem in database.execute(query, [harness, limit])]

    def find(self, harness: str, conversation: str) -> Row | None:
        return next(iter(self._select(["id = :id"], {"id": stored_id(self._host, harness, conversation)}, 1)), None)

    def newest(self, wanted: ListConversations, hidden: Container[str]) -> list[Row]:
        """Return one more than the limit, if there are more."""
        values = msgspec.structs.asdict(wanted)
        values["updated"], values["id"] = wanted.before or (0, "")
        conditions = [condition for name, condition in _FILTERS.items() if values[name] is not None]
        return self._select(["updated NOT NULL", *conditions], values, wanted.limit + 1, hidden)

    def _select(
        self, conditions: list[str], values: Mapping[str, object], limit: int, hidden: Container[str] = ()
    ) -> list[Row]:
        where = " AND ".join([*conditions, _IS_LATEST])
        query = f"SELECT id, harness, key, description FROM entries WHERE {where} ORDER BY updated DESC, id DESC"
        with self._database() as database, closing(database.execute(query, values)) as rows:
            shown = islice((row for row in rows if row[0] not in hidden), limit)
            return [Row(id, harness, key, _decode(description)) for id, harness, key, description in shown]

    def _columns(self, harness: str, found: Description | str | None) -> tuple[object, ...]:
        if not isinstance(found, Description):
            return *(None,) * 5, found
        id = stored_id(self._host, harness, found.conversation)
        return id, found.updated, found.cwd, found.title, msgspec.json.encode(found), None

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        with self._lock:
            self._connection = self._connection or self._open_intact() or self._create()
            with self._connection:
                yield self._connection

    def _connect(self) -> sqlite3.Connection:
        database = sqlite3.connect(self._path, check_same_thread=False)
        database.executescript(f"PRAGMA synchronous = OFF; PRAGMA cache_size = -{CACHE_KIB}; {BACKLOG}")
        return database

    def _open_intact(self) -> sqlite3.Connection | None:
        """Nothing is flushed to disk, so a power cut may have damaged it."""
        try:
            database = self._connect()
            found = database.execute("SELECT * FROM pragma_user_version, pragma_quick_check").fetchall()
        except sqlite3.DatabaseError:
            return None
        return database if found == [(self._format, "ok")] else None

    def _create(self) -> sqlite3.Connection:
        for suffix in ("", "-wal", "-shm"):
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)
        self._path.touch(0o600)
        database = self._connect()
        database.executescript(f"PRAGMA journal_mode = WAL; {SCHEMA} PRAGMA user_version = {self._format}")
        return database
