"""Routes for jobs. ``{job}`` is an id, the start of one, or a name. Without `host`, every host is searched for it."""

import secrets
from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta, Struct
from msgspec.structs import replace

from actors.clock import now
from actors.jobs.messages import JOBS, AddJob, ChangeJob, ListJobs, ReadJob, ReadJobLog, RemoveJob
from actors.jobs.shapes import Job, JobLog, JobPlan, Schedule
from bus.messages import Refusal
from gateway.gathering import Silent, gather
from gateway.routing import never, route
from gateway.services import Services
from gateway.shapes import Body, HostName, OnHost
from wrappers.prompt import Identifier

PATIENCE = 5.0
PREVIEWED = 3

Count = Annotated[int, Meta(ge=0, le=2**53)]


class NewJob(Body, frozen=True):
    """Sending the same ``id`` again has no further effect. ``host`` is by default the session's, or this one."""

    plan: JobPlan
    id: Identifier | None = None
    host: HostName | None = None


class JobList(Struct, frozen=True):
    jobs: list[Job]
    silent: list[Silent]


class JobChange(Body, frozen=True):
    action: Literal["run", "pause", "resume", "stop"]


class JobLogQuery(OnHost, frozen=True):
    run: Count | None = None
    offset: Count = 0
    tail: Count | None = None


class SchedulePreview(Body, frozen=True):
    """``id`` is that of the job to be, on which its jitter depends. ``agent`` applies the floor of a prompt job."""

    schedule: Schedule
    id: Identifier
    agent: bool = False


@route("GET", "/jobs")
async def list_jobs(services: Services, query: OnHost) -> JobList:
    """List the jobs of every host, the newest first, and the hosts that did not answer."""
    answers, silent = await gather(services, query.host, JOBS, lambda _: ListJobs(), PATIENCE)
    jobs = [replace(job, host=host) for host, listed in answers.items() for job in listed]
    return JobList(sorted(jobs, key=lambda job: -job.created), silent)


@route("POST", "/jobs")
async def add_job(services: Services, body: NewJob) -> Job:
    """Add a job. Without a schedule it starts at once."""
    plan, host = body.plan, body.host
    if plan.session:
        session = await services.conversations.resolve(plan.session)
        if host not in (None, session.host):
            raise Refusal("bad_request", f"A job runs on its session's host, which is {session.host}.")
        plan, host = replace(plan, session=session.id), session.host
    return await services.ask_host(host, JOBS, AddJob(body.id or secrets.token_hex(4), plan))


@route("POST", "/schedules", audited=never)
async def preview_schedule(body: SchedulePreview) -> list[int]:
    """Check a cron expression, and give its next three due times. Nothing is added."""
    from actors.jobs import schedule

    gap = schedule.AGENT_GAP if body.agent else 0
    schedule.check(body.schedule, gap, now())
    return list(islice(schedule.due_times(body.schedule, body.id, now(), gap), PREVIEWED))


@route("GET", "/jobs/{job}")
async def describe_job(services: Services, job: str, query: OnHost) -> Job:
    """Describe a job, with its last runs."""
    found = await _find(services, job, query.host)
    return await services.ask_host(found.host, JOBS, ReadJob(found.id))


@route("GET", "/jobs/{job}/log")
async def read_job_log(services: Services, job: str, query: JobLogQuery) -> JobLog:
    """Read what is kept of the latest run's output, or of `run`'s: from the byte `offset`, and at most `tail` bytes."""
    found = await _find(services, job, query.host)
    return await services.ask_host(found.host, JOBS, ReadJobLog(found.id, query.run, query.offset, query.tail))


@route("POST", "/jobs/{job}")
async def change_job(services: Services, job: str, query: OnHost, body: JobChange) -> Job:
    """Run a job now, pause its schedule, resume or unpark it, or stop the run that is under way."""
    found = await _find(services, job, query.host)
    return await services.ask_host(found.host, JOBS, ChangeJob(found.id, body.action))


@route("DELETE", "/jobs/{job}")
async def remove_job(services: Services, job: str, query: OnHost) -> None:
    """Stop a job, and remove it with its history and logs."""
    found = await _find(services, job, query.host)
    await services.ask_host(found.host, JOBS, RemoveJob(found.id))


async def _find(services: Services, reference: str, host: str | None) -> Job:
    listed = await list_jobs(services, OnHost(host))
    matches = [job for job in listed.jobs if job.id == reference] or [
        job for job in listed.jobs if job.name == reference or job.id.startswith(reference)
    ]
    if len(matches) > 1:
        examples = ", ".join(f"{job.id} on {job.host}" for job in matches[:5])
        raise Refusal("ambiguous", f"{reference!r} fits {len(matches)} jobs, such as {examples}.")
    if not matches and listed.silent:
        raise Refusal("unreachable", f"No host that answered has a job {reference[:200]!r}. {listed.silent[0].reason}")
    if not matches:
        raise Refusal("not_found", f"There is no job {reference[:200]!r}.")
    return matches[0]
