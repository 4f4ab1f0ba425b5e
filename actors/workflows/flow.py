"""One workflow in memory: how news of runs and the person's commands change its record. It does no I/O."""

from collections import Counter
from collections.abc import Collection, Iterable
from hashlib import sha256
from typing import Any

from msgspec.structs import replace

from actors.clock import now
from actors.runs.delivery import PARENT_STOPPED
from actors.runs.shapes import FINAL, ManagedRun
from actors.workflows.plan import Plan
from actors.workflows.schedule import Schedule
from actors.workflows.shapes import OPEN, TaskState, Workflow, WorkflowParent, WorkflowState, WorkflowTask
from bus.messages import Refusal
from wrappers.timeline.runs import Report

UNSUCCESSFUL = FINAL - {"completed"}


def run_id(workflow: str, key: str) -> str:
    """The same after any restart, so that no task starts twice."""
    return sha256(f"{workflow}/{key}".encode()).hexdigest()[:16]


class Flow:
    def __init__(self, workflow: Workflow, plan: Plan, tasks: Iterable[WorkflowTask]) -> None:
        self.workflow, self.plan = workflow, plan
        self.steps = {step.key: step for step in plan.tasks}
        self.tasks = {task.key: task for task in tasks}
        self.unsaved: dict[str, WorkflowTask] = {}
        self.reports: dict[str, Report | None] = {}  # of those
        self._counts = Counter(task.state for task in self.tasks.values())
        self.schedule = self._new_schedule()

    @classmethod
    def begin(cls, id: str, plan: Plan, runs_on: str, parent: WorkflowParent | None) -> "Flow":
        title = plan.title or ", ".join(step.key for step in plan.tasks[:4]) + ", …" * (len(plan.tasks) > 4)
        workflow = Workflow(
            id=id, title=title, counts={}, parallel=plan.parallel, runs_on=runs_on, created=now(), parent=parent
        )
        tasks = (
            WorkflowTask(
                key=step.key,
                title=step.title or step.key,
                needs=step.needs,
                run=run_id(id, step.key),
                harness=plan.spec(step, "").harness,
            )
            for step in plan.tasks
        )
        flow = cls(workflow, plan, tasks)
        flow.unsaved = dict(flow.tasks)
        return flow

    def advance(self) -> list[str]:
        """Make the next revision, and return the tasks to start once it is saved."""
        keys = self.schedule.take()
        for key in keys:
            self._set(key, state="queued", started=now())
        self.amend(revision=self.workflow.revision + 1, counts=dict(+self._counts))
        if self.schedule.finished and self.workflow.state in OPEN:
            self.amend(state=self._outcome(), ended=now())
        return keys

    def amend(self, **changes: Any) -> None:
        self.workflow = replace(self.workflow, **changes)

    def hear(self, key: str, run: ManagedRun) -> None:
        attempt = run.attempt
        if attempt.number <= self.tasks[key].retried:
            return
        child = {"model": attempt.model, "host": attempt.host, "session": attempt.started and attempt.session}
        self._set(key, state=run.state, waiting=attempt.waiting, attempts=attempt.number, **child)
        if run.state in FINAL:
            if attempt.failure == PARENT_STOPPED and self.workflow.state == "running":
                self.cancel(PARENT_STOPPED.text)
                self.amend(delivered="not_wanted")  # results would set it to work again
            self.reports[key] = attempt.report
            self.end(key, run.state, attempt.failure.text if attempt.failure else None)

    def hold(self, key: str) -> None:
        self._set(key, waiting="host")

    def end(self, key: str, state: TaskState, problem: str | None) -> None:
        self._set(key, state=state, waiting=None, ended=now(), problem=problem and problem[:1_000])
        self._skip(self.schedule.end(key, state), key)

    def cancel(self, reason: str) -> None:
        """Its open tasks stay so until their runs have ended."""
        self.amend(state="cancelling", reason=reason)
        for key in self.schedule.abandon():
            self._set(key, state="cancelled", problem=reason)

    def retry(self, keys: Collection[str], parent_stops: int = 0) -> None:
        """What was skipped waits again, unless something else upstream of it still stands in the way."""
        if self.workflow.state == "cancelling":
            raise Refusal("conflict", "The workflow is still being cancelled.")
        unsuccessful = [key for key, task in self.tasks.items() if task.state in UNSUCCESSFUL]
        for key in keys:
            if key not in self.tasks:
                raise Refusal("not_found", f"The workflow has no task {key[:100]!r}.")
            if self.tasks[key].state not in UNSUCCESSFUL:
                raise Refusal("conflict", f"The task {key} is {self.tasks[key].state}, so it cannot be tried again.")
        if not unsuccessful:
            raise Refusal("conflict", "No task of the workflow has failed.")
        again = set(keys or unsuccessful)
        for key, task in self.tasks.items():
            if key in again or task.state == "skipped":
                self._set(key, state="pending", retried=task.attempts, started=None, ended=None, problem=None)
        self.schedule = self._new_schedule()
        for key in unsuccessful:
            if key not in again:
                self._skip(self.schedule.rule_out(key), key)
        self.amend(parent=self.workflow.parent and replace(self.workflow.parent, stops=parent_stops))
        self.amend(state="running", retries=self.workflow.retries + 1, ended=None, reason=None, delivered=None)

    def _new_schedule(self) -> Schedule:
        needs = {key: task.needs for key, task in self.tasks.items()}
        return Schedule(needs, {key: task.state for key, task in self.tasks.items()}, self.workflow.parallel)

    def _skip(self, keys: Iterable[str], cause: str) -> None:
        for key in keys:
            self._set(key, state="skipped", problem=f"It is downstream of {cause}, which did not complete.")

    def _set(self, key: str, **changes: Any) -> None:
        before = self.tasks[key]
        if (after := replace(before, **changes)) != before:
            self.tasks[key] = self.unsaved[key] = after
            self._counts[before.state] -= 1
            self._counts[after.state] += 1

    def _outcome(self) -> WorkflowState:
        if self._counts["completed"] == len(self.tasks):
            return "completed"
        if self.workflow.state == "cancelling":
            return "cancelled"
        return "partial" if self._counts["completed"] or self._counts["partial"] else "failed"
