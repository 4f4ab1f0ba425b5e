"""Copies a journal that may be in use, without living agents and without work that would start by itself."""

import sqlite3
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec.structs import replace

from actors.clock import now
from actors.journal.runs import LoadRuns, load_runs, save_run
from actors.journal.schema import migrate
from actors.runs.shapes import ManagedRun
from actors.runs.states import conclude
from actors.session.record import Record, Run
from actors.session.summary import Session
from wrappers.harness import Start
from wrappers.timeline.items import Failure

RESTORED = Failure("restored", "The run was restored from a backup.")


def copy_journal(journal: Path, scratch: Path) -> Path:
    raw, clean = scratch / "raw.db", scratch / "clean.db"
    with closing(sqlite3.connect(journal)) as source, closing(sqlite3.connect(raw)) as copy:
        source.backup(copy)  # in one step, so one moment. With a write-ahead log, no writer waits for it.
    migrate(raw)
    with closing(sqlite3.connect(raw)) as copy:
        with copy:
            for [number] in copy.execute("SELECT number FROM sessions WHERE unfinished").fetchall():
                _halt_session(copy, number)
            for run in load_runs(copy, LoadRuns(unfinished=True)):
                save_run(copy, _halted(run))
        copy.execute("VACUUM INTO ?", [str(clean)])  # free pages still hold earlier records
    raw.unlink()
    return clean


def _halt_session(database: sqlite3.Connection, number: int) -> None:
    """A run may hold a secret answer on its way to the agent. What is left of it lets a session close its turn."""
    row = database.execute("SELECT summary, record FROM sessions WHERE number = ?", [number]).fetchone()
    summary, record = msgspec.json.decode(row[0], type=Session), msgspec.json.decode(row[1], type=Record)
    record.queue = [replace(entry, paused=True) for entry in record.queue]  # the original may have done all this since
    record.notifications.held, record.peering.outbox = True, []
    if wait := record.resumption.wait:
        record.resumption.wait, record.timeline.failure = None, wait.failure
        summary = replace(summary, state="failed", failure=wait.failure, quota_wait=None)
    if run := record.run:
        record.run = Run(run.number, Start(record.cwd), run.wrapper_version, handed=run.handed, ending="restored")
        summary = replace(summary, state="stopped", pid=None, requests=(), questions=())
    snapshots = record.timeline.snapshots
    snapshots.due, snapshots.ended = False, []  # the folder will have changed by then
    stored = [msgspec.json.encode(summary), msgspec.json.encode(record), number]
    database.execute("UPDATE sessions SET summary = ?, record = ? WHERE number = ?", stored)


def _halted(run: ManagedRun) -> ManagedRun:
    """Its parent still gets the final card, but no result, which would set it to work."""
    run = conclude(run, "cancelled", RESTORED, now())
    return replace(run, delivered="not_wanted") if run.owed and run.delivered != "tool" else run
