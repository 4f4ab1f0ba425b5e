"""Which of the agents' conversations belong to sessions."""

import sqlite3

import msgspec

from actors.journal.messages import Claim


def list_claims(database: sqlite3.Connection) -> list[Claim]:
    paths = "'$.timeline.facts.conversation', '$.rewinds.left_conversations'"
    rows = database.execute(f"SELECT id, harness, json_extract(CAST(record AS TEXT), {paths}) FROM sessions")
    claims = ((session, harness, *msgspec.json.decode(found)) for session, harness, found in rows)
    return [Claim(id, harness, list(filter(None, [held, *(left or ())]))) for id, harness, held, left in claims]
