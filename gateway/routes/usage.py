"""Routes to the ledgers of all hosts. Each host sums its own, at the prices of the host that serves the request."""

import re
from collections.abc import Callable
from typing import Annotated, cast, get_args

import msgspec
from msgspec import Meta, Struct

from actors.following.shapes import Indexing
from actors.ledger.shapes import (
    INTAKE,
    LEDGER,
    CheckIntake,
    Column,
    LedgerRow,
    ListCharges,
    Period,
    Prices,
    Selection,
    Sums,
    SumUsage,
    UsageGroup,
)
from actors.store.shapes import ID_LENGTH
from bus.messages import Ask, Refusal, Result
from gateway.gathering import Silent, gather
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import HostName, Name

DEADLINE, INTAKE_DEADLINE = 10.0, 3.0
BEYOND_ALL_ROWS = 2**62


class LedgerQuery(Selection, frozen=True):
    host: HostName | None = None
    wait: bool = False


class UsageQuery(LedgerQuery, frozen=True):
    by: Annotated[str, Meta(max_length=200)] = ""
    zone: Name = "UTC"


class RowsQuery(LedgerQuery, frozen=True):
    limit: Annotated[int, Meta(ge=1, le=5000)] = 1000
    cursor: Annotated[str, Meta(pattern=r"^[0-9]{1,15}:[0-9]{1,18}:", max_length=100)] | None = None


class UsageReport(Struct, frozen=True):
    """``groups`` are in the order of their keys."""

    groups: list[UsageGroup]
    total: Sums
    no_answer: list[Silent]
    ingesting: list[Indexing]


class LedgerPage(Struct, frozen=True):
    """``next`` is the ``cursor`` of the following page, if there may be one."""

    rows: list[LedgerRow]
    next: str | None
    no_answer: list[Silent]
    ingesting: list[Indexing]


@route("GET", "/usage")
async def sum_usage(services: Services, query: UsageQuery) -> UsageReport:
    """Sum the charges of all hosts. `by` lists columns with commas, and `zone` is the IANA time zone of its periods."""
    from actors.ledger.periods import time_zone

    wanted = SumUsage(await _selection(services, query), _prices(services), _columns(query.by), query.zone)
    time_zone(query.zone)
    answers, silent, ingesting = await _ask_ledgers(services, query, lambda _: wanted)
    merged: dict[tuple[str | None, ...], UsageGroup] = {}
    total = Sums()
    for group in (group for groups in answers.values() for group in groups):
        total.add(group.sums)
        if group.key in merged:
            merged[group.key].sums.add(group.sums)
        elif "session" in wanted.by and (known := services.directory.get(group.key[wanted.by.index("session")] or "")):
            merged[group.key] = msgspec.structs.replace(group, title=known.title)
        else:
            merged[group.key] = group
    groups = sorted(merged.values(), key=lambda group: [value or "" for value in group.key])
    return UsageReport(groups, total, silent, ingesting)


@route("GET", "/usage/rows")
async def list_charges(services: Services, query: RowsQuery) -> LedgerPage:
    """List the ledger's rows of all hosts, the oldest first."""
    selection, prices = await _selection(services, query), _prices(services)
    time, number, last_host = (query.cursor or "-1:0:").split(":", 2)

    def question(host: str) -> ListCharges:
        after = int(number) if host == last_host else BEYOND_ALL_ROWS if host < last_host else 0
        return ListCharges(selection, prices, query.limit, (int(time), after))

    answers, silent, ingesting = await _ask_ledgers(services, query, question)
    found = (row for host, rows in answers.items() for row in rows if row.host == host)
    rows = sorted(found, key=lambda row: (row.time, row.host, row.number))[: query.limit]
    cursor = f"{rows[-1].time}:{rows[-1].number}:{rows[-1].host}" if len(rows) == query.limit else None
    return LedgerPage(rows, cursor, silent, ingesting)


async def _ask_ledgers(
    services: Services, query: LedgerQuery, question: Callable[[str], Ask[Result]]
) -> tuple[dict[str, Result], list[Silent], list[Indexing]]:
    lacks, unsure = await gather(services, query.host, INTAKE, lambda _: CheckIntake(query.wait), INTAKE_DEADLINE)
    answers, silent = await gather(services, query.host, LEDGER, question, DEADLINE)
    ingesting = [*filter(None, lacks.values()), *(Indexing(each.host, problem=each.reason) for each in unsure)]
    return answers, silent, [each for each in ingesting if each.host in answers]


async def _selection(services: Services, query: LedgerQuery) -> Selection:
    selection = msgspec.convert(query, Selection, from_attributes=True)
    if not query.session or re.fullmatch(f"[0-9a-f]{{{ID_LENGTH}}}", query.session):  # a stored one may be gone
        return selection
    return msgspec.structs.replace(selection, session=(await services.conversations.resolve(query.session)).id)


def _prices(services: Services) -> Prices:
    from actors.ledger.prices import load_prices

    return load_prices(services.home.prices)


def _columns(listed: str) -> tuple[Column, ...]:
    columns, known = tuple(filter(None, listed.split(","))), get_args(Column)
    if unknown := [column for column in columns if column not in known]:
        raise Refusal("bad_request", f"There is no column {unknown[0]!r}. Choose from: {', '.join(known)}.")
    if sum(column in get_args(Period) for column in columns) > 1:
        raise Refusal("bad_request", "Group by only one of day, week and month.")
    return cast(tuple[Column, ...], columns)
