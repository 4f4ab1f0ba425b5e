"""The ASGI application: every request passes the same checks, and every failure has the same shape."""

import asyncio
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import Generic, TypeVar

from starlette.requests import HTTPConnection, Request
from starlette.responses import Response
from starlette.routing import compile_path
from starlette.types import Receive, Scope, Send

from bus.messages import Refusal
from gateway.page import log_in, page_file
from gateway.routes import modules
from gateway.routing import ENDPOINTS, Endpoint, problem_response
from gateway.services import Services
from gateway.socket_routing import SOCKET_ENDPOINTS, SocketEndpoint
from gateway.tools.channel import LOOPBACK
from gateway.version import PLUGIN_FILES, PREFIX

CONTENT_POLICY = (
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data: blob:",
    "font-src 'self'",
    "connect-src 'self'",
    "worker-src 'self'",
    "frame-src 'self'",
    "manifest-src 'self'",
    "base-uri 'self'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types default dompurify",  # the page's trustedTypes.ts, and its sanitizer's own
)
SAFETY_HEADERS = {
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
}

Route = TypeVar("Route", Endpoint, SocketEndpoint)
_compiled = cache(compile_path)  # when first needed, since all of them would delay the start by 30 ms


class _Routes(Generic[Route]):
    def __init__(self, registered: list[Route]) -> None:
        self._registered: list[Route] = registered
        self._known: list[tuple[str, str, Route]] = []
        self._imported = 0

    def _all(self) -> Iterator[tuple[str, str, Route]]:
        """Each route, after the fixed start and end of its path. Modules are imported only as far as it is read."""
        yield from self._known
        for module in modules()[self._imported :]:
            import_module(module)
            self._imported += 1
            new = self._registered[len(self._known) :]
            found = [(route.path.partition("{")[0], route.path.rpartition("}")[2], route) for route in new]
            self._known += found
            yield from found

    def matching(self, scope: Scope) -> Iterator[Route]:
        """Yield each route for the path, with its parameters put into the scope."""
        path = scope["path"]
        for start, end, route in self._all() if path.startswith(PREFIX) else ():
            if not (path.endswith(end) and path.startswith(start)):
                continue
            pattern, _, convertors = _compiled(route.path)
            if match := pattern.fullmatch(path):
                parts = match.groupdict().items()
                scope["path_params"] = {name: convertors[name].convert(part) for name, part in parts}
                yield route


class App:
    def __init__(self, services: Services, page: Path) -> None:
        self._services = services
        self._page = partial(page_file, page, services.gatekeeper.site)
        frames = services.gatekeeper.site.policy_sources(PLUGIN_FILES)  # also where a frame may take itself
        self._headers = SAFETY_HEADERS | {"content-security-policy": f"{'; '.join(CONTENT_POLICY)}, frame-src {frames}"}
        self._routes = _Routes(ENDPOINTS)
        self._socket_routes = _Routes(SOCKET_ENDPOINTS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["server"] == (LOOPBACK, self._services.channel.port):
            return await (await self._respond_to_agent(scope, receive))(scope, receive, send)
        try:
            self._services.gatekeeper.check_source(HTTPConnection(scope))
            self._services.gatekeeper.site.strip_prefix(HTTPConnection(scope))
            if scope["type"] == "websocket":
                if endpoint := next(self._socket_routes.matching(scope), None):
                    return await endpoint.serve(self._services, scope, receive, send)
                raise Refusal("not_found", f"There is no WebSocket here. The main one is at {PREFIX}/ws.")
            response = await self._respond(Request(scope, receive))
        except Exception as error:
            response = problem_response(error)
        except asyncio.CancelledError:  # uvicorn would answer in plain text
            if scope["type"] == "websocket":
                raise
            response = problem_response(Refusal("outcome_unknown", "The host shut down before it had the answer."))
        for name, value in self._headers.items():
            response.headers.setdefault(name, value)
        return await response(scope, receive, send)

    async def _respond_to_agent(self, scope: Scope, receive: Receive) -> Response:
        """The tool channel's port has nothing of the API."""
        from gateway.tools.mcp import serve

        try:
            if scope["type"] != "http":
                raise Refusal("not_found", "There is no WebSocket here.")
            return await serve(self._services, Request(scope, receive))
        except Exception as error:
            return problem_response(error)

    async def _respond(self, request: Request) -> Response:
        if request.scope["path"] == "/metrics":  # where Prometheus looks by default
            request.scope["path"] = f"{PREFIX}/metrics"
        path, allowed = request.scope["path"], []
        for endpoint in self._routes.matching(request.scope):
            if endpoint.method == request.method:
                return await endpoint.serve(self._services, request)
            allowed.append(endpoint.method)
        if f"{path}/".startswith("/api/"):
            self._services.gatekeeper.identify(request)
            if not allowed:
                raise Refusal("not_found", f"There is no such route. {PREFIX}/openapi.json lists them.")
        elif request.method == "GET" and path == "/login":
            return log_in(self._services, request)
        elif request.method in ("GET", "HEAD"):
            return self._page(request)
        raise Refusal("wrong_method", f"This path takes {' or '.join(allowed) or 'GET'}.")
