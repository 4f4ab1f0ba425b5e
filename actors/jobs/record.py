"""A job's record, and how each event changes it. Nothing here reads a clock or a file."""

from hashlib import sha256
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from actors.jobs import schedule
from actors.jobs.shapes import Job, JobPlan, JobRun, JobState, ParkedJob, Verdict

MOST_FAILURES = 6
KEPT_RUNS = 20
LATE = schedule.MINUTE
"""A run that starts this long after its due time is a catch-up."""


def least_gap(plan: JobPlan, owner: str | None) -> int:
    """Each end of a session's own job gives its agent a turn, just as a prompt does."""
    return schedule.AGENT_GAP if owner or plan.prompt is not None else 0


class Record(Struct, frozen=True):
    id: str
    name: str
    plan: JobPlan
    owner: str | None
    created: int
    next_at: int | None
    runs: tuple[JobRun, ...] = ()
    paused: bool = False
    parked: ParkedJob | None = None
    failures: int = 0
    stopping: Verdict | None = None  # why the run under way is being ended
    removing: bool = False
    told: int = 0  # the number of the last run whose end the owner knows of
    request: int = 0  # the last ask that changed it

    @property
    def running(self) -> JobRun | None:
        return self.runs[0] if self.runs and self.runs[0].outcome is None else None

    @property
    def state(self) -> JobState:
        if self.running:
            return "running"
        if self.parked:
            return "parked"
        return "done" if self.next_at is None else "paused" if self.paused else "waiting"

    @property
    def alarm(self) -> int | None:
        """When it next needs attention. No due time does while it runs, so runs never overlap."""
        if run := self.running:
            return None if self.stopping else run.started + self.plan.timeout * 1000
        return self.next_at if self.state == "waiting" else None

    def shown(self, host: str, runs: int = KEPT_RUNS) -> Job:
        next_at = None if self.paused or self.parked else self.next_at
        return Job(
            self.id,
            host,
            self.name,
            self.plan,
            self.owner,
            self.created,
            self.state,
            next_at,
            self.failures,
            self.runs[:runs],
        )

    def id_for(self, due: int, cause: str) -> str:
        """Of a run's prompt and new session, so that sending them again after a crash does nothing twice."""
        return sha256(f"{self.id} {due} {cause}".encode()).hexdigest()[:12]

    def due_after(self, moment: int) -> int | None:
        return next(schedule.due_times(self.plan.schedule, self.id, moment, 0), None)

    def begun_when_due(self, moment: int) -> "Record":
        """However many due times were missed, one run stands for them all."""
        assert self.next_at is not None
        late = moment - self.next_at > LATE
        begun = self.begun("catch_up" if late else "due", self.next_at, moment)
        earliest = (moment if late else self.next_at) + least_gap(self.plan, self.owner)
        return replace(begun, next_at=self.due_after(max(moment, earliest - 1)))

    def begun(self, cause: Literal["due", "catch_up", "person"], due: int, moment: int) -> "Record":
        session = self.id_for(due, cause) if self.plan.harness else self.plan.session
        run = JobRun(self.runs[0].number + 1 if self.runs else 1, cause, due, moment, session)
        return replace(self, runs=(run, *self.runs)[:KEPT_RUNS])

    def ended(self, run: JobRun) -> "Record":
        assert run.ended is not None
        overran = self.next_at is not None and self.next_at <= run.ended and not (self.paused or self.parked)
        failures = {"succeeded": 0, "stopped": self.failures}.get(run.outcome or "", self.failures + 1)
        parked = self.parked
        if failures > self.failures and failures >= MOST_FAILURES:
            parked = parked or ParkedJob(self.id, self.name, run.ended, f"{failures} failures in a row. {run.reason}")
        return replace(
            self,
            runs=(replace(run, overran=overran), *self.runs[1:]),
            next_at=self.due_after(run.ended) if overran else self.next_at,
            failures=failures,
            parked=parked,
            stopping=None,
        )

    def resumed(self, moment: int) -> "Record":
        """A schedule goes on from now. A single time that passed meanwhile is still due."""
        if self.state == "waiting":
            return self
        next_at = self.next_at
        if self.plan.schedule.cron and (next_at is None or next_at <= moment):
            next_at = self.due_after(moment)
        return replace(self, paused=False, parked=None, failures=0, next_at=next_at)

    def stopped(self, verdict: Verdict) -> "Record":
        return replace(self, stopping=self.stopping or verdict) if self.running else self

    def cancelled(self, reason: str) -> "Record":
        return replace(self.stopped(Verdict("stopped", reason)), next_at=None, parked=None)
