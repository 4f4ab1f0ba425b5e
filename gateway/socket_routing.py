"""Turns a function into a WebSocket route, which needs a login and ends with it."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal

from starlette.websockets import WebSocket, WebSocketDisconnect, WebSocketState

from bus.messages import Refusal
from gateway.access import Caller
from gateway.routing import Function
from gateway.services import Services
from gateway.version import LOGGED_OUT, PREFIX

Access = Literal["person", "anyone_known"]
"""``anyone_known`` admits agents too, and leaves it to the function to confine them."""


@dataclass(frozen=True)
class SocketEndpoint:
    """A function's parameters are filled by name: ``services``, ``caller``, ``socket`` and the path's parts.

    It accepts the socket itself. Until then, a ``Refusal`` from it is an HTTP answer like any other.
    It is cancelled if the login is revoked.
    """

    path: str
    access: Access
    function: Callable[..., Awaitable[Any]]

    async def serve(self, services: Services, socket: WebSocket) -> None:
        caller = services.gatekeeper.identify(socket)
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


def socket_route(path: str, access: Access = "person") -> Callable[[Function], Function]:
    def register(function: Function) -> Function:
        SOCKET_ENDPOINTS.append(SocketEndpoint(PREFIX + path, access, function))
        return function

    return register
