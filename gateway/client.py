"""The frames that wait for one WebSocket client."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable

import msgspec

from gateway.access import Caller
from gateway.shapes import ServerFrame

MAX_BACKLOG = 8 * 1024 * 1024
SEND_AT_ONCE = "send_at_once"
"""In the state of a WebSocket's scope."""


class Client:
    """A client that falls behind is sent nothing more until it has taken what waits, and then catches up afresh."""

    def __init__(self, caller: Caller, send_at_once: Callable[[bytes], bool]) -> None:
        self.caller = caller
        self._send_at_once = send_at_once
        self._frames: deque[bytes] = deque()
        self._backlog = 0
        self._when_drained: dict[Callable[[], None], None] = {}
        self._stirred = asyncio.Event()

    def has_room(self, otherwise: Callable[[], None]) -> bool:
        """If there is none, ``otherwise`` is called once the backlog has gone."""
        if self._backlog < MAX_BACKLOG:
            return True
        self._when_drained[otherwise] = None
        return False

    def push(self, frame: bytes) -> None:
        if not self._backlog and self._send_at_once(frame):
            return
        self._frames.append(frame)
        self._backlog += len(frame)
        self._stirred.set()

    def say(self, frame: ServerFrame) -> None:
        if self._backlog < MAX_BACKLOG:
            self.push(msgspec.json.encode(frame))

    def offer(self, frame: bytes) -> None:
        """Drop it well before the backlog is full, so that such frames never crowd out a session's."""
        if self._backlog < MAX_BACKLOG // 8:
            self.push(frame)

    async def write(self, send: Callable[[bytes], Awaitable[None]]) -> None:
        """Send frames as fast as the client takes them."""
        while True:
            if self._frames:
                frame = self._frames.popleft()
                await send(frame)
                self._backlog -= len(frame)
            elif self._when_drained:
                callbacks, self._when_drained = self._when_drained, {}
                for callback in callbacks:
                    callback()
            else:
                self._stirred.clear()
                await self._stirred.wait()
