"""MCP over loopback HTTP. It keeps no session of its own, so a restart of the host is nothing to a client."""

import asyncio
from collections.abc import AsyncIterator
from typing import Any

import msgspec
from msgspec import Struct, field
from starlette.requests import Request
from starlette.responses import Response, StreamingResponse

from actors.session.messages import Describe, session_address
from bus.messages import Refusal
from bus.trace import begin_trace
from gateway.routing import json_response, read_body
from gateway.services import Services
from gateway.tools.calling import begin
from gateway.tools.channel import Flight
from gateway.tools.help import catalogue
from gateway.tools.registry import Call
from gateway.version import VERSION
from wrappers.channel import LONGEST_CALL_SECONDS, PATH, SERVER, TOOL

Json = dict[str, Any]

VERSIONS = ("2025-11-25", "2025-06-18", "2025-03-26")
CALL_IDS = ("claudecode/toolUseId", "callId")
"""The fields of ``_meta`` in which clients name a call."""
MAX_REQUEST, MAX_RESULT = 1 << 20, 200_000
BEAT_SECONDS = 15
WAIT, RETURN_SECONDS = "wait", 120
STOP_SECONDS = 2
PARSE_ERROR, BAD_REQUEST, NO_METHOD, BAD_PARAMS = -32700, -32600, -32601, -32602


class Message(Struct):
    method: str
    id: int | str | None = None
    params: Json = {}


class Wanted(Struct, forbid_unknown_fields=True):
    tool: str
    arguments: Json = {}


class CallParams(Struct):
    name: str
    arguments: Json = {}
    meta: Json = field(default_factory=dict, name="_meta")


class Query(Struct):
    patience: float = LONGEST_CALL_SECONDS
    """Seconds after which a client whose timeout cannot be raised is told to come back."""
    read_only: bool = False
    """For a client whose plan mode hides any other tool. Ours ask the person before they start work."""


def definition() -> Json:
    """All that a session's context holds of our tools."""
    properties = {"tool": {"type": "string"}, "arguments": {"type": "object", "additionalProperties": True}}
    return {
        "name": TOOL,
        "description": f"Call a tool of Outrider, which runs this session.\n{catalogue()}",
        "inputSchema": {"type": "object", "properties": properties, "required": ["tool"]},
    }


async def serve(services: Services, request: Request) -> Response:
    begin_trace()
    if "origin" in request.headers:
        raise Refusal("forbidden", "Pages may not use the tool channel.")
    if request.scope["path"] != PATH:
        raise Refusal("not_found", f"This port serves only {PATH}.")
    session = services.channel.session_of(request.headers.get("authorization", "").removeprefix("Bearer "))
    if request.method != "POST":
        raise Refusal("wrong_method", "This path takes POST.")
    try:
        message = msgspec.json.decode(await read_body(request, MAX_REQUEST), type=Message)
        query = msgspec.convert(dict(request.query_params), Query, strict=False)
    except (ValueError, RecursionError) as error:
        code = BAD_REQUEST if isinstance(error, msgspec.ValidationError) else PARSE_ERROR
        return json_response(_error(None, code, str(error)[:300]), 400)
    if message.method != "initialize" and request.headers.get("mcp-protocol-version", VERSIONS[0]) not in VERSIONS:
        return json_response(_error(message.id, BAD_REQUEST, f"This server speaks MCP {', '.join(VERSIONS)}."), 400)
    if message.id is None:
        _notice(services, session, message)
        return Response(status_code=202)
    if message.method != "tools/call":
        return json_response(_answer(message, query))
    try:
        params = msgspec.convert(message.params, CallParams)
    except ValueError as error:
        return json_response(_error(message.id, BAD_PARAMS, str(error)[:300]))
    return StreamingResponse(_reply(services, session, message.id, params, query), media_type="application/json")


def _notice(services: Services, session: str, message: Message) -> None:
    if message.method == "notifications/cancelled" and (name := message.params.get("requestId")) is not None:
        for flight in services.channel.traffic(session).flights:
            if flight.name == name:
                flight.end(cancelled=True)


def _answer(message: Message, query: Query) -> Json:
    match message.method:
        case "initialize":
            asked = message.params.get("protocolVersion")
            greeting = {"capabilities": {"tools": {}}, "serverInfo": {"name": SERVER, "version": VERSION}}
            return _result(message.id, {"protocolVersion": asked if asked in VERSIONS else VERSIONS[0], **greeting})
        case "tools/list":
            hints = {"annotations": {"readOnlyHint": True}} if query.read_only else {}
            return _result(message.id, {"tools": [definition() | hints]})
        case "ping":
            return _result(message.id, {})
    return _error(message.id, NO_METHOD, "Method not found")


async def _reply(
    services: Services, session: str, id: int | str, params: CallParams, query: Query
) -> AsyncIterator[bytes]:
    """White space keeps idle timeouts away. An event stream would too, but clients wait on in vain when one is cut."""
    loop, flight = asyncio.get_running_loop(), None
    deadline = loop.time() + query.patience
    try:
        flight = await _flight(services, session, id, params)
        while not flight.work.done() and (left := deadline - loop.time()) > 0:
            yield b" "
            await asyncio.wait([flight.work], timeout=min(BEAT_SECONDS, left))
        if flight.call.cancelled:
            await asyncio.sleep(STOP_SECONDS)  # the agent must hear of Stop first, or it would carry on
        result = _content(flight.outcome() if flight.work.done() else _put_off(flight), failed=False)
    except Refusal as refusal:
        result = _content(refusal.reason, failed=True)
    finally:
        if flight and not flight.expiry:
            flight.land()
    yield msgspec.json.encode(_result(id, result))


async def _flight(services: Services, session: str, id: int | str, params: CallParams) -> Flight:
    try:
        wanted = msgspec.convert(params.arguments, Wanted)
    except ValueError as error:
        raise Refusal("bad_request", f'{str(error)[:300]}. Give {{"tool": NAME, "arguments": {{...}}}}.') from None
    if params.name != TOOL:
        raise Refusal("unknown_tool", f"This server has one tool, {TOOL}, which calls the others.")
    if wanted.tool == WAIT:
        return _taken_up(services, session, id, wanted.arguments.get("ticket"))
    summary = await services.ask(session_address(services.node.name, session), Describe())
    call_id = next((str(params.meta[key])[:200] for key in CALL_IDS if key in params.meta), None)
    return begin(Call(services, summary, call_id), wanted.tool, wanted.arguments, id)


def _put_off(flight: Flight) -> str:
    flight.expiry = asyncio.get_running_loop().call_later(RETURN_SECONDS, flight.land)
    again = f'{{"tool": "{WAIT}", "arguments": {{"ticket": "{flight.ticket}"}}}}'
    return f"This is still under way. To go on waiting for its result, call {again} now."


def _taken_up(services: Services, session: str, id: int | str, ticket: object) -> Flight:
    for flight in services.channel.traffic(session).flights:
        if flight.ticket == ticket and flight.expiry:
            flight.expiry.cancel()
            flight.expiry, flight.name = None, id
            return flight
    raise Refusal("not_found", "No call waits under this ticket. It was cut, and may have taken effect.")


def _content(value: object, *, failed: bool) -> Json:
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    if len(text) > MAX_RESULT:
        text = f"{text[:MAX_RESULT]}\n[{len(text) - MAX_RESULT} more characters were left out]"
    return {"content": [{"type": "text", "text": text}], "isError": failed}


def _result(id: int | str | None, result: Json) -> Json:
    return {"jsonrpc": "2.0", "id": id, "result": result}


def _error(id: int | str | None, code: int, message: str) -> Json:
    return {"jsonrpc": "2.0", "id": id, "error": {"code": code, "message": message}}
