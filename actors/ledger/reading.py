"""Sums and lists the charges in a journal."""

import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial
from typing import Any, cast, get_args

import msgspec

from actors.ledger.periods import SINGLE, SPANS, cover, period_at, time_zone
from actors.ledger.prices import price_of, priced
from actors.ledger.shapes import MAX_GROUPS, LedgerRow, ListCharges, Period, Selection, Sums, SumUsage, UsageGroup
from bus.messages import Refusal

END_OF_TIME = 2**47 + 1
COUNTS = ("input", "cache_read", "cache_write", "output", "reasoning")
NAMES = ("harness", "session", "project", "account", "model", "effort")

_FILTERS = {name: f"{name} = :{name}" for name in NAMES} | {
    "project": "iif(:project = '', project = '', instr(project || '/', rtrim(:project, '/') || '/') = 1)"
}


def sum_usage(database: sqlite3.Connection, host: str, wanted: SumUsage) -> list[UsageGroup]:
    names = [name for name in NAMES if name in wanted.by or name == "model"]
    find_price = cache(partial(price_of, prices=wanted.prices))
    known: dict[str, str | None] = {"host": host}
    groups: dict[tuple[str | None, ...], Sums] = defaultdict(Sums)
    for period, start, end in _stretches(database, wanted):
        known |= period
        for row in _sum_stretch(database, wanted.selection, names, start, end):
            known.update(zip(names, row, strict=False))
            sums = priced(find_price(known["model"]), *row[len(names) :])
            groups[tuple(known[column] or None for column in wanted.by)].add(sums)
        if len(groups) > MAX_GROUPS:
            raise Refusal("too_large", f"That is over {MAX_GROUPS:,} groups. Choose less time, or fewer columns.")
    if "session" not in wanted.by:
        return [UsageGroup(key, sums) for key, sums in groups.items()]
    place = wanted.by.index("session")
    query = "SELECT session, title FROM ingested WHERE session IN (SELECT value FROM json_each(?))"
    titles = dict(database.execute(query, [msgspec.json.encode([key[place] for key in groups]).decode()]))
    return [UsageGroup(key, sums, titles.get(key[place])) for key, sums in groups.items()]


def _stretches(database: sqlite3.Connection, wanted: SumUsage) -> Iterator[tuple[dict[str, str], int, int]]:
    """Yield each period that has charges, with the empty time before it."""
    start, end = _bounds(wanted.selection)
    period = next((cast(Period, column) for column in wanted.by if column in get_args(Period)), None)
    if not period:
        yield {}, start, end
        return
    zone = time_zone(wanted.zone)
    query = "SELECT time FROM charges WHERE time >= ? AND time < ? ORDER BY time LIMIT 1"
    while found := database.execute(query, [start, end]).fetchone():
        first_day, following = period_at(found[0], period, zone)
        yield {period: first_day.isoformat()}, start, min(following, end)
        start = following


def _sum_stretch(
    database: sqlite3.Connection, selection: Selection, names: list[str], start: int, end: int
) -> list[list[Any]]:
    """Return the values of ``names``, the reported cost, the number of charges and the counts."""
    columns, where = ", ".join(names), _where(selection)
    counts = ", ".join(COUNTS)

    def piece(span: int, low: int, high: int) -> str:
        if span == SINGLE:
            source = f"cost NOT NULL AS reported, cost, 1 AS charges, {counts} FROM charges WHERE counted"
        else:
            source = f"reported, cost, charges, {counts} FROM rollups WHERE span = {span} AND charges"
        return f"SELECT {columns}, {source} AND time >= {low} AND time < {high} AND {where}"

    spans = SPANS if selection.session is None else ()  # a session's own charges are few, and have an index
    if not (pieces := " UNION ALL ".join(piece(*each) for each in cover(start, end, spans))):
        return []
    sums = ", ".join(f"coalesce(sum({count}), 0)" for count in COUNTS)
    query = f"SELECT {columns}, iif(reported, sum(cost), NULL), sum(charges), {sums} FROM ({pieces})"
    return database.execute(f"{query} GROUP BY {columns}, reported", msgspec.structs.asdict(selection)).fetchall()


def list_charges(database: sqlite3.Connection, host: str, wanted: ListCharges) -> list[LedgerRow]:
    start, end = _bounds(wanted.selection)
    time, number = wanted.after
    query = f"""
        SELECT number, time, harness, session, project, account, model, effort, request, sub_agent, cost,
            {", ".join(COUNTS)}
        FROM charges WHERE time >= {max(start, time)} AND time < {end} AND (time, number) > ({time}, {number})
            AND counted AND {_where(wanted.selection)}
        ORDER BY time, number LIMIT {wanted.limit}
    """
    find_price = cache(partial(price_of, prices=wanted.prices))
    cursor = database.cursor()
    cursor.row_factory = sqlite3.Row
    rows = []
    for row in cursor.execute(query, msgspec.structs.asdict(wanted.selection)):
        sums = priced(find_price(row["model"]), row["cost"], 1, *(row[count] or 0 for count in COUNTS))
        fields = msgspec.structs.asdict(sums) | dict(row) | {name: row[name] or None for name in NAMES}
        rows.append(msgspec.convert(fields | {"host": host}, LedgerRow, strict=False))
    return rows


def _bounds(selection: Selection) -> tuple[int, int]:
    return selection.since or 0, END_OF_TIME if selection.until is None else selection.until


def _where(selection: Selection) -> str:
    return " AND ".join(test for name, test in _FILTERS.items() if getattr(selection, name) is not None) or "true"
