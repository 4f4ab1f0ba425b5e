"""Moves and copies stored items for rewinds and forks, without reading them into Python."""

import sqlite3
from typing import assert_never

import msgspec

from actors.journal.messages import CopyItems, HideItems, Rearrangement, RevealItems, TurnHeading
from actors.journal.schema import ID_BITS, ID_LIMIT
from wrappers.timeline.items import Turn

PREVIEW_LENGTH = 200


def _is(kind: str, table: str = "items") -> str:
    """An item's JSON starts with its kind, so long ones need not be parsed."""
    start = f'{{"kind":"{kind}"'
    return f"CAST(substr({table}.item, 1, {len(start)}) AS TEXT) = '{start}'"


def _number_of(database: sqlite3.Connection, session: str) -> int:
    return int(database.execute("SELECT number FROM sessions WHERE id = ?", [session]).fetchone()[0])


def rearrange(database: sqlite3.Connection, number: int, change: Rearrangement) -> None:
    base = number << ID_BITS
    match change:
        case HideItems():
            span = {"low": base + change.first, "high": base + ID_LIMIT, "rewind": change.rewind}
            rows = "FROM items WHERE key BETWEEN :low AND :high"
            database.execute(f"INSERT INTO rewound_items SELECT key, :rewind, item {rows}", span)
            database.execute(f"DELETE {rows}", span)
        case RevealItems():
            span = {"low": base, "high": base + ID_LIMIT, "rewind": change.rewind}
            rows = "FROM rewound_items WHERE key BETWEEN :low AND :high AND rewind = :rewind"
            database.execute(f"INSERT INTO items SELECT key, item {rows}", span)
            database.execute(f"DELETE {rows}", span)
        case CopyItems():
            _copy(database, _number_of(database, change.source), number, change.last)
        case _:
            assert_never(change)


def _copy(database: sqlite3.Connection, source: int, fork: int, last: int) -> None:
    low = source << ID_BITS
    names = {"source": source, "fork": fork, "low": low, "high": low + last, "shift": (fork << ID_BITS) - low}
    copied = "items.key BETWEEN :low AND :high"
    prompts = f"SELECT json_extract(CAST(item AS TEXT), '$.prompt_id') FROM items WHERE {copied} AND {_is('user')}"
    images = f"SELECT value FROM items, json_each(CAST(item AS TEXT), '$.images') WHERE {copied} AND {_is('tool')}"
    for statement in (
        f"INSERT INTO items SELECT key + :shift, item FROM items WHERE {copied}",
        f"INSERT INTO prompts SELECT :fork, id, prompt FROM prompts WHERE session = :source AND id IN ({prompts})",
        f"INSERT INTO images SELECT :fork, name, media_type, data FROM images "
        f"WHERE session = :source AND name IN ({images})",
    ):
        database.execute(statement, names)


def turn_headings(database: sqlite3.Connection, session: str) -> list[TurnHeading]:
    query = f"""
        SELECT items.item, substr(json_extract(CAST(opening.item AS TEXT), '$.text'), 1, {PREVIEW_LENGTH})
        FROM items LEFT JOIN items AS opening
            ON opening.key = :base + json_extract(CAST(items.item AS TEXT), '$.first_item') AND {_is("user", "opening")}
        WHERE items.key BETWEEN :base AND :base + {ID_LIMIT} AND {_is("turn")} ORDER BY items.key
    """
    rows = database.execute(query, {"base": _number_of(database, session) << ID_BITS})
    return [TurnHeading(msgspec.json.decode(turn, type=Turn), prompt or "") for turn, prompt in rows]
