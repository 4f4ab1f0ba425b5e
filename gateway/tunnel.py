"""One TCP connection over one WebSocket. The gateway and ``outrider forward`` are its two ends, and both run this.

A binary frame holds bytes, and an empty one ends that direction. A text frame says how many frames have been passed on.
With only a window of frames under way, each end can always read its WebSocket, and so notices when the other has gone.
"""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Protocol

from gateway.version import MAX_FRAME

WINDOW = 8
BROKEN = 4000
"""The code with which the WebSocket closes if the connection broke. The reason says how."""


class Stream(Protocol):
    """No bytes mean the end, in either direction."""

    async def read(self) -> bytes: ...

    async def write(self, data: bytes) -> None: ...


class TunnelError(ValueError):
    """The other end broke the rules."""


class Tunnel:
    def __init__(
        self,
        stream: Stream,
        send: Callable[[bytes | str], Awaitable[None]],
        receive: Callable[[], Awaitable[bytes | str]],
    ) -> None:
        self._stream, self._send, self._receive = stream, send, receive
        self._arrived: asyncio.Queue[bytes] = asyncio.Queue(WINDOW)
        self._room = asyncio.Semaphore(WINDOW)
        self._under_way = 0
        self._sent_all = self._received_all = False

    async def run(self) -> None:
        """Return when both directions have ended, and all has been passed on. Raises the first failure."""
        try:
            async with asyncio.TaskGroup() as tasks:
                for work in (self._send_stream, self._listen, self._pass_on):
                    tasks.create_task(work())
        except ExceptionGroup as failures:
            raise failures.exceptions[0] from None

    async def _send_stream(self) -> None:
        while not self._sent_all:
            data = await self._stream.read()
            for start in range(0, len(data) or 1, MAX_FRAME):
                await self._room.acquire()
                self._under_way += 1
                self._sent_all = not data
                await self._send(data[start : start + MAX_FRAME])

    async def _listen(self) -> None:
        while self._under_way or not (self._sent_all and self._received_all):
            frame = await self._receive()
            if isinstance(frame, str):
                self._make_room(frame)
            elif self._received_all or self._arrived.full():
                raise TunnelError(f"A frame came after the end, or beyond the window of {WINDOW}.")
            else:
                self._received_all = not frame
                self._arrived.put_nowait(frame)

    def _make_room(self, count: str) -> None:
        if count not in map(str, range(1, self._under_way + 1)):
            raise TunnelError("A text frame must count frames that were sent.")
        for _ in range(int(count)):
            self._under_way -= 1
            self._room.release()

    async def _pass_on(self) -> None:
        ended = False
        while not ended:
            frames = [await self._arrived.get()]
            frames += [self._arrived.get_nowait() for _ in range(self._arrived.qsize())]
            if data := b"".join(frames):
                await self._stream.write(data)
            if ended := not frames[-1]:
                await self._stream.write(b"")
            await self._send(str(len(frames)))
