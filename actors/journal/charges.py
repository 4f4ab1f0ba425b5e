"""Writes the ledger. A batch takes four statements, since each one costs the journal the interpreter lock."""

import sqlite3
from collections.abc import Iterable

import msgspec

from actors.journal.messages import Ingest, Mark, Payer
from wrappers.timeline.charges import Charge

NANO = 10**9
"""The ledger holds money in whole billionths of a dollar, so that its sums are exact."""
MAX_COUNT, MAX_TIME, MAX_DOLLARS = 2**40, 2**47, 10**6
"""An agent's absurd figure must neither fail a checkpoint nor overflow a sum."""


_COUNTS = ("input", "cache_read", "cache_write", "output", "reasoning", "cost")
_COLUMNS = ("time", "conversation", "key", *Payer._fields, "model", "effort", "request", "sub_agent", "since", *_COUNTS)
_KNOWS_PAYER = "account = '' AND excluded.account != '' AND conversation IS excluded.conversation"
"""The store was read before the session that made the request had saved it."""
_MERGED = {
    **{name: f"iif({_KNOWS_PAYER}, excluded.{name}, {name})" for name in ("session", "project", "account")},
    **{name: f"iif({name} = '', excluded.{name}, {name})" for name in ("model", "effort")},
    **{name: f"coalesce(max({name}, excluded.{name}), {name}, excluded.{name})" for name in _COUNTS},
    "conversation": "coalesce(conversation, excluded.conversation)",
}
_RECORD = f"""
    INSERT INTO charges ({", ".join(_COLUMNS)})
    SELECT {", ".join(f"json_extract(value, '$[{index}]')" for index in range(len(_COLUMNS)))}
    FROM json_each(?) WHERE true
    ON CONFLICT DO UPDATE SET ({", ".join(_MERGED)}) = ({", ".join(_MERGED.values())})
    WHERE ({", ".join(_MERGED)}) IS NOT ({", ".join(_MERGED.values())})
"""
_STAND_INS = """
    SELECT number FROM (
        SELECT json_extract(value, '$[1]') AS touched, min(json_extract(value, '$[0]')) AS earliest
        FROM json_each(?) GROUP BY 1
    ) CROSS JOIN charges INDEXED BY stand_ins ON conversation = touched AND time >= earliest AND since NOT NULL
"""
_COVERS = """
    part.conversation = whole.conversation AND part.time BETWEEN whole.since AND whole.time
    AND +part.harness = whole.harness AND part.request AND part.since IS NULL
"""
_ATTRIBUTE_PARTS = f"""
    UPDATE charges AS part SET session = whole.session, project = whole.project, account = whole.account
    FROM charges AS whole WHERE whole.number IN ({_STAND_INS}) AND {_COVERS} AND part.account = ''
"""
_REPLACES = f"{_COVERS} AND part.sub_agent = whole.sub_agent"
_RETIRE_STAND_INS = f"""
    UPDATE charges AS whole SET counted = false
    WHERE number IN ({_STAND_INS}) AND counted
    AND (coalesce({", ".join(_COUNTS)}) IS NULL OR EXISTS (SELECT 1 FROM charges AS part WHERE {_REPLACES}))
"""
_SHARED = ("time", "conversation", *Payer._fields, "model", "effort")
_LEFT = {name: f"max(0, ifnull(whole.{name}, 0) - ifnull(sum(part.{name}), 0))" for name in _COUNTS if name != "cost"}
_REST = {**_LEFT, "counted": f"{_LEFT['input']} + {_LEFT['cache_read']} + {_LEFT['cache_write']} > 0"}
_KEEP_RESTS = f"""
    INSERT INTO charges (key, request, sub_agent, {", ".join((*_SHARED, *_REST))})
    SELECT whole.key || '+', false, false, whole.{", whole.".join(_SHARED)}, {", ".join(_REST.values())}
    FROM charges AS whole CROSS JOIN charges AS part ON {_REPLACES}
    WHERE whole.number IN ({_STAND_INS}) AND whole.sub_agent GROUP BY whole.number
    ON CONFLICT DO UPDATE SET ({", ".join(_REST)}) = (excluded.{", excluded.".join(_REST)})
"""

Sighting = tuple[str | int | None, ...]


def sightings(payer: Payer, charges: Iterable[Charge]) -> list[Sighting]:
    return [_sighting(payer, charge) for charge in charges]


def as_batch(sighted: list[Sighting]) -> str:
    return msgspec.json.encode(sighted).decode()


def record_charges(database: sqlite3.Connection, batch: str) -> None:
    """Merge sightings into rows as ``Charge`` describes. Triggers keep the rollups in step."""
    for statement in (_RECORD, _ATTRIBUTE_PARTS, _RETIRE_STAND_INS, _KEEP_RESTS):
        database.execute(statement, [batch])


def ingest(database: sqlite3.Connection, batch: Ingest) -> None:
    record_charges(database, batch.charges)
    for session, owner in batch.heirs.items():
        statement = "UPDATE charges SET session = ?, project = ? WHERE session = ?"
        database.execute(statement, [owner.session, owner.project, session])
    marks = [msgspec.json.encode(batch.marks).decode()]
    database.execute("DELETE FROM ingested WHERE source IN (SELECT key FROM json_each(?))", marks)
    fields = ", ".join(f"json_extract(value, '$.{name}')" for name in Mark.__struct_fields__)
    database.execute(f"INSERT INTO ingested SELECT key, {fields} FROM json_each(?) WHERE type != 'null'", marks)


def _sighting(payer: Payer, charge: Charge) -> Sighting:
    counts = (charge.input, charge.cache_read, charge.cache_write, charge.output, charge.reasoning)
    cost = charge.cost_usd
    return (
        *(min(max(charge.time, 0), MAX_TIME), charge.conversation, charge.key, *payer),
        *(charge.model or "", charge.effort or "", charge.request, charge.sub_agent, charge.since),
        *(count if count is not None and 0 <= count <= MAX_COUNT else None for count in counts),
        round(cost * NANO) if cost is not None and 0 <= cost <= MAX_DOLLARS else None,
    )
