"""Routes for managed runs. ``{run}`` is an id, or the start of one."""

import secrets
from typing import Annotated

from msgspec import Meta, Struct, field

from actors.runs.messages import RUNS, CancelRun, ListRuns, ReadRun, RetryRun, StartRun
from actors.runs.shapes import ManagedRun, RunSpec
from actors.runs.states import check_retry
from bus.messages import Refusal
from gateway.gathering import Silent, gather
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body
from gateway.workflows import reopen_task
from wrappers.prompt import Identifier

PATIENCE = 5.0


class RunsQuery(Body, frozen=True):
    parent: str | None = None
    workflow: str | None = None
    loose: bool = False
    limit: Annotated[int, Meta(ge=1, le=1_000)] = 50


class RunQuery(Body, frozen=True):
    wait: Annotated[float, Meta(ge=0, le=3_600)] = 0


class NewRun(Body, frozen=True):
    """With a ``parent``, that session gets the card and the result. Repeating an ``id`` changes nothing."""

    spec: RunSpec
    id: Identifier = field(default_factory=lambda: secrets.token_hex(6))
    parent: str | None = None


class RunList(Struct, frozen=True):
    runs: list[ManagedRun]
    silent: list[Silent]


@route("GET", "/runs")
async def list_runs(services: Services, query: RunsQuery) -> RunList:
    """List the fleet's managed runs, the newest first. `loose` leaves out those of workflows."""
    parent = services.directory.resolve(query.parent) if query.parent else None
    wanted = ListRuns(
        parent=parent.id if parent else None, workflow=query.workflow, loose=query.loose, limit=query.limit
    )
    return await _gather(services, parent.host if parent else None, wanted)


@route("POST", "/runs")
async def start_run(services: Services, body: NewRun) -> ManagedRun:
    """Start a run, and answer once it is stored."""
    parent = services.directory.resolve(body.parent) if body.parent else None
    start = StartRun(id=body.id, spec=body.spec, parent=parent.id if parent else None)
    return await services.ask_host(parent.host if parent else None, RUNS, start)


@route("GET", "/runs/{run}")
async def describe_run(services: Services, run: str, query: RunQuery) -> ManagedRun:
    """Describe a run with all its attempts, after waiting up to `wait` seconds for it to end."""
    found = await find_run(services, run)
    if found.has_ended or not query.wait:
        return found
    return await services.ask_host(found.owner, RUNS, ReadRun(found.id, query.wait), query.wait + PATIENCE)


@route("POST", "/runs/{run}/cancel")
async def cancel_run(services: Services, run: str) -> ManagedRun:
    """Cancel a run and all that it has delegated. One that has ended stays as it is."""
    found = await find_run(services, run)
    return await services.ask_host(found.owner, RUNS, CancelRun(found.id, "The person cancelled it."))


@route("POST", "/runs/{run}/retry")
async def retry_run(services: Services, run: str) -> ManagedRun:
    """Make a new attempt at a run that has ended without completing."""
    found = await find_run(services, run)
    check_retry(found)
    await reopen_task(services, found)
    return await services.ask_host(found.owner, RUNS, RetryRun(found.id, found.attempt.number))


async def find_run(services: Services, reference: str) -> ManagedRun:
    """This host's own are found without waiting for the others."""
    wanted = ListRuns(prefix=reference, limit=5)
    found = RunList(await services.ask_host(None, RUNS, wanted), [])
    if not any(run.id == reference for run in found.runs):
        found = await _gather(services, None, wanted)
    matches = [run for run in found.runs if run.id == reference] or found.runs
    if len(matches) > 1:
        raise Refusal("ambiguous", f"{reference!r} fits several runs: {', '.join(run.id for run in matches)}.")
    if not matches:
        unasked = "".join(f" {each.reason}" for each in found.silent)
        raise Refusal("not_found", f"There is no run {reference[:100]!r}.{unasked}")
    return matches[0]


async def _gather(services: Services, host: str | None, wanted: ListRuns) -> RunList:
    answers, silent = await gather(services, host, RUNS, lambda _: wanted, PATIENCE)
    runs = sorted((run for some in answers.values() for run in some), key=lambda run: run.created, reverse=True)
    return RunList(runs[: wanted.limit], silent)
