"""The record of a workflow. Times are epoch milliseconds, by the hub's clock."""

from typing import Literal

from msgspec import Struct

from actors.runs.shapes import Delivered
from wrappers.prompt import Identifier
from wrappers.timeline.runs import Report, RunState, Waiting

TaskState = Literal["pending", "skipped"] | RunState
WorkflowState = Literal["running", "cancelling", "completed", "partial", "failed", "cancelled"]
ID_PREFIX = "w"
"""Of the ids that Outrider makes, so that no run's id begins like a workflow's."""
OPEN: frozenset[WorkflowState] = frozenset({"running", "cancelling"})


class WorkflowParent(Struct, frozen=True):
    """The session that delegated a workflow, and how often it had been stopped by then."""

    session: Identifier
    host: str
    stops: int = 0


class Workflow(Struct, frozen=True, kw_only=True):
    """A graph of tasks. `counts` has their number in each state, and `runs_on` keeps the records of their runs.

    It ends `completed` if all of them did, `failed` if none completed even in part, and otherwise `partial`.
    """

    id: Identifier
    title: str
    state: WorkflowState = "running"
    counts: dict[TaskState, int]
    parallel: int
    runs_on: str
    created: int
    ended: int | None = None
    revision: int = 0
    retries: int = 0
    reason: str | None = None  # for which it was cancelled
    parent: WorkflowParent | None = None
    delivered: Delivered | None = None


class WorkflowTask(Struct, frozen=True, kw_only=True):
    """Where a task stands. `run` is the id of its managed run, which exists once `attempts` is above 0.

    `harness`, `model`, `host` and `session` are those of its last attempt. `problem` is why it did not complete.
    """

    key: str
    title: str
    needs: tuple[str, ...]
    run: Identifier
    harness: str
    state: TaskState = "pending"
    waiting: Waiting | None = None
    attempts: int = 0
    retried: int = 0  # the attempts up to this one no longer count
    model: str | None = None
    host: str | None = None
    session: str | None = None
    started: int | None = None
    ended: int | None = None
    problem: str | None = None


class WorkflowGraph(Struct, frozen=True):
    """A workflow with its tasks in the order in which they were written, or with only those that have changed."""

    workflow: Workflow
    tasks: list[WorkflowTask]


class TaskResult(Struct, frozen=True):
    """A task with its child's own report, if there is one."""

    task: WorkflowTask
    report: Report | None
