"""Routes for agents' tools: calling one from a script, and reading what they share with the person."""

import asyncio
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from actors.files.messages import files_address
from actors.runs.messages import RUNS, ReadRun
from actors.session.board import SharedTask, UseBoard
from actors.session.messages import session_address
from actors.session.sharing import LocatePublished
from actors.session.summary import Session
from bus.address import Address
from bus.messages import Refusal
from gateway.relay import grant
from gateway.routing import never, route
from gateway.services import Services
from gateway.transfers import IMAGE_TYPES, download

SANDBOX = (
    "sandbox allow-scripts; default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; "
    "img-src data: blob:; media-src data: blob:; font-src data:; form-action 'none'; frame-ancestors 'none'"
)
"""Without ``allow-same-origin`` the origin is opaque, so a page has neither our cookie nor our storage."""
SHOWN_TYPES = {
    **IMAGE_TYPES,
    **dict.fromkeys([".html", ".htm"], "text/html; charset=utf-8"),
    **dict.fromkeys([".txt", ".md", ".log", ".csv", ".json", ".diff"], "text/plain; charset=utf-8"),
}


class ToolCall(Struct, forbid_unknown_fields=True):
    tool: str
    arguments: dict[str, Any] = {}


class ToolResult(Struct):
    result: Any


@route("POST", "/sessions/{session}/tools", access="own_agent", audited=never)
async def call_tool(services: Services, request: Request, session: Session, body: ToolCall) -> ToolResult:
    """Call one of Outrider's tools as this session, on the session's own host. The tool `help` lists them."""
    from gateway.tools.calling import begin
    from gateway.tools.registry import Call

    if session.host != services.node.name:
        raise Refusal("wrong_host", f"A session's tools are called on its own host, which is {session.host}.")
    if services.channel.port is None:
        raise Refusal("unsupported", "The tool channel is off on this host: config.toml has `tools = false`.")
    flight = begin(Call(services, session), body.tool, body.arguments)
    gone = asyncio.ensure_future(request.receive())  # the body is read, so only the connection's end can come
    try:
        await asyncio.wait([flight.work, gone], return_when=asyncio.FIRST_COMPLETED)
        return ToolResult(flight.outcome())
    finally:
        gone.cancel()
        flight.land()


@route("GET", "/sessions/{session}/board")
async def read_board(services: Services, session: Session) -> list[SharedTask]:
    """List the tasks that a session shares with its children."""
    return await services.ask_session(session, UseBoard(session.id))


@grant
async def _use_board(services: Services, origin: str, to: Address, message: UseBoard) -> bool:
    """A host may say anything of its own sessions, so the parent's host must confirm the child."""
    child = services.directory.get(message.by)
    if not (child and child.host == origin and (link := child.run)):
        return False
    run = await services.ask_host(link.owner, RUNS, ReadRun(link.id))
    is_its_child = any((attempt.host, attempt.session) == (origin, child.id) for attempt in run.attempts)
    return bool(is_its_child and run.parent and to == session_address(link.owner, run.parent))


@route("GET", "/sessions/{session}/published/{id}/{name}")
async def open_published(services: Services, session: Session, id: str, name: str) -> Response:
    """Get a file that the agent published. A browser shows it in an origin of its own, with no network."""
    place = await services.ask_session(session, LocatePublished(id, name))
    response = await download(services, files_address(session.host, session.id), place)
    if shown_as := SHOWN_TYPES.get(PurePosixPath(name).suffix.lower()):
        disposition = response.headers["content-disposition"].replace("attachment", "inline", 1)
        response.headers.update({"content-type": shown_as, "content-disposition": disposition})
    response.headers.update({"content-security-policy": SANDBOX, "referrer-policy": "no-referrer"})
    return response
