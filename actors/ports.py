"""The ports actor: holds TCP connections to this host's loopback, for ``outrider forward``.

Nothing moves unless it is asked for, one piece at a time in each direction, so a stalled end stalls the other.
Pieces are numbered, and an ask that comes again gets the answer of the first.
"""

import asyncio
import socket
import struct
from collections.abc import Callable, Coroutine
from contextlib import ExitStack, suppress
from functools import partial
from typing import Annotated, Any

from msgspec import Meta

from bus.actor import LoopActor, handler
from bus.codec import Envelope
from bus.messages import Ask, Message, Refusal
from bus.supervisor import Cell

PORTS = "ports"
LOOPBACK = ("127.0.0.1", "::1")
MAX_CONNECTIONS = 128
MAX_PORT = 65_535
PIECE = 256 * 1024
CONNECT_SECONDS = 5.0
LEASE_SECONDS = 20.0
"""A connection that is not renewed for this long is reset: whoever wanted it has gone."""


class OpenPort(Ask[None], frozen=True):
    connection: str
    port: Annotated[int, Meta(ge=1, le=MAX_PORT)]


class ReadPort(Ask[bytes], frozen=True):
    """Answered when there are bytes, or with none at their end. Numbers count from 0."""

    connection: str
    number: int


class WritePort(Ask[None], frozen=True):
    """Answered when there is room for more. No ``data`` ends this direction."""

    connection: str
    number: int
    data: bytes


class RenewPort(Ask[None], frozen=True):
    connection: str


class ClosePort(Message, frozen=True):
    """Unless both directions are ``complete``, the server sees a reset, and cannot take a part for the whole."""

    connection: str
    complete: bool


class _Steps:
    """Runs numbered steps in order, each once."""

    def __init__(self) -> None:
        self._number = -1
        self._task: asyncio.Task[Any] | None = None

    def run(self, number: int, step: Callable[[], Coroutine[Any, Any, Any]]) -> asyncio.Task[Any]:
        if number == self._number + 1 and (self._task is None or self._task.done()):
            self._number, self._task = number, asyncio.create_task(step())
        if number != self._number or self._task is None:
            raise Refusal("conflict", f"Piece {number} of a forwarded connection is out of order.")
        return self._task

    def cancel(self) -> None:
        if self._task:
            self._task.cancel()


class _Connection:
    def __init__(self) -> None:
        self.opening, self.reading, self.writing = _Steps(), _Steps(), _Steps()
        self.lease: asyncio.TimerHandle | None = None
        self.socket: socket.socket | None = None

    async def open(self, host: str, port: int) -> None:
        for address in LOOPBACK:  # dev servers take either
            try:
                self.socket = await _connect(address, port)
                return
            except TimeoutError:
                raise Refusal("timeout", f"The server on port {port} of {host} takes no connection.") from None
            except OSError:
                continue
        raise Refusal("not_listening", f"Nothing listens on port {port} of {host}, at {' or '.join(LOOPBACK)}.")

    async def read(self) -> bytes:
        return await asyncio.get_running_loop().sock_recv(self._opened(), PIECE)

    async def write(self, data: bytes) -> None:
        if data:
            await asyncio.get_running_loop().sock_sendall(self._opened(), data)
        else:
            self._opened().shutdown(socket.SHUT_WR)

    def close(self, *, complete: bool) -> None:
        for waiting in (self.opening, self.reading, self.writing, self.lease):
            if waiting:
                waiting.cancel()
        if self.socket:
            with self.socket, suppress(OSError):  # macOS takes no option once the server has reset it
                self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", not complete, 0))

    def _opened(self) -> socket.socket:
        if self.socket is None:
            raise Refusal("conflict", "The forwarded connection is not open.")
        return self.socket


async def _connect(address: str, port: int) -> socket.socket:
    with ExitStack() as on_failure:
        end = on_failure.enter_context(socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET))
        end.setblocking(False)
        end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        async with asyncio.timeout(CONNECT_SECONDS):
            await asyncio.get_running_loop().sock_connect(end, (address, port))
        on_failure.pop_all()
        return end


class PortsActor(LoopActor):
    def __init__(self, cell: Cell) -> None:
        super().__init__(cell)
        self._connections: dict[str, _Connection] = {}

    def stopped(self) -> None:
        for name in list(self._connections):
            self._close(name)

    @handler
    def open_port(self, message: OpenPort) -> None:
        if message.connection not in self._connections:
            if len(self._connections) >= MAX_CONNECTIONS:
                raise Refusal("too_many", f"{self.node.name} already forwards {MAX_CONNECTIONS} connections.")
            self._connections[message.connection] = _Connection()
        connection = self._renewed(message.connection)
        self._answer_after(connection.opening.run(0, partial(connection.open, self.node.name, message.port)))

    @handler
    def read_port(self, message: ReadPort) -> None:
        connection = self._existing(message.connection)
        self._answer_after(connection.reading.run(message.number, connection.read))

    @handler
    def write_port(self, message: WritePort) -> None:
        connection = self._existing(message.connection)
        self._answer_after(connection.writing.run(message.number, partial(connection.write, message.data)))

    @handler
    def renew_port(self, message: RenewPort) -> None:
        self._renewed(message.connection)

    @handler
    def close_port(self, message: ClosePort) -> None:
        self._close(message.connection, complete=message.complete)

    def _existing(self, name: str) -> _Connection:
        if name not in self._connections:
            raise Refusal("not_found", f"{self.node.name} no longer has this connection.")
        return self._connections[name]

    def _renewed(self, name: str) -> _Connection:
        connection = self._existing(name)
        if connection.lease:
            connection.lease.cancel()
        connection.lease = self.node.loop.call_later(LEASE_SECONDS, self._close, name)
        return connection

    def _close(self, name: str, *, complete: bool = False) -> None:
        if connection := self._connections.pop(name, None):
            connection.close(complete=complete)

    def _answer_after(self, step: asyncio.Task[Any]) -> None:
        step.add_done_callback(partial(self._answer, self.defer()))

    def _answer(self, ask: Envelope, step: asyncio.Task[Any]) -> None:
        try:
            self.node.reply(ask, step.result())
        except Refusal as refusal:
            self.node.refuse(ask, refusal)
        except asyncio.CancelledError:
            self.node.refuse(ask, Refusal("closed", "The forwarded connection was closed."))
        except OSError as error:
            self.node.refuse(ask, Refusal("closed", f"The connection broke on {self.node.name}: {error.strerror}."))
