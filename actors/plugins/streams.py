"""Lines to and from a process, on the loop. Neither direction blocks, or grows without bound."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from time import monotonic

READ_SIZE = 64 * 1024
LINES_A_SECOND, BURST_SECONDS = 500, 2.0
BYTES_A_LINE = 8 * 1024
"""So many bytes count as one more line."""


class LineReader:
    """Reads no faster than its allowance, so a process that floods waits on its own pipe.

    ``take`` returns whether a line was asked for, which makes it free. One past ``limit`` goes to ``overflow``.
    """

    def __init__(
        self, descriptor: int, limit: int, take: Callable[[bytes], object], overflow: Callable[[bytes], object]
    ) -> None:
        self._descriptor, self._limit, self._take, self._overflow = descriptor, limit, take, overflow
        self._buffer = bytearray()
        self._searched = 0
        self._skipping = False
        self._spent_until = 0.0
        self._task = asyncio.create_task(self._follow())

    def drain(self) -> None:
        """Take the last words of a process that has ended."""
        self._read()
        self._buffer += b"\n"
        for line in self._buffer.split(b"\n")[self._skipping :][-LINES_A_SECOND:]:
            self._take(bytes(line[: self._limit]))

    def close(self) -> None:
        self._task.cancel()
        self._task.get_loop().remove_reader(self._descriptor)
        os.close(self._descriptor)

    async def _follow(self) -> None:
        loop, readable = asyncio.get_running_loop(), asyncio.Event()
        loop.add_reader(self._descriptor, readable.set)
        while await readable.wait():
            readable.clear()
            self._read()
            while self._take_line():
                if (debt := self._spent_until - monotonic()) > 0:
                    loop.remove_reader(self._descriptor)
                    await asyncio.sleep(debt + BURST_SECONDS / 20)
                    loop.add_reader(self._descriptor, readable.set)

    def _read(self) -> None:
        with suppress(BlockingIOError):
            self._buffer += os.read(self._descriptor, READ_SIZE)

    def _take_line(self) -> bool:
        end = self._buffer.find(b"\n", self._searched)
        if end < 0 and len(self._buffer) <= self._limit:
            self._searched = len(self._buffer)
            return False
        line = bytes(self._buffer if end < 0 else self._buffer[:end])
        del self._buffer[: len(line) + 1]
        skipped, self._skipping, self._searched = self._skipping, end < 0, 0
        taker = self._take if len(line) <= self._limit else self._overflow
        if skipped or not taker(line[: self._limit]):
            cost = (1 + len(line) / BYTES_A_LINE) / LINES_A_SECOND
            self._spent_until = max(self._spent_until, monotonic() - BURST_SECONDS) + cost
        return True


class LineWriter:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        self._loop = asyncio.get_running_loop()
        self.unsent = bytearray()

    def write(self, line: bytes) -> None:
        self.unsent += line + b"\n"
        self._flush()

    def close(self) -> None:
        self._loop.remove_writer(self._descriptor)
        os.close(self._descriptor)

    def _flush(self) -> None:
        with suppress(BlockingIOError):
            del self.unsent[: os.write(self._descriptor, self.unsent)]
        if self.unsent:
            self._loop.add_writer(self._descriptor, self._flush)
        else:
            self._loop.remove_writer(self._descriptor)
