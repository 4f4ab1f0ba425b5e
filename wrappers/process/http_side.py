"""Talks to an agent's own HTTP server. Each exchange has a thread, and calls back from it."""

import socket
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPException, HTTPResponse

import msgspec

from wrappers.effects import HttpCall, HttpListen
from wrappers.harness import HttpSide
from wrappers.process.spool import MAX_LINE

LOOPBACK = "127.0.0.1"
SILENCE_SECONDS = 30.0
RECONNECT_SECONDS = 0.25


def free_port() -> int:
    with socket.create_server((LOOPBACK, 0)) as probe:
        return int(probe.getsockname()[1])


class HttpClient:
    def __init__(self, side: HttpSide) -> None:
        self._side = side
        self._closed = threading.Event()
        self._stream: socket.socket | None = None

    def call(self, call: HttpCall, done: Callable[[int, bytes], None]) -> None:
        def run() -> None:
            body = None if call.body is None else msgspec.json.encode(call.body)
            try:
                with closing(self._connection()) as connection:
                    response = self._request(connection, call.method, call.path, body)
                    result = response.status, response.read(MAX_LINE)
            except (OSError, HTTPException):
                result = 0, b""
            done(*result)

        threading.Thread(target=run, name="http call", daemon=True).start()

    def fetch(self, method: str, path: str, body: object, limit: int, deadline: float) -> tuple[int, str, bytes]:
        """Wait for the status, the media type and up to ``limit`` bytes, until ``deadline`` by the monotonic clock."""
        with closing(self._connection()) as connection:
            connection.connect()
            timer = threading.Timer(deadline - time.monotonic(), _cut, [connection.sock])
            timer.daemon = True
            timer.start()
            try:
                response = self._request(connection, method, path, None if body is None else msgspec.json.encode(body))
                return response.status, response.headers.get_content_type(), response.read(limit)
            finally:
                timer.cancel()
                if time.monotonic() >= deadline:
                    raise TimeoutError

    def listen(
        self,
        listen: HttpListen,
        connected: Callable[[], None],
        event: Callable[[bytes], None],
        lost: Callable[[], None] = lambda: None,
    ) -> None:
        """A stream that has been silent for too long, heartbeats included, counts as lost."""
        wanted = [text.encode() for text in listen.wanted]

        def follow(connection: HTTPConnection) -> None:
            connection.connect()
            self._stream = connection.sock
            response = self._request(connection, "GET", listen.path, None)
            if response.status != 200 or response.headers.get_content_type() != "text/event-stream":
                return
            connected()
            while not self._closed.is_set() and (line := response.readline(MAX_LINE)):
                if line.startswith(b"data:") and any(text in line for text in wanted):
                    event(line.removeprefix(b"data:"))

        def run() -> None:
            while True:
                with suppress(OSError, HTTPException), closing(self._connection()) as connection:
                    follow(connection)
                lost()
                if self._closed.wait(RECONNECT_SECONDS):
                    return

        threading.Thread(target=run, name="http events", daemon=True).start()

    def close(self) -> None:
        self._closed.set()
        if self._stream:
            _cut(self._stream)

    def _connection(self) -> HTTPConnection:
        return HTTPConnection(LOOPBACK, self._side.port, timeout=SILENCE_SECONDS)

    def _request(self, connection: HTTPConnection, method: str, path: str, body: bytes | None) -> HTTPResponse:
        connection.request(
            method, path, body, {"authorization": self._side.authorization, "content-type": "application/json"}
        )
        return connection.getresponse()


def _cut(end: socket.socket) -> None:
    with suppress(OSError):
        end.shutdown(socket.SHUT_RDWR)
