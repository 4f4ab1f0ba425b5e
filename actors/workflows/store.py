"""Keeps workflows in SQLite. A plan is written once, and a step writes only the tasks that it changed."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.json import decode, encode

from actors.journal.schema import connect, migrate
from actors.workflows.flow import Flow
from actors.workflows.plan import Plan
from actors.workflows.shapes import TaskResult, Workflow, WorkflowTask
from bus.messages import Refusal
from wrappers.timeline.runs import Report

MIGRATIONS = (
    """
    CREATE TABLE plans (number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, plan BLOB NOT NULL);
    CREATE TABLE workflows (
        id TEXT PRIMARY KEY REFERENCES plans (id) ON DELETE CASCADE, workflow BLOB NOT NULL, settled INTEGER NOT NULL
    );
    CREATE TABLE tasks (
        workflow TEXT NOT NULL REFERENCES plans (id) ON DELETE CASCADE,
        key TEXT NOT NULL, revision INTEGER NOT NULL, task BLOB NOT NULL, report BLOB NOT NULL,
        UNIQUE (workflow, key)
    );
    CREATE INDEX tasks_by_revision ON tasks (workflow, revision);
    """,
)
KEPT = 500
_SAVE_TASK = """
    INSERT INTO tasks VALUES (?, ?, ?, ?, ?) ON CONFLICT (workflow, key)
    DO UPDATE SET revision = excluded.revision, task = excluded.task, report = excluded.report
"""
_FORGET = """
    DELETE FROM plans WHERE number IN (
        SELECT number FROM plans JOIN workflows USING (id) WHERE settled ORDER BY number DESC LIMIT -1 OFFSET ?
    )
"""


class WorkflowStore:
    def __init__(self, path: Path) -> None:
        migrate(path, MIGRATIONS)
        self._database = connect(path)
        self._database.execute("PRAGMA foreign_keys = ON")

    def close(self) -> None:
        self._database.close()

    def save(self, flow: Flow, *, flush: bool = False, new: bool = False) -> None:
        """Without ``flush`` a power cut may lose this, which is right for what the runs' own records can say again."""
        workflow = flow.workflow
        rows = [
            (workflow.id, key, workflow.revision, encode(task), encode(flow.reports.get(key)))
            for key, task in flow.unsaved.items()
        ]
        self._database.execute(f"PRAGMA synchronous = {'FULL' if flush else 'NORMAL'}")
        with self._database as database:
            if new:
                database.execute(_FORGET, [KEPT])
                database.execute("INSERT INTO plans (id, plan) VALUES (?, ?)", [workflow.id, encode(flow.plan)])
            database.execute("REPLACE INTO workflows VALUES (?, ?, 0)", [workflow.id, encode(workflow)])
            database.executemany(_SAVE_TASK, rows)
        flow.unsaved, flow.reports = {}, {}

    def settle(self, id: str) -> None:
        """Nothing is left to do for it after a restart."""
        with self._database as database:
            database.execute("UPDATE workflows SET settled = 1 WHERE id = ?", [id])

    def unsettled(self) -> list[str]:
        return [id for [id] in self._database.execute("SELECT id FROM workflows WHERE NOT settled")]

    def find(self, id: str) -> Workflow | None:
        row = self._database.execute("SELECT workflow FROM workflows WHERE id = ?", [id]).fetchone()
        return decode(row[0], type=Workflow) if row else None

    def get(self, id: str) -> Workflow:
        if workflow := self.find(id):
            return workflow
        raise Refusal("not_found", f"There is no workflow {id[:100]!r}.")

    def newest(self, prefix: str, limit: int) -> list[Workflow]:
        query = (
            "SELECT workflow FROM workflows JOIN plans USING (id) WHERE instr(id, ?) = 1 ORDER BY number DESC LIMIT ?"
        )
        return [decode(row, type=Workflow) for [row] in self._database.execute(query, [prefix, limit])]

    def flow(self, id: str) -> Flow:
        workflow = self.get(id)
        [plan] = self._database.execute("SELECT plan FROM plans WHERE id = ?", [id]).fetchone()
        return Flow(workflow, decode(plan, type=Plan), self.tasks(id))

    def tasks(self, id: str, after: int = 0) -> list[WorkflowTask]:
        query = "SELECT task FROM tasks WHERE workflow = ? AND revision > ? ORDER BY rowid"
        return [decode(row, type=WorkflowTask) for [row] in self._database.execute(query, [id, after])]

    def results(self, id: str, keys: Iterable[str]) -> list[TaskResult]:
        query = "SELECT task, report FROM tasks WHERE workflow = ? AND key = ?"
        rows = (self._database.execute(query, [id, key]).fetchone() for key in keys)
        return [
            TaskResult(decode(task, type=WorkflowTask), decode(report, type=Report | None)) for task, report in rows
        ]
