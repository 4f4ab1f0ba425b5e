"""Routes for the runaway guard."""

from actors.guard.messages import GUARD, ReadGuard, ReadUsageHistory
from actors.guard.shapes import Readings, UsagePoint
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
