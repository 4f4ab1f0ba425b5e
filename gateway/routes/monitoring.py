"""Routes for logs, the audit log, metrics, readiness and checks."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module
from typing import Annotated, get_args

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from actors.fleet.messages import FLEET, ListHosts
from actors.guard.messages import GUARD, ReadGuard
from bus.messages import Ask, Refusal, Result
from bus.office import OFFICE, ListActors, ListDeadLetters
from gateway.gathering import gather_from
from gateway.monitoring.messages import (
    MONITOR,
    AuditFilter,
    AuditPage,
    CheckReadiness,
    Examine,
    Finding,
    LogFilter,
    LogPage,
    Part,
    ReadAudit,
    ReadEvidence,
    ReadLog,
    ReadTranscript,
)
from gateway.routing import json_response, route
from gateway.services import Services
from gateway.shapes import Body, HostName, OnHost

PROBE_SECONDS, EXAMINE_SECONDS = 3.0, 45.0
READINESS = f"{MONITOR}/readiness"


class LogQuery(LogFilter, frozen=True):
    host: HostName | None = None


class AuditQuery(AuditFilter, frozen=True):
    kept_by: HostName | None = None


class TranscriptQuery(Body, frozen=True):
    session: str
    after: Annotated[int, msgspec.Meta(ge=0, le=2**31)] = 0


class StatusWanted(Body, frozen=True):
    host: HostName | None = None


class Ready(msgspec.Struct, frozen=True):
    ready: bool


@route("GET", "/logs")
async def read_log(services: Services, query: LogQuery) -> LogPage:
    """Read a host's log: forwards from the id `after`, or else backwards from `before` or the end."""
    wanted = msgspec.convert(query, LogFilter, from_attributes=True)
    return await services.ask_host(query.host, f"{MONITOR}/logs", ReadLog(wanted))


@route("GET", "/audit")
async def read_audit(services: Services, query: AuditQuery) -> AuditPage:
    """Read who did what through this host, or through the host `kept_by`. It is paged as the log is."""
    wanted = msgspec.convert(query, AuditFilter, from_attributes=True)
    return await services.ask_host(query.kept_by, f"{MONITOR}/audit", ReadAudit(wanted))


@route("GET", "/ready", access="public")
async def readiness(services: Services, request: Request) -> Ready:
    """Answer 503 while the journal is stuck or parked, or the disk is nearly full. Only a login is told which."""
    obstacles = (await _probe(services, [services.node.name], READINESS, CheckReadiness())).get(services.node.name)
    if obstacles == []:
        return Ready(True)
    reasons = ["This host is not ready."]
    with suppress(Refusal):
        services.gatekeeper.identify(request)
        reasons += obstacles or ["Its check did not answer."]
    raise Refusal("unavailable", " ".join(reasons))


@route("GET", "/metrics")
async def read_metrics(services: Services) -> Response:
    """Get the fleet's figures in Prometheus's text format. They are also at /metrics."""
    await asyncio.to_thread(import_module, "gateway.monitoring.metrics")  # on the loop, this would hold up the relay
    from gateway.monitoring.metrics import CONTENT_TYPE, Survey, render

    hosts = {host.name: host for host in await services.ask_host(None, FLEET, ListHosts())}
    obstacles, actors, dead_letters, readings = await asyncio.gather(
        _probe(services, hosts, READINESS, CheckReadiness()),
        _probe(services, hosts, OFFICE, ListActors()),
        _probe(services, hosts, OFFICE, ListDeadLetters()),
        _probe(services, hosts, GUARD, ReadGuard()),
    )
    of_host = services.directory.of_host
    surveys = [
        Survey(host, of_host(name), obstacles.get(name), actors.get(name), dead_letters.get(name), readings.get(name))
        for name, host in hosts.items()
    ]
    return Response(await asyncio.to_thread(render, surveys), media_type=CONTENT_TYPE)


@route("GET", "/doctor")
async def examine_host(services: Services, query: OnHost) -> list[Finding]:
    """Check a host's settings, disk, limits, ports, git and agents. Each agent's program is asked for its version."""
    return await services.ask_host(query.host, f"{MONITOR}/doctor", Examine(), EXAMINE_SECONDS)


@route("POST", "/doctor/status")
async def ask_agents_status(services: Services, body: StatusWanted) -> list[Finding]:
    """Check a host, and also run those of the agents' own status commands that open no connection."""
    return await services.ask_host(body.host, f"{MONITOR}/doctor", Examine(status=True), EXAMINE_SECONDS)


@route("GET", "/evidence/transcript")
async def read_transcript(services: Services, query: TranscriptQuery) -> Response:
    """Get a session's next items for an incident bundle, as a JSON list that its host has redacted."""
    session = services.directory.resolve(query.session)
    return _json(
        await services.ask_host(session.host, f"{MONITOR}/transcript", ReadTranscript(session.id, query.after))
    )


@route("GET", "/evidence/{part}")
async def read_evidence(services: Services, part: str, query: OnHost) -> Response:
    """Get `actors`, `guard`, `doctor` or `config` for an incident bundle, as JSON that the host has redacted."""
    known: tuple[Part, ...] = get_args(Part)
    if part not in known:
        raise Refusal("not_found", f"There is no such part. Known: {', '.join(known)}.")
    return _json(await services.ask_host(query.host, f"{MONITOR}/{part}", ReadEvidence(part), EXAMINE_SECONDS))


def _json(content: bytes) -> Response:
    return json_response(msgspec.Raw(content))


async def _probe(services: Services, hosts: Iterable[str], actor: str, message: Ask[Result]) -> dict[str, Result]:
    answers, _ = await gather_from(services, hosts, actor, lambda _: message, PROBE_SECONDS)
    return answers
