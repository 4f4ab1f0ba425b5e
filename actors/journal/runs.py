"""The managed runs that this host owns."""

import sqlite3

import msgspec

from actors.runs.shapes import ManagedRun
from bus.messages import Ask

_decode = msgspec.json.Decoder(ManagedRun).decode


class SaveRun(Ask[None], frozen=True):
    run: ManagedRun


class LoadRuns(Ask[list[ManagedRun]], frozen=True, kw_only=True):
    """The newest first. A negative ``limit`` is none."""

    id: str | None = None
    parent: str | None = None
    workflow: str | None = None
    prefix: str = ""
    loose: bool = False
    unfinished: bool = False
    limit: int = -1


def save_run(database: sqlite3.Connection, run: ManagedRun) -> None:
    row = (run.id, run.parent, run.workflow, run.created, not run.is_finished, msgspec.json.encode(run))
    database.execute("REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?)", row)


def load_runs(database: sqlite3.Connection, wanted: LoadRuns) -> list[ManagedRun]:
    tests = {
        "id = :id": wanted.id is not None,
        "parent = :parent": wanted.parent is not None,
        "workflow = :workflow": wanted.workflow is not None,
        "id >= :prefix AND id < :prefix || '~'": wanted.prefix,
        "workflow IS NULL": wanted.loose,
        "unfinished": wanted.unfinished,
    }
    where = " AND ".join(test for test, applies in tests.items() if applies) or "true"
    query = f"SELECT record FROM runs WHERE {where} ORDER BY created DESC LIMIT :limit"
    return [_decode(record) for [record] in database.execute(query, msgspec.structs.asdict(wanted))]
