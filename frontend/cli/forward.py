"""``outrider forward``."""

import asyncio
import json
import os
import socket
import struct
import sys
from contextlib import suppress

import click
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException

from frontend.cli.api import Api, Failure, with_api
from frontend.cli.hosts import host_path
from frontend.cli.output import json_option, plain, show
from gateway.tunnel import BROKEN, WINDOW, Tunnel, TunnelError
from gateway.version import LOGGED_OUT, MAX_FRAME

LOOPBACK = "127.0.0.1"
FATAL = ("unauthorized", "forbidden", "no_host")
"""Any other failure concerns one connection."""


@click.command()
@click.argument("host")
@click.argument("port", type=click.IntRange(1, 65_535))
@click.option("--local", type=click.IntRange(0, 65_535), metavar="PORT", help="Listen here instead. 0 takes any port.")
@json_option
@with_api
def forward(api: Api, host: str, port: int, local: int | None, as_json: bool) -> None:
    """Bring PORT on HOST's loopback to this machine's loopback, until Ctrl-C."""
    local = port if local is None else local
    found = next((each for each in api.get("/hosts") if each["name"] == host), None)
    if found is None:
        raise Failure(f"There is no host called {host!r}. `outrider hosts` lists them.")
    if found["local"] and not api.url and local == port:
        raise Failure(f"{host} is this machine, so port {port} would lead to itself. Choose another with --local.")
    with _listen(local) as listener:
        address = f"{LOOPBACK}:{listener.getsockname()[1]}"
        show({"address": address, "host": host, "port": port}, as_json, address)
        sys.stdout.flush()
        click.echo(plain(f"{address} leads to port {port} of {host}. Ctrl-C ends that."), err=True)
        with suppress(KeyboardInterrupt):
            asyncio.run(_serve(api, f"{host_path(host)}/ports/{port}", listener))


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise Failure(f"Cannot listen on {LOOPBACK}:{port}: {cause}. Choose another port with --local.") from None


async def _serve(api: Api, path: str, listener: socket.socket) -> None:
    failures: asyncio.Queue[Failure] = asyncio.Queue()

    async def serve_one(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            # Python 3.11 prints a traceback for a handler that ends by being cancelled, as on Ctrl-C.
            with suppress(asyncio.CancelledError), _LocalConnection(reader, writer) as connection:
                await _carry(api, path, connection)
        except Failure as failure:
            failures.put_nowait(failure)

    await asyncio.start_server(serve_one, sock=listener)
    while (failure := await failures.get()).code not in FATAL:
        click.echo(failure.message, err=True)
    raise failure


async def _carry(api: Api, path: str, connection: "_LocalConnection") -> None:
    try:
        async with connect(**api.socket_options(path)) as websocket:
            with suppress(OSError):  # the local program left, as browsers often do
                await Tunnel(connection, websocket.send, websocket.recv).run()
                connection.complete = True
    except (OSError, WebSocketException, TunnelError) as error:
        raise _explain(error) from None


def _explain(error: Exception) -> Failure:
    if isinstance(error, InvalidStatus) and "application/json" in error.response.headers.get_all("content-type"):
        problem = json.loads(error.response.body)
        return Failure(problem["reason"], problem["code"])
    if isinstance(error, ConnectionClosed) and error.rcvd:
        if error.rcvd.code == LOGGED_OUT:
            return Failure("The token was revoked.", "unauthorized")
        if error.rcvd.code == BROKEN:
            return Failure(error.rcvd.reason)
    return Failure(f"A connection was lost on the way to the host: {error}")


class _LocalConnection:
    """Unless it is ``complete``, it ends with a reset, so that the program cannot take a part for the whole."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.complete = False
        self._reader, self._writer = reader, writer
        writer.transport.set_write_buffer_limits(0)  # so that what has been written is with the kernel

    def __enter__(self) -> "_LocalConnection":
        return self

    def __exit__(self, *_: object) -> None:
        with suppress(OSError):  # it has closed already
            linger = struct.pack("ii", not self.complete, 0)
            self._writer.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
        self._writer.transport.abort()

    async def read(self) -> bytes:
        return await self._reader.read(WINDOW * MAX_FRAME)

    async def write(self, data: bytes) -> None:
        if data:
            self._writer.write(data)
        else:
            self._writer.write_eof()
        await self._writer.drain()
