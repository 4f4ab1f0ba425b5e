"""A client of any contender. It finds the stand-in's marks in whatever it is sent."""

import asyncio
import json
import time
from collections.abc import AsyncIterable, Callable
from contextlib import suppress
from typing import Any

import httpx
from websockets import ConnectionClosed
from websockets.asyncio.client import connect

from bench.rig import MARK

PATIENCE = 120


async def until(condition: Callable[[], object], patience: float = PATIENCE) -> None:
    async with asyncio.timeout(patience):
        while not condition():
            await asyncio.sleep(0.005)


class Listener:
    def __init__(self, frames: AsyncIterable[bytes]) -> None:
        self.delays_ms: dict[tuple[bytes, bytes], float] = {}
        self.heard = time.monotonic()
        self._awaited: dict[tuple[str, ...], asyncio.Future[bytes]] = {}
        self._task = asyncio.create_task(self._read(frames))

    async def _read(self, frames: AsyncIterable[bytes]) -> None:
        with suppress(ConnectionClosed, httpx.TransportError):
            async for frame in frames:
                now = time.time_ns()
                for mark in MARK.findall(frame):
                    self.delays_ms.setdefault(mark, (now - int(mark[1])) / 1e6)
                    self.heard = time.monotonic()
                for words in [words for words in self._awaited if all(word.encode() in frame for word in words)]:
                    self._awaited.pop(words).set_result(frame)


class SocketListener(Listener):
    @classmethod
    async def open(cls, url: str, **options: Any) -> "SocketListener":
        socket = await connect(url, max_size=None, max_queue=None, proxy=None, compression=None, **options)

        async def frames() -> AsyncIterable[bytes]:
            while True:
                yield await socket.recv(decode=False)

        listener = cls(frames())
        listener.socket = socket
        return listener

    async def tell(self, **message: object) -> None:
        await self.socket.send(json.dumps(message))

    async def ask(self, *words: str, **message: object) -> Any:
        """Return the next frame that has all the words."""
        reply = self._awaited[words] = asyncio.get_running_loop().create_future()
        await self.tell(**message)
        return json.loads(await asyncio.wait_for(reply, PATIENCE))
