"""The index's file. It is a cache: whatever is wrong with it, it is made anew."""

import sqlite3
import unicodedata
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

FILE = "index.db"
SLOTS_A_SECOND = 64
_PASSING = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_NOMEM)

SCHEMA = """
    CREATE TABLE format (name TEXT NOT NULL);
    CREATE TABLE conversations (
        number INTEGER PRIMARY KEY,
        source TEXT NOT NULL UNIQUE,
        version TEXT NOT NULL DEFAULT '', -- of the source, once all of it is in
        bookmark BLOB,
        conversation TEXT,
        session TEXT, -- null for one that is left out
        harness TEXT NOT NULL,
        cwd TEXT NOT NULL,
        title TEXT NOT NULL,
        created INTEGER NOT NULL
    );
    -- Slots follow the time, so the newest matches come first and a search can stop early.
    CREATE TABLE passages (
        slot INTEGER PRIMARY KEY,
        number INTEGER NOT NULL,
        item INTEGER NOT NULL,
        kind TEXT NOT NULL,
        time INTEGER NOT NULL,
        text TEXT NOT NULL,
        UNIQUE (number, item)
    );
    CREATE VIRTUAL TABLE grams USING fts5(
        form, content='', detail=none, columnsize=0, tokenize='trigram case_sensitive 1'
    );
"""


class Unusable(Exception):
    """The index is missing, damaged or of another format."""


def slot_at(time: int) -> int:
    return min(max(time, 0), 2**47) // 1000 * SLOTS_A_SECOND


@contextmanager
def opened(folder: Path, host: str) -> Iterator[sqlite3.Connection]:
    """A fault of the file, unlike one of the moment such as a full disk, raises ``Unusable``."""
    try:
        with closing(sqlite3.connect(f"{(folder / FILE).as_uri()}?mode=rw", uri=True)) as database:
            if database.execute("SELECT name FROM format").fetchall() != [(_format(host),)]:
                raise Unusable
            database.execute("PRAGMA synchronous = NORMAL")
            yield database
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", 0) & 0xFF in _PASSING:
            raise
        raise Unusable from error


def create(folder: Path, host: str) -> None:
    for file in folder.glob(f"{FILE}*"):
        file.unlink()
    (folder / FILE).touch(0o600)
    with closing(sqlite3.connect(folder / FILE)) as database, database:
        database.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {SCHEMA}")
        database.execute("INSERT INTO format VALUES (?)", [_format(host)])


def _format(host: str) -> str:
    """Folding depends on Unicode's version, and the ids of stored conversations on the host's name."""
    return f"2 {unicodedata.unidata_version} {host}"
