"""What the jobs actor is asked and told, and what it reports."""

from typing import ClassVar, Literal

from actors.jobs.shapes import Job, JobLog, JobPlan, ParkedJob
from actors.session.messages import GATEWAY
from bus.messages import Ask, Message, Secret
from wrappers.prompt import Identifier

JOBS, JOB_ALARM = "jobs", "job-alarm"

JobVerb = Literal["run", "pause", "resume", "stop", "cancel"]


class CheckJob(Ask[int | None], frozen=True):
    """Refused as ``AddJob`` would be. The result is the first due time."""

    id: Identifier
    plan: Secret[JobPlan]  # a command line may hold a password
    owner: str | None = None


class AddJob(Ask[Job], frozen=True):
    """Repeating it changes nothing."""

    id: Identifier
    plan: Secret[JobPlan]
    owner: str | None = None


class ListJobs(Ask[list[Job]], frozen=True):
    pass


class ReadJob(Ask[Job], frozen=True):
    job: str


class ReadJobLog(Ask[JobLog], frozen=True):
    """Of the latest run by default, and at most its last ``tail`` bytes."""

    job: str
    run: int | None = None
    offset: int = 0
    tail: int | None = None


class ChangeJob(Ask[Job], frozen=True):
    """To ``cancel`` is to stop the run and drop the due times. A stop is answered once the run has ended."""

    job: str
    verb: JobVerb


class RemoveJob(Ask[None], frozen=True):
    job: str


class StopRunaway(Message, frozen=True):
    """From the guard. ``folder`` is that of a run."""

    folder: str
    figures: str


class SessionClosed(Message, frozen=True):
    """Published under the jobs actor's address, so that a host without jobs need not start it."""

    session: str


class ReportParkedJobs(Message, frozen=True):
    """All the parked jobs of the sender's host, for the inbox."""

    from_hosts: ClassVar[str] = GATEWAY
    jobs: tuple[ParkedJob, ...]
