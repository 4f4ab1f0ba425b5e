"""Routes for the runaway guard."""

from actors.guard.messages import (
    GUARD,
    OverrideLimits,
    ReadGuard,
    ReadLimits,
    ReadUsageHistory,
    UnparkHelper,
    UnparkSession,
)
from actors.guard.settings import Limits
from actors.guard.shapes import HelperReading, Readings, SessionLimits, UsagePoint
from actors.session.summary import Session
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import OnHost


@route("GET", "/guard")
async def read_guard(services: Services, query: OnHost) -> Readings:
    """Give a host's latest sample: the machine, Outrider itself, each session with a process, and each helper."""
    return await services.ask_host(query.host, GUARD, ReadGuard())


@route("GET", "/guard/history")
async def read_host_history(services: Services, query: OnHost) -> list[UsagePoint]:
    """List the CPU and memory in use on a host's machine at its last 720 samples, the oldest first."""
    return await services.ask_host(query.host, GUARD, ReadUsageHistory())


@route("GET", "/sessions/{session}/guard/history")
async def read_session_history(services: Services, session: Session) -> list[UsagePoint]:
    """List the CPU and memory of a session's processes at their last 720 samples, the oldest first."""
    return await services.ask_host(session.host, GUARD, ReadUsageHistory(session.id))


@route("GET", "/sessions/{session}/guard")
async def read_limits(services: Services, session: Session) -> SessionLimits:
    """Give a session's limits."""
    return await services.ask_host(session.host, GUARD, ReadLimits(session.id))


@route("PUT", "/sessions/{session}/guard")
async def override_limits(services: Services, session: Session, body: Limits) -> SessionLimits:
    """Replace a session's overrides. They apply from the next sample."""
    return await services.ask_host(session.host, GUARD, OverrideLimits(session.id, body))


@route("POST", "/sessions/{session}/unpark")
async def unpark_session(services: Services, session: Session) -> Session:
    """Let a session that the guard has parked take prompts again."""
    return await services.update_session(session.host, session.id, UnparkSession())


@route("POST", "/helpers/{helper}/unpark")
async def unpark_helper(services: Services, helper: str, query: OnHost) -> HelperReading:
    """Start a parked helper daemon again, and forget its crashes."""
    reading = await services.ask_host(query.host, GUARD, UnparkHelper(helper))
    host = query.host or services.node.name
    services.parked[host] = tuple(each for each in services.parked.get(host, ()) if each.name != helper)
    return reading
