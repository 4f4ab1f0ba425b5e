"""Turns a typed function into a route. Its annotations give the validation and the OpenAPI document."""

import logging
import re
from collections.abc import Awaitable, Callable
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct
from starlette.convertors import IntegerConvertor, register_url_convertor
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from bus.messages import Refusal
from bus.trace import begin_trace
from gateway.access import Caller
from gateway.monitoring.audit import Deed
from gateway.services import Services
from gateway.shapes import Problem
from gateway.version import MAX_BODY, PREFIX

log = logging.getLogger(__name__)

STATUS_OF = {
    **dict.fromkeys(["bad_request", "bad_answer", "empty_prompt", "no_folder", "unknown_harness", "no_host"], 400),
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "wrong_method": 405,
    "too_large": 413,
    **dict.fromkeys(["internal", "crashed", "bad_reply"], 500),
    **dict.fromkeys(["busy", "unavailable", "unreachable"], 503),
    "disk_full": 507,
    "timeout": 504,
    "outcome_unknown": 504,
}
"""Any other refusal is 409: the request is well formed, but does not fit the state of things."""

PATH_DIGITS = 9
"""A longer number in a path names nothing."""

Access = Literal["public", "own_agent", "person"]
"""``own_agent`` admits, besides the person, the agent of the session that the path names."""

Audited = Callable[[Any], bool]
"""Says by its body, which is None if it was not read, whether a request other than GET goes into the audit log."""

Function = TypeVar("Function", bound=Callable[..., Awaitable[Any]])


class _PathInteger(IntegerConvertor):
    regex = f"[0-9]{{1,{PATH_DIGITS}}}"


register_url_convertor("int", _PathInteger())


class Endpoint(Struct, frozen=True):
    """A function's parameters are filled by name: ``services``, ``caller``, ``request``, ``body``, ``query``,
    ``session`` (found from the path) and the path's other parts."""

    method: str
    path: str
    access: Access
    function: Callable[..., Awaitable[Any]]
    audited: Audited

    @property
    def types(self) -> dict[str, Any]:
        return self.function.__annotations__

    @property
    def path_parameters(self) -> list[str]:
        return re.findall(r"\{(\w+)", self.path)

    async def serve(self, services: Services, request: Request) -> Response:
        begin_trace()
        deed, failure = Deed(self.function.__name__, request.path_params), None
        try:
            result = deed.result = await self._call(services, request, deed)
        except BaseException as error:
            failure = error
            raise
        finally:
            if self.method != "GET" and self.audited(deed.given.get("body")):
                services.audit.record(deed, failure)
        return result if isinstance(result, Response) else json_response(result)

    async def _call(self, services: Services, request: Request, deed: Deed) -> object:
        caller = deed.caller = Caller() if self.access == "public" else services.gatekeeper.identify(request)
        given = deed.given
        given |= {"services": services, "caller": caller, "request": request}
        if self.access != "public":
            await services.directory.filled.wait()
        if caller.agent and (self.access != "own_agent" or given["session"] != caller.agent):
            raise Refusal(
                "forbidden", "An agent may only read its own session, by its id. This is for the person to do."
            )
        if "session" in given:
            given["session"] = await services.conversations.resolve(given["session"])
        try:
            if "query" in self.types:
                given["query"] = msgspec.convert(dict(request.query_params), self.types["query"], strict=False)
            if "body" in self.types:
                given["body"] = msgspec.json.decode(await read_body(request) or b"{}", type=self.types["body"])
        except (ValueError, RecursionError) as error:
            raise Refusal("bad_request", f"The request is malformed: {str(error)[:300]}") from None
        return await self.function(**{name: given[name] for name in self.types if name != "return"})


ENDPOINTS: list[Endpoint] = []


def always(body: object) -> bool:
    return True


def never(body: object) -> bool:
    return False


def route(
    method: str, path: str, access: Access = "person", audited: Audited = always
) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        ENDPOINTS.append(Endpoint(method, PREFIX + path, access, function, audited))
        return function

    return register


def json_response(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, {"cache-control": "no-store"}, "application/json")


def problem_response(error: Exception) -> Response:
    if isinstance(error, ClientDisconnect):
        error = Refusal("bad_request", "The request was cut short.")
    if not isinstance(error, Refusal):
        log.error("a route failed", exc_info=error)
        error = Refusal("internal", f"The host failed to do this: {error}")
    return json_response(Problem(error.code, error.reason), STATUS_OF.get(error.code, 409))


async def read_body(request: Request, limit: int = MAX_BODY) -> bytearray:
    too_large = Refusal("too_large", f"The request is larger than the limit of {limit / 2**20:g} MiB.")
    if int(request.headers.get("content-length", 0)) > limit:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limit:
            raise too_large
    return body
