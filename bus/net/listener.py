"""The hub's listening socket: who may connect, who sent a frame, and how to cut a connection."""

import asyncio
import socket
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

import zmq
from zmq.utils import z85
from zmq.utils.monitor import recv_monitor_message

from bus.net.keys import secured
from bus.sockets import Reader

ZAP_ENDPOINT = "inproc://zeromq.zap.01"
LISTEN_BACKLOG = 1024


class Sender(NamedTuple):
    """``key`` is what the handshake proved. ``route`` is only where answers go."""

    key: str
    route: bytes
    descriptor: int


class Listener:
    def __init__(
        self,
        context: zmq.Context[zmq.Socket[bytes]],
        address: str,
        secret_key: str,
        admits: Callable[[str], bool],
        take: Callable[[Sender, bytes], None],
        disconnected: Callable[[int], None],
    ) -> None:
        loop = asyncio.get_running_loop()
        self._admits, self._take_frame = admits, take
        self._router = secured(context, zmq.ROUTER, secret_key, address)
        self._router.curve_server = True
        self._router.zap_domain = b"outrider"
        self._router.router_mandatory = True
        self._router.backlog = LISTEN_BACKLOG
        self._zap = context.socket(zmq.REP)  # bound first: without it, CURVE admits any key
        self._zap.bind(ZAP_ENDPOINT)
        monitor = self._router.get_monitor_socket(zmq.EVENT_DISCONNECTED)
        self._readers = [
            Reader(loop, self._router, self._take),
            Reader(loop, self._zap, self._authenticate),
            Reader(loop, monitor, lambda: disconnected(recv_monitor_message(monitor)["value"])),
        ]
        try:
            self._router.bind(f"tcp://{address}")
        except zmq.ZMQError as error:
            self.close()
            raise OSError(error.errno, error.strerror) from None
        self.port = int(self._router.getsockopt_string(zmq.LAST_ENDPOINT).rpartition(":")[2])

    def send(self, to: Sender, data: bytes) -> bool:
        try:
            self._router.send(to.route, zmq.DONTWAIT | zmq.SNDMORE)
            self._router.send(data, zmq.DONTWAIT)
        except zmq.ZMQError:
            return False
        finally:
            self._readers[0].recheck()
        return True

    def cut(self, sender: Sender) -> None:
        """ZeroMQ has no call for this, so shut its socket down under it.

        The descriptor may have been closed and used again. The check confines that to other links, which redial.
        """
        with suppress(OSError), socket.socket(fileno=socket.dup(sender.descriptor)) as connection:
            if connection.family != socket.AF_UNIX and connection.getsockname()[1] == self.port:
                connection.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self._router.disable_monitor()
        for reader in self._readers:
            reader.close()

    def _authenticate(self) -> None:
        version, request, *_, key = self._zap.recv_multipart()
        user = z85.encode(key)
        verdict = [b"200", b"OK", user] if self._admits(user.decode()) else [b"400", b"Unknown key", b""]
        self._zap.send_multipart([version, request, *verdict, b""])

    def _take(self) -> None:
        route, body, *more = self._router.recv_multipart(zmq.DONTWAIT, copy=False)
        sender = Sender(str(body.get("User-Id")), route.bytes, int(body.get(zmq.SRCFD)))
        self._take_frame(sender, b"" if more else body.bytes)
