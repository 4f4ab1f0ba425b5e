"""Opens the database and brings it to the current format."""

import sqlite3
from contextlib import closing
from pathlib import Path

from actors.storage import UnusableFile

MIGRATIONS = (
    """
    CREATE TABLE sessions (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        harness TEXT NOT NULL,
        unfinished INTEGER NOT NULL,
        revision INTEGER NOT NULL,
        summary BLOB NOT NULL,
        record BLOB NOT NULL
    );
    CREATE INDEX sessions_by_harness ON sessions (harness);
    CREATE INDEX unfinished_sessions ON sessions (id) WHERE unfinished;
    -- The key is the session's number, shifted left by 32 bits, plus the item's id: one tree, in reading order.
    CREATE TABLE items (key INTEGER PRIMARY KEY, item BLOB NOT NULL);
    CREATE TABLE prompts (session INTEGER NOT NULL, id TEXT NOT NULL, prompt BLOB NOT NULL, UNIQUE (session, id));
    """,
    """
    CREATE TABLE images (
        session INTEGER NOT NULL,
        name TEXT NOT NULL,
        media_type TEXT NOT NULL,
        data BLOB NOT NULL,
        UNIQUE (session, name)
    );
    """,
    """
    -- Items that a rewind took off the timeline, under their old keys and the number of that rewind in its session.
    CREATE TABLE rewound_items (key INTEGER PRIMARY KEY, rewind INTEGER NOT NULL, item BLOB NOT NULL);
    """,
)
"""Format version N is the result of the first N scripts. A released script never changes."""

ID_BITS = 32
ID_LIMIT = (1 << ID_BITS) - 1
WAL_KEPT = 8 * 1024 * 1024


def connect(path: Path) -> sqlite3.Connection:
    database = sqlite3.connect(path)
    database.execute("PRAGMA synchronous = FULL")  # an acknowledged prompt survives a power cut
    database.execute(f"PRAGMA journal_size_limit = {WAL_KEPT}")
    return database


def migrate(path: Path) -> None:
    try:
        with closing(connect(path)) as database:
            [version] = database.execute("PRAGMA user_version").fetchone()
            if version > len(MIGRATIONS):
                raise UnusableFile(
                    f"{path} has format {version}, and this Outrider reads up to {len(MIGRATIONS)}. Upgrade Outrider."
                )
            database.execute("PRAGMA journal_mode = WAL")
            for number, script in enumerate(MIGRATIONS[version:], version + 1):
                database.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")
    except sqlite3.Error as error:
        raise UnusableFile(f"{path} cannot be opened: {error}") from None
