"""The route by which scripts in a session's process tree call its tools."""

from typing import Any

from msgspec import Struct
from starlette.requests import Request

from actors.session.summary import Session
from bus.messages import Refusal
from gateway.routing import never, route
from gateway.services import Services


class ToolCall(Struct, forbid_unknown_fields=True):
    tool: str
    arguments: dict[str, Any] = {}


class ToolResult(Struct):
    result: Any


@route("POST", "/sessions/{session}/tools", access="own_agent", audited=never)
async def call_tool(services: Services, request: Request, session: Session, body: ToolCall) -> ToolResult:
    """Call one of Outrider's tools as this session, on the session's own host. The tool `help` lists them."""
    from gateway.tools.calling import perform_while_connected
    from gateway.tools.registry import Call

    if session.host != services.node.name:
        raise Refusal("wrong_host", f"A session's tools are called on its own host, which is {session.host}.")
    return ToolResult(await perform_while_connected(request, Call(services, session), body.tool, body.arguments))
