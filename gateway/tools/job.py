"""The tool ``job``: a session's own background commands."""

from datetime import UTC, datetime
from typing import Annotated, Literal

from msgspec import Meta, Struct

from actors.clock import now
from actors.jobs.messages import JOBS, AddJob, ChangeJob, CheckJob, ListJobs, ReadJobLog
from actors.jobs.shapes import DEFAULT_TIMEOUT, Job, JobPlan, Schedule, Short, Text, Timeout
from bus.messages import Refusal
from gateway.tools.approval import approve
from gateway.tools.registry import Call, tool

OUTPUT_BYTES = 16_000


class JobArguments(Struct, forbid_unknown_fields=True):
    action: Literal["start", "list", "read", "stop"] = "start"
    command: Text | None = None
    name: Short | None = None
    timeout: Timeout = DEFAULT_TIMEOUT
    delay: Annotated[int, Meta(ge=0, le=365 * 86_400)] = 0
    cron: Short | None = None
    zone: Short = "UTC"
    id: str | None = None


@tool("job", "run a background or scheduled command; you are told when it ends")
async def job(call: Call, arguments: JobArguments) -> object:
    """Run shell commands in your folder that outlast your turn. You are notified of each end, so do not poll.

    start {command, name?, timeout?, delay? | cron?, zone?}: now, after `delay` seconds, or by a five-field cron
    expression in an IANA zone, at most every 15 minutes. `timeout` is in seconds. The person may be asked first.
    list: your jobs. read {id}: one job, with the end of its latest output. stop {id}: end its run and its schedule.
    Closing the session stops your jobs.
    """
    ask = call.services.ask_host
    own = {each.id: each for each in await ask(None, JOBS, ListJobs()) if each.owner == call.session.id}
    if arguments.action == "start":
        key = call.id_for(arguments, 8)
        return _brief(own.get(key) or await _start(call, key, arguments))
    if arguments.action == "list":
        return [_brief(each) for each in own.values()]
    if (found := own.get(arguments.id or "")) is None:
        raise Refusal("not_found", "You have no job with that `id`. The action `list` gives yours.")
    if arguments.action == "stop":
        return _brief(await ask(None, JOBS, ChangeJob(found.id, "cancel")))
    log = await ask(None, JOBS, ReadJobLog(found.id, tail=OUTPUT_BYTES)) if found.runs else None
    return _brief(found) | {"output": log.text if log else ""}


async def _start(call: Call, key: str, arguments: JobArguments) -> Job:
    ask, session = call.services.ask_host, call.session

    def plan() -> JobPlan:
        """A delay counts from when this is called, since the person may take a while."""
        at = now() + arguments.delay * 1000 if arguments.delay else None
        schedule = Schedule(arguments.cron, arguments.zone, at=at)
        return JobPlan(
            arguments.command, None, arguments.name, session.cwd, schedule=schedule, timeout=arguments.timeout
        )

    await ask(None, JOBS, CheckJob(key, plan(), session.id))
    when = f"in {arguments.delay:,} s" if arguments.delay else "now"
    when = f"at every `{arguments.cron}` ({arguments.zone})" if arguments.cron else when
    title = f"Run a job outside the agent's sandbox, {when}, for up to {arguments.timeout:,} s"
    await approve(call, "job", title, arguments.command or "")
    return await ask(None, JOBS, AddJob(key, plan(), session.id))


def _brief(job: Job) -> dict[str, object]:
    brief: dict[str, object] = {"id": job.id, "name": job.name, "state": job.state}
    if job.next_at:
        brief["next"] = datetime.fromtimestamp(job.next_at // 1000, UTC).isoformat()
    if job.runs and (run := job.runs[0]).outcome:
        brief |= {"outcome": run.outcome, "exit_status": run.exit_status, "reason": run.reason}
    return brief
