"""Holds the WebSocket of one of a server's terminals, and offers its output by offset, as our own terminals do."""

import codecs
import secrets
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Full, Queue

from websockets.exceptions import WebSocketException
from websockets.frames import CloseCode
from websockets.sync.client import ClientConnection, connect

from actors.terminals import Output, ReadTerminal, TypeKeys
from wrappers.harness import HttpSide
from wrappers.process.http_side import LOOPBACK
from wrappers.terminal.escapes import whole_length

KEPT_BYTES = 2 * 1024 * 1024
PIECE = 128 * 1024
MAX_FRAME = 8 * 1024 * 1024
WAITING_FRAMES = 16
REMEMBERED_VIEWERS = 64


class Bridge:
    """``changed`` is called from its threads, when there is output or the socket has closed."""

    def __init__(self, side: HttpSide, path: str, changed: Callable[[], None]) -> None:
        self.is_closed = self.has_ended = False
        self.size: tuple[int, int] | None = None
        self._changed = changed
        self._lock = threading.Lock()
        self._output = bytearray()
        self._start = secrets.randbits(51)  # so that an offset from an earlier bridge means nothing here
        self._keys: Queue[str | None] = Queue(WAITING_FRAMES)
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._typed: dict[int, int] = {}
        """How much each viewer has typed. The last is the one that is shown queries."""
        self._socket: ClientConnection | None = None
        threading.Thread(target=self._receive, args=(side, path), name="kept terminal", daemon=True).start()

    def read(self, message: ReadTerminal) -> Output:
        with self._lock:
            start, end, offset = self._start, self._start + len(self._output), message.offset
            if offset is None or not start <= offset <= end:
                offset = start
            if message.hurry:
                offset = max(offset, end - PIECE)
            data = bytes(self._output[offset - start : offset - start + PIECE])
        data = data[: whole_length(data)]
        fresh = offset != message.offset
        leads = next(reversed(self._typed), message.viewer) == message.viewer
        return Output.of(data, offset, end, fresh, message.live_from if leads else None)

    def type(self, message: TypeKeys) -> int:
        """Return how many bytes there was room for. Those that were typed before count, and are not typed again."""
        typed = self._typed.pop(message.viewer, message.offset)
        if (new := message.keys[typed - message.offset :]) and not self._keys.full():
            self._keys.put(self._decoder.decode(new))
            typed += len(new)
        self._typed[message.viewer] = typed
        if len(self._typed) > REMEMBERED_VIEWERS:
            del self._typed[next(iter(self._typed))]
        return min(len(message.keys), typed - message.offset)

    def close(self) -> None:
        self.is_closed = True
        if self._socket:
            self._socket.close_socket()

    def _receive(self, side: HttpSide, path: str) -> None:
        url, headers = f"ws://{LOOPBACK}:{side.port}{path}", {"authorization": side.authorization}
        with (
            suppress(OSError, WebSocketException),
            connect(url, additional_headers=headers, proxy=None, compression=None, max_size=MAX_FRAME) as socket,
        ):
            self._socket = socket
            threading.Thread(target=self._send, args=(socket,), name="kept terminal keys", daemon=True).start()
            while not self.is_closed:
                if isinstance(frame := socket.recv(), str):
                    self._keep(frame.encode())
        self.has_ended = bool(
            self._socket and self._socket.close_code == CloseCode.NORMAL_CLOSURE and not self.is_closed
        )
        self.is_closed = True
        with suppress(Full):  # its sender then fails on the closed socket
            self._keys.put_nowait(None)
        self._changed()

    def _keep(self, output: bytes) -> None:
        with self._lock:
            self._output += output
            dropped = max(0, len(self._output) - KEPT_BYTES)
            del self._output[:dropped]
            self._start += dropped
        self._changed()

    def _send(self, socket: ClientConnection) -> None:
        with suppress(OSError, WebSocketException):
            while (keys := self._keys.get()) is not None:
                socket.send(keys)
