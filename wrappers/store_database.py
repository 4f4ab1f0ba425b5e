"""Opens an agent's SQLite database so that nothing is created or changed, and only chosen tables can be read."""

import sqlite3
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

BUSY_SECONDS = 2
_HARMLESS = frozenset({sqlite3.SQLITE_SELECT, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE})


class UnreadableDatabase(OSError):
    """Its message names the file and the cause."""


@contextmanager
def reading(path: Path, tables: Collection[str]) -> Iterator[sqlite3.Connection]:
    def authorise(action: int, table: str | None, *_: str | None) -> int:
        allowed = action in _HARMLESS or (action == sqlite3.SQLITE_READ and table in tables)
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    # Even a read-only connection makes a missing WAL and writes to its index, unless it is told not to.
    real = path.resolve()
    address = f"{real.as_uri()}?mode=ro&{'readonly_shm' if Path(f'{real}-wal').exists() else 'immutable'}=1"
    try:
        with closing(sqlite3.connect(address, BUSY_SECONDS, uri=True, check_same_thread=False)) as database:
            database.set_authorizer(authorise)
            database.text_factory = lambda text: text.decode(errors="replace")
            yield database
    except sqlite3.Error as error:
        raise UnreadableDatabase(f"The database {path} {_cause(error)}: {error}") from None


def _cause(error: sqlite3.Error) -> str:
    if str(error).startswith("no such"):
        return "is of a version that Outrider does not know"
    return "is busy" if "locked" in str(error) else "cannot be read"
