"""uvicorn, fitted to a host: several sockets, peer credentials, and no work while idle."""

import asyncio
import errno
import socket
import struct
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from ssl import SSLContext
from typing import Any

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol

from bus.address import Listen
from gateway.access import PEER_PID
from gateway.home import StartupError
from gateway.version import MAX_FRAME

DEFAULT_LISTEN = Listen("127.0.0.1", 7433)
MAX_SOCKET_PATH = 100
SHUTDOWN_SECONDS = 1


def listen_tcp(chosen: Listen | None) -> socket.socket:
    """With no choice made, another host may have the default port, and then any free one serves."""
    address = chosen or DEFAULT_LISTEN
    try:
        return socket.create_server(address, family=socket.AF_INET6 if ":" in address.host else socket.AF_INET)
    except OSError as error:
        if chosen is None and error.errno == errno.EADDRINUSE:
            return listen_tcp(Listen(address.host, 0))
        raise StartupError(f"Cannot listen on {address}: {error.strerror}.") from None


@contextmanager
def listen_locally(path: Path) -> Iterator[socket.socket]:
    """A socket's path must be short, so in a deep home ``path`` is a link to one in a private temporary folder."""
    path.unlink(missing_ok=True)
    with _short_name(path) as name, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(name))
        name.chmod(0o600)
        listener.listen()
        try:
            yield listener
        finally:
            path.unlink(missing_ok=True)


@contextmanager
def _short_name(path: Path) -> Iterator[Path]:
    if len(bytes(path)) <= MAX_SOCKET_PATH:
        yield path
        return
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="outrider-", dir="/tmp") as folder:
        path.symlink_to(Path(folder, path.name))
        yield Path(folder, path.name)


class Server(uvicorn.Server):
    def __init__(self, app: ASGIApp, stopping: asyncio.Event, tls: SSLContext | None) -> None:
        config = uvicorn.Config(
            app,
            interface="asgi3",
            http=_Protocol,
            ws=_socket_protocol,  # type: ignore[arg-type]
            ws_max_size=MAX_FRAME,
            ws_per_message_deflate=False,  # it would compress the same bytes once for each client
            lifespan="off",
            log_config=None,
            access_log=False,  # a login link's code is in its URL
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=SHUTDOWN_SECONDS,
        )
        super().__init__(config)
        self._stopping = stopping
        self._tls = tls

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn would use one TLS setting for all sockets, and only the first, the API's, may have it."""
        servers = []
        for place, listener in enumerate(sockets or ()):
            self.config.ssl = None if place else self._tls
            await super().startup([listener])
            servers += self.servers
        self.servers = servers

    def capture_signals(self) -> Any:
        return nullcontext()

    async def main_loop(self) -> None:
        """uvicorn's own wakes ten times a second."""
        await self._stopping.wait()


class _Protocol(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        peer = transport.get_extra_info("socket")
        if peer.family == socket.AF_UNIX:
            self.app_state = {PEER_PID: _pid_of(peer)}
        super().connection_made(transport)

    def shutdown(self) -> None:
        super().shutdown()
        if self.scheme == "https" and self.transport.is_closing():
            self.transport.abort()  # a browser leaves an idle connection's goodbye unanswered


def _socket_protocol(**options: Any) -> asyncio.Protocol:
    from gateway.socket_protocol import SocketProtocol

    return SocketProtocol(**options)


def _pid_of(peer: socket.socket) -> int:
    if sys.platform == "linux":
        credentials = peer.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, struct.calcsize("3i"))
        return int(struct.unpack("3i", credentials)[0])
    sol_local, local_peerpid = 0, 2
    return peer.getsockopt(sol_local, local_peerpid)
