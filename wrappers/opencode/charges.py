"""OpenCode's model requests: each is one message, whether our plugin reports it or the database holds it."""

import sqlite3

import msgspec

from wrappers.opencode.parts import Message, with_tokens
from wrappers.store_charges import BATCH_CHARGES
from wrappers.store_records import decoded
from wrappers.timeline.charges import Charge, StoredCharges
from wrappers.timeline.items import Usage

OVERLAP_MS = 10_000
"""A row is stamped before it is committed, so one with an earlier time may yet appear."""

_CHANGED = """
    WITH RECURSIVE family(id) AS (SELECT ? UNION SELECT session.id FROM session JOIN family ON parent_id = family.id)
    SELECT time_updated, message.id, session_id, CAST(data AS BLOB)
    FROM family CROSS JOIN message ON session_id = family.id
    WHERE (time_updated, message.id) > (?, ?) AND instr(data, '"role":"assistant"') ORDER BY 1, 2 LIMIT ?"""


def charge_of(message: Message, conversation: str | None, *, sub_agent: bool) -> Charge | None:
    """A fork's copy of a message has another id, and the same time and counts."""
    usage, created = with_tokens(Usage(), message.tokens), message.time.created
    key = "/".join(map(str, (created, *msgspec.structs.astuple(usage))))
    cost = message.cost or None  # 0 is also what it says of a model with no known price
    charge = Charge(key, created, conversation, message.model, message.variant, cost_usd=cost, sub_agent=sub_agent)
    return charge.of(usage) if any(msgspec.structs.astuple(usage)) else None


def stored_charges(database: sqlite3.Connection, session: str, cursor: str) -> StoredCharges:
    after = decoded(cursor.encode(), tuple[int, str]) or (0, "")
    rows = database.execute(_CHANGED, (session, *after, BATCH_CHARGES)).fetchall()
    messages = ((decoded(data, Message), owner) for _, _, owner, data in rows)
    charges = (charge_of(message, session, sub_agent=owner != session) for message, owner in messages if message)
    if more := len(rows) == BATCH_CHARGES:
        after = rows[-1][:2]
    elif rows:
        after = max(after, (rows[-1][0] - OVERLAP_MS, ""))
    return StoredCharges(list(filter(None, charges)), msgspec.json.encode(after).decode(), more)
