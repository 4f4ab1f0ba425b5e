"""The ASGI application: every request passes the same checks, and every failure has the same shape."""

from functools import partial
from pathlib import Path

from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import compile_path
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket

import gateway.routes  # noqa: F401
from bus.messages import Refusal
from gateway.page import log_in, page_file
from gateway.routing import ENDPOINTS, problem_response
from gateway.services import Services
from gateway.version import PREFIX
from gateway.websocket import serve_socket

SAFETY_HEADERS = {
    "content-security-policy": (
        "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'self'; frame-ancestors 'none'"
    ),
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}


class App:
    def __init__(self, services: Services, page: Path) -> None:
        self._services = services
        self._page = partial(page_file, page)
        self._routes = [(compile_path(endpoint.path), endpoint) for endpoint in ENDPOINTS]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            self._services.gatekeeper.check_source(HTTPConnection(scope))
            if scope["type"] == "websocket":
                if scope["path"] != f"{PREFIX}/ws":
                    raise Refusal("not_found", f"The WebSocket is at {PREFIX}/ws.")
                return await serve_socket(self._services, WebSocket(scope, receive, send))
            response = await self._respond(Request(scope, receive))
        except Exception as error:
            response = problem_response(error)
        response.headers.update(SAFETY_HEADERS)
        return await response(scope, receive, send)

    async def _respond(self, request: Request) -> Response:
        path, allowed = request.scope["path"], []
        for (pattern, _, convertors), endpoint in self._routes:
            if match := pattern.fullmatch(path):
                if endpoint.method == request.method:
                    parts = match.groupdict().items()
                    request.scope["path_params"] = {name: convertors[name].convert(part) for name, part in parts}
                    return await endpoint.serve(self._services, request)
                allowed.append(endpoint.method)
        if f"{path}/".startswith("/api/"):
            self._services.gatekeeper.identify(request)
            if not allowed:
                raise Refusal("not_found", f"There is no such route. {PREFIX}/openapi.json lists them.")
        elif request.method == "GET" and path == "/login":
            return log_in(self._services.gatekeeper, request)
        elif request.method in ("GET", "HEAD"):
            return self._page(request)
        raise Refusal("wrong_method", f"This path takes {' or '.join(allowed) or 'GET'}.")
