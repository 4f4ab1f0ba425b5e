"""Jobs, as they are stored and as the API shows them. Times are epoch milliseconds."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from bus.messages import Secret
from wrappers.prompt import Identifier

MAX_TEXT = 20_000
DEFAULT_TIMEOUT = 3_600

Text = Annotated[str, Meta(max_length=MAX_TEXT)]
Short = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f]+$(?!\n)", max_length=200)]
Timeout = Annotated[int, Meta(ge=1, le=30 * 86_400)]
JobState = Literal["waiting", "running", "paused", "parked", "done"]
JobOutcome = Literal["succeeded", "failed", "timed_out", "lost", "stopped"]


class Schedule(Struct, frozen=True, forbid_unknown_fields=True):
    """``cron`` has five fields, and is read in ``zone``. With neither it nor ``at``, a job runs once, now.

    Every due time of ``cron`` is put off by one amount of up to ``jitter`` seconds, which follows from the job's id.
    """

    cron: Short | None = None
    zone: Short = "UTC"
    jitter: Annotated[int, Meta(ge=0, le=86_400)] = 0
    at: Annotated[int, Meta(ge=0, le=2**42)] | None = None


class JobPlan(Struct, frozen=True, forbid_unknown_fields=True):
    """A shell ``command`` to run in ``cwd``, or a ``prompt``: for ``session``, or for a new session of ``harness``.

    ``timeout`` limits each run, in seconds.
    """

    command: Text | None = None
    prompt: Text | None = None
    name: Short | None = None
    cwd: Annotated[str, Meta(max_length=4_096)] | None = None
    session: Short | None = None
    harness: Short | None = None
    model: Short | None = None
    settings: dict[Short, Short] = {}
    schedule: Schedule = Schedule()
    timeout: Timeout = DEFAULT_TIMEOUT


class Verdict(Struct, frozen=True):
    outcome: JobOutcome
    reason: str = ""


class JobRun(Struct, frozen=True):
    """``outcome`` is null while it runs. ``output`` counts all the bytes that it wrote, kept or not.

    ``overran`` says that a due time passed while it ran, and was skipped.
    """

    number: int
    cause: Literal["due", "catch_up", "person"]
    due: int
    started: int
    session: str | None = None
    ended: int | None = None
    outcome: JobOutcome | None = None
    reason: str = ""
    exit_status: int | None = None
    output: int = 0
    overran: bool = False


class Job(Struct, frozen=True):
    """``owner`` is the session whose agent started it. ``runs`` has the latest first, and in a list only that one.

    ``failures`` counts those in a row.
    """

    id: Identifier
    host: str
    name: str
    plan: JobPlan
    owner: str | None
    created: int
    state: JobState
    next_at: int | None
    failures: int
    runs: tuple[JobRun, ...]


class ParkedJob(Struct, frozen=True):
    id: Identifier
    name: Secret[str]  # by default the start of its command
    since: int
    reason: str


class JobLog(Struct, frozen=True):
    """The bytes from ``start`` to ``end`` of a run's output. More may follow while its ``outcome`` is null."""

    run: JobRun
    text: str
    start: int
    end: int
