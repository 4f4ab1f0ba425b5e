"""The words with which the inbox shows unread ends. They come from stored items, so no session is woken for them."""

import sqlite3
from contextlib import closing

import msgspec

from actors.journal.messages import Preview, UnreadEnd
from actors.journal.schema import ID_BITS, ID_LIMIT
from wrappers.timeline.items import Assistant, Item, Message, Notice, Turn, User

PREVIEW_LENGTH = 400
ITEMS_SEARCHED, BYTES_SEARCHED = 30, 1024 * 1024

_BACK_FROM_END = f"""
    SELECT item FROM sessions JOIN items ON key BETWEEN number << {ID_BITS} AND (number << {ID_BITS}) + ?
    WHERE id = ? ORDER BY key DESC LIMIT {ITEMS_SEARCHED}
"""
_decode = msgspec.json.Decoder(Item).decode


def preview_of(database: sqlite3.Connection, end: UnreadEnd) -> Preview:
    text, time, size = "", 0, 0
    with closing(database.execute(_BACK_FROM_END, [min(end.item, ID_LIMIT), end.session])) as rows:
        for [stored] in rows:
            item = _decode(stored)
            time, size = time or item.time, size + len(stored)
            if isinstance(item, Notice) and end.failed:
                text = f"{item.text}\n{item.hint}"
            elif isinstance(item, Assistant | Message) and item.parent is None:
                text = item.text
            is_earlier_turn = isinstance(item, User) or (isinstance(item, Turn) and item.id != end.item)
            if text or is_earlier_turn or size > BYTES_SEARCHED:
                break
    if len(text) > PREVIEW_LENGTH:
        text = text[: PREVIEW_LENGTH - 1] + "…"
    return Preview(text.strip(), time)
