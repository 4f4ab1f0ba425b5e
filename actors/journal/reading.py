"""Reads the journal's file past its actor, for when that is stuck or no host runs."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec

from actors.journal.actor import PAGE_BYTES
from actors.journal.schema import ID_BITS, ID_LIMIT, connect_to_read
from bus.messages import Refusal

_FIND = """
    SELECT number FROM sessions
    WHERE substr(id, 1, length(:name)) = :name OR json_extract(CAST(summary AS TEXT), '$.title') = :name
"""


def read_stored_items(journal: Path, session: str, after: int) -> list[dict[str, Any]]:
    """Return the next page of a session, which is named by its id, the start of that, or its title."""
    try:
        with closing(connect_to_read(journal)) as database:
            exact = database.execute("SELECT number FROM sessions WHERE id = ?", [session]).fetchall()
            found = exact or database.execute(_FIND, {"name": session}).fetchall()
            if len(found) != 1:
                raise Refusal("not_found", f"{session!r} does not name one session of this host.")
            base, items, size = found[0][0] << ID_BITS, [], 0
            query = "SELECT item FROM items WHERE key > ? AND key < ? ORDER BY key"
            for [item] in database.execute(query, [base + after, base + ID_LIMIT]):
                items.append(msgspec.json.decode(item))
                if (size := size + len(item)) > PAGE_BYTES:
                    break
            return items
    except sqlite3.Error as error:
        raise Refusal("unavailable", f"{journal} cannot be read: {error}") from None
