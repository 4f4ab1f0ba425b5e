"""Turns a function into a WebSocket route, which needs a login and ends with it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, Literal

from msgspec import Struct
from starlette.types import Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from bus.messages import Refusal
from gateway.access import Caller
from gateway.monitoring.audit import Deed
from gateway.routing import Function
from gateway.services import Services
from gateway.version import LOGGED_OUT, PREFIX

Access = Literal["person", "anyone_known"]
"""``anyone_known`` admits agents too, and leaves it to the function to confine them."""


class _Socket(WebSocket):
    on_accept: Callable[[], None]

    async def accept(self, *arguments: Any, **options: Any) -> None:
        await super().accept(*arguments, **options)
        self.on_accept()


class SocketEndpoint(Struct, frozen=True):
    """A function's parameters are filled by name: ``services``, ``caller``, ``socket`` and the path's parts.

    It accepts the socket itself. Until then, a ``Refusal`` from it is an HTTP answer like any other.
    It is cancelled if the login is revoked. The audit log has its opening, and none of its frames.
    """

    path: str
    access: Access
    function: Callable[..., Awaitable[Any]]
    audited: bool

    async def serve(self, services: Services, scope: Scope, receive: Receive, send: Send) -> None:
        deed = Deed(self.function.__name__, scope["path_params"])

        def record(error: Exception | None = None) -> None:
            if self.audited:
                with suppress(KeyError, Refusal):
                    deed.given["session"] = services.directory.resolve(deed.path["session"])
                services.audit.record(deed, error, repeats=True)

        socket = _Socket(scope, receive, send)
        socket.on_accept = record
        try:
            await self._serve(services, socket, deed)
        except Refusal as refusal:
            record(refusal)
            raise

    async def _serve(self, services: Services, socket: WebSocket, deed: Deed) -> None:
        caller = deed.caller = services.gatekeeper.identify(socket)
        if caller.agent and self.access == "person":
            raise Refusal("forbidden", "An agent may only watch its own session. This is for the person to do.")
        serving = asyncio.create_task(self._call(services, caller, socket))
        services.sockets[serving] = caller
        try:
            await asyncio.wait([serving])
        finally:
            serving.cancel()
            del services.sockets[serving]
        with suppress(WebSocketDisconnect):
            if not serving.cancelled():
                serving.result()
            elif socket.application_state != WebSocketState.DISCONNECTED:
                await socket.close(LOGGED_OUT)

    async def _call(self, services: Services, caller: Caller, socket: WebSocket) -> None:
        await services.directory.filled.wait()
        given = {"services": services, "caller": caller, "socket": socket, **socket.path_params}
        await self.function(**{name: given[name] for name in self.function.__annotations__ if name != "return"})


SOCKET_ENDPOINTS: list[SocketEndpoint] = []


def socket_route(path: str, access: Access = "person", audited: bool = True) -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        SOCKET_ENDPOINTS.append(SocketEndpoint(PREFIX + path, access, function, audited))
        return function

    return register
