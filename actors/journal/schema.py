"""Opens the database and brings it to the current format."""

import sqlite3
from contextlib import closing
from pathlib import Path

from actors.storage import UnusableFile
from bus.want import is_disk_full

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
    """
    -- The ledger. An unknown name is empty, an unknown count is null, and `cost` is in billionths of a dollar.
    CREATE TABLE charges (
        number INTEGER PRIMARY KEY, time INTEGER NOT NULL, key TEXT NOT NULL, conversation TEXT,
        harness TEXT NOT NULL, session TEXT NOT NULL, project TEXT NOT NULL, account TEXT NOT NULL,
        model TEXT NOT NULL, effort TEXT NOT NULL, request INTEGER NOT NULL, sub_agent INTEGER NOT NULL,
        since INTEGER, counted INTEGER NOT NULL DEFAULT true,  -- a turn's sum, and whether its requests are lacking
        input INTEGER, cache_read INTEGER, cache_write INTEGER, output INTEGER, reasoning INTEGER, cost INTEGER,
        UNIQUE (key, harness)
    );
    CREATE INDEX charges_by_time ON charges (time);
    CREATE INDEX charges_by_session ON charges (session, time);
    CREATE INDEX charges_by_conversation ON charges (conversation, time);
    CREATE INDEX stand_ins ON charges (conversation, time) WHERE since NOT NULL;
    -- The sums of the counted charges in the `span` milliseconds from `time`.
    CREATE TABLE rollups (
        span INTEGER, time INTEGER, session TEXT, harness TEXT, project TEXT, account TEXT, model TEXT, effort TEXT,
        reported INTEGER, charges INTEGER,
        input INTEGER, cache_read INTEGER, cache_write INTEGER, output INTEGER, reasoning INTEGER, cost INTEGER,
        PRIMARY KEY (span, time, session, harness, project, account, model, effort, reported)
    ) WITHOUT ROWID;
    -- A row inserted here adds a charge to its rollups, or with the `sign` -1 takes it out.
    CREATE VIEW postings AS SELECT 0 AS charge, 0 AS sign;
    CREATE TRIGGER post INSTEAD OF INSERT ON postings BEGIN
        INSERT INTO rollups
        SELECT column1, time - time % column1, session, harness, project, account, model, effort, cost NOT NULL,
            new.sign, new.sign * ifnull(input, 0), new.sign * ifnull(cache_read, 0), new.sign * ifnull(cache_write, 0),
            new.sign * ifnull(output, 0), new.sign * ifnull(reasoning, 0), new.sign * ifnull(cost, 0)
        FROM charges, (VALUES (86400000), (10800000), (900000)) WHERE number = new.charge AND counted
        ON CONFLICT DO UPDATE SET charges = charges + excluded.charges, input = input + excluded.input,
            cache_read = cache_read + excluded.cache_read, cache_write = cache_write + excluded.cache_write,
            output = output + excluded.output, reasoning = reasoning + excluded.reasoning, cost = cost + excluded.cost;
    END;
    CREATE TRIGGER post_new AFTER INSERT ON charges BEGIN INSERT INTO postings VALUES (new.number, 1); END;
    CREATE TRIGGER take_back BEFORE UPDATE ON charges BEGIN INSERT INTO postings VALUES (old.number, -1); END;
    CREATE TRIGGER post_again AFTER UPDATE ON charges BEGIN INSERT INTO postings VALUES (new.number, 1); END;
    -- How far each entry of the agents' stores has been read.
    CREATE TABLE ingested (
        source TEXT PRIMARY KEY, version TEXT NOT NULL, cursor TEXT NOT NULL, session TEXT, title TEXT
    );
    CREATE INDEX ingested_by_session ON ingested (session);
    """,
    """
    -- The JSON of a sub-agent's item ends with its parent's id, so no other item is parsed or indexed.
    CREATE INDEX items_by_parent ON items (json_extract(CAST(item AS TEXT), '$.parent'))
    WHERE CAST(substr(item, -2) AS TEXT) GLOB '[0-9]}';
    """,
    """
    CREATE TABLE runs (
        id TEXT PRIMARY KEY, parent TEXT, workflow TEXT, created INTEGER NOT NULL, unfinished INTEGER NOT NULL,
        record BLOB NOT NULL
    );
    CREATE INDEX runs_by_time ON runs (created);
    CREATE INDEX runs_by_parent ON runs (parent, created) WHERE parent NOT NULL;
    CREATE INDEX runs_by_workflow ON runs (workflow, created) WHERE workflow NOT NULL;
    CREATE INDEX unfinished_runs ON runs (created) WHERE unfinished;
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


def connect_to_read(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)


def migrate(path: Path, migrations: tuple[str, ...] = MIGRATIONS) -> None:
    try:
        with closing(connect(path)) as database:
            [version] = database.execute("PRAGMA user_version").fetchone()
            if version > len(migrations):
                raise UnusableFile(
                    f"{path} has format {version}, and this Outrider reads up to {len(migrations)}. Upgrade Outrider."
                )
            database.execute("PRAGMA journal_mode = WAL")
            for number, script in enumerate(migrations[version:], version + 1):
                database.executescript(f"BEGIN; {script} PRAGMA user_version = {number}; COMMIT;")
    except sqlite3.Error as error:
        raise UnusableFile(f"{path} cannot be opened: {'the disk is full' if is_disk_full(error) else error}") from None
