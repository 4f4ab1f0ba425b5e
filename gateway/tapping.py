"""Serves one tap: reads it on every host, and sends the client what was copied."""

import asyncio
import secrets
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from starlette.websockets import WebSocket

from bus.codec import Envelope
from bus.messages import Refusal
from bus.office import OFFICE, EndTap, ReadTap
from bus.taps import LEASE_SECONDS, TAP, Tapped
from gateway.operations import known_hosts
from gateway.services import Services

READ_SECONDS = 0.1
RETRY_SECONDS = 2.0


class TapQuery(Struct, frozen=True):
    pattern: Annotated[str, Meta(min_length=1, max_length=200)] = "*"
    contents: bool = False


class TapFrame(Struct, frozen=True):
    """A host's first frame says that its tap is in place, or has the ``problem``. So does one when that changes."""

    host: str
    envelopes: list[Tapped]
    dropped: int
    problem: str | None


class Tapping:
    """Each read waits for the last to be sent, so a slow client makes hosts drop envelopes, and fills no memory."""

    def __init__(self, services: Services, socket: WebSocket, query: TapQuery) -> None:
        self._services = services
        self._node = services.node
        self._socket = socket
        self._read = ReadTap(query.pattern, query.contents)
        self._address = self._node.address(f"{TAP}/{secrets.token_hex(6)}")
        self._readers: dict[str, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        finder = asyncio.create_task(self._find_hosts())
        try:
            while (await self._socket.receive())["type"] != "websocket.disconnect":
                pass
        finally:
            finder.cancel()
            for host, reader in self._readers.items():
                reader.cancel()
                self._node.send(Envelope(f"{host}/{OFFICE}", self._address, EndTap()))
            await asyncio.gather(finder, *self._readers.values(), return_exceptions=True)

    async def _find_hosts(self) -> None:
        while True:
            for host in await known_hosts(self._services, self._address):
                if host not in self._readers:
                    self._readers[host] = asyncio.create_task(self._follow(host))
            await asyncio.sleep(RETRY_SECONDS)

    async def _follow(self, host: str) -> None:
        last: TapFrame | None = None
        while True:
            asked = self._node.ask(self._address, f"{host}/{OFFICE}", self._read, LEASE_SECONDS)
            try:
                batch = await asyncio.wrap_future(asked)
                frame = TapFrame(host, batch.envelopes, batch.dropped, None)
            except Refusal as refusal:
                frame = TapFrame(host, [], 0, refusal.reason)
            if frame.envelopes or last is None or bool(frame.problem) != bool(last.problem):
                await self._socket.send_text(msgspec.json.encode(frame).decode())
            last = frame
            await asyncio.sleep(RETRY_SECONDS if frame.problem else READ_SECONDS)
