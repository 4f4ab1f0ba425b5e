"""The WebSocket that leads to a port on a host's loopback."""

import asyncio
import itertools
import secrets
import time
from contextlib import suppress

from starlette.websockets import WebSocket, WebSocketDisconnect

from actors.fleet.messages import FLEET, FindHost
from actors.ports import LEASE_SECONDS, MAX_PORT, PORTS, ClosePort, OpenPort, ReadPort, RenewPort, WritePort
from bus.codec import Envelope
from bus.messages import Ask, Refusal, Result
from gateway.services import Services
from gateway.socket_routing import socket_route
from gateway.tunnel import BROKEN, Tunnel, TunnelError

RENEW_SECONDS = 3.0
RETRY_SECONDS = 0.25
WAIT_SECONDS = 1e6
"""The longest that an ask can wait. A connection may be quiet, or stalled, for as long as it likes."""
MAX_CLOSE_REASON = 123


@socket_route("/hosts/{host}/ports/{port:int}")
async def forward_port(services: Services, socket: WebSocket, host: str, port: int) -> None:
    if not 1 <= port <= MAX_PORT:
        raise Refusal("bad_request", f"A port is a number from 1 to {MAX_PORT}.")
    await services.ask_host(None, FLEET, FindHost(host))
    connection, complete = _RemoteConnection(services, host), False
    try:
        await connection.open(port)
        await socket.accept()
        complete = await _carry(connection, socket)
    finally:
        connection.close(complete=complete)


async def _carry(connection: "_RemoteConnection", socket: WebSocket) -> bool:
    """Return whether everything arrived, both ways."""

    async def send(frame: bytes | str) -> None:
        await (socket.send_text(frame) if isinstance(frame, str) else socket.send_bytes(frame))

    async def receive() -> bytes | str:
        message = await socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(message["code"])
        frame: bytes | str = message["text"] if message.get("bytes") is None else message["bytes"]
        return frame

    try:
        await Tunnel(connection, send, receive).run()
    except (Refusal, TunnelError) as error:
        await socket.close(BROKEN, str(error).encode()[:MAX_CLOSE_REASON].decode(errors="ignore"))
        return False
    with suppress(WebSocketDisconnect):
        await socket.close()
    return True


class _RemoteConnection:
    """A connection that a host's ports actor holds. It outlasts a link that is back within the lease."""

    def __init__(self, services: Services, host: str) -> None:
        self._services = services
        self._actor = f"{host}/{PORTS}"
        self._name = secrets.token_hex(8)
        self._reads, self._writes = itertools.count(), itertools.count()
        self._renewing: asyncio.Task[None] | None = None

    async def open(self, port: int) -> None:
        await self._services.ask(self._actor, OpenPort(self._name, port))
        self._renewing = asyncio.create_task(self._keep_renewing())

    async def read(self) -> bytes:
        return await self._insist(ReadPort(self._name, next(self._reads)))

    async def write(self, data: bytes) -> None:
        await self._insist(WritePort(self._name, next(self._writes), data))

    def close(self, *, complete: bool) -> None:
        if self._renewing:
            self._renewing.cancel()
        self._services.node.send(Envelope(self._actor, self._services.address, ClosePort(self._name, complete)))

    async def _keep_renewing(self) -> None:
        with suppress(Refusal):  # the next read or write meets the same trouble, and reports it
            while True:
                await asyncio.sleep(RENEW_SECONDS)
                await self._insist(RenewPort(self._name))

    async def _insist(self, message: Ask[Result]) -> Result:
        deadline = None
        while True:
            try:
                return await self._services.ask(self._actor, message, WAIT_SECONDS)
            except Refusal as refusal:
                if refusal.code == "outcome_unknown" or deadline is None:  # the link has been up since any earlier try
                    deadline = time.monotonic() + LEASE_SECONDS
                if refusal.code not in ("unreachable", "outcome_unknown") or time.monotonic() > deadline:
                    raise
            await asyncio.sleep(RETRY_SECONDS)
