"""A host with stand-in agents, and the means to measure it."""

import asyncio
import json
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from websockets.asyncio.client import connect

from tests.support import stand_in
from tests.support.host import Host

MARK = re.compile(rb"<(\d+)@(\d+)>")
MIB = 2**20


@contextmanager
def scratch() -> Iterator[tuple[Path, dict[str, str]]]:
    with tempfile.TemporaryDirectory(prefix="outrider-bench-") as name:
        folder = Path(name)
        yield folder, stand_in.install(folder / "bin") | {"STAND_IN_TRANSCRIPT": str(folder / "transcript")}


@contextmanager
def running_host() -> Iterator[Host]:
    with scratch() as (folder, environment), Host(folder, environment) as host:
        yield host


def idle_sessions(host: Host, count: int, /, **fields: str) -> list[str]:
    """Sessions that have answered one prompt, so that their agents are up."""
    sessions = [host.run("claude", "records 1 0 200", **fields) for _ in range(count)]
    assert all(host.wait(session) == "idle" for session in sessions)
    return sessions


def cpu_seconds(host: Host) -> float:
    return process_cpu_seconds(psutil.Process(host.process.pid))


def process_cpu_seconds(process: psutil.Process) -> float:
    """Of all its threads, and of the children that it has reaped."""
    times = process.cpu_times()
    cpu_clock = (~process.pid << 3) | 2  # as clock_getcpuclockid gives it; psutil counts in steps of 10 ms
    own = times.user + times.system
    with suppress(OSError):
        own = time.clock_gettime(cpu_clock)
    return own + times.children_user + times.children_system


def memory_mib(host: Host) -> float:
    """The proportional set size of the host and of the shells that wait for its agents."""
    process = psutil.Process(host.process.pid)
    sizes = [member.memory_full_info() for member in (process, *process.children())]
    return sum(getattr(size, "pss", size.uss) for size in sizes) / MIB


class Watcher:
    """A client that notes the delay of each marked text, the first time that it sees it."""

    def __init__(self) -> None:
        self.delays_ms: dict[tuple[bytes, bytes], float] = {}
        self.wanted = 0
        self.done = asyncio.Event()

    def expect(self, count: int) -> None:
        self.delays_ms, self.wanted = {}, count
        self.done.clear()

    async def start(self, host: Host, sessions: list[str]) -> "Watcher":
        url = f"{host.url.replace('http', 'ws')}/api/v1/ws"
        self._socket = await connect(url, additional_headers=host.headers, max_size=None, max_queue=None, proxy=None)
        for session in sessions:
            await self._socket.send(json.dumps({"type": "watch", "session": session}))
            await self._socket.recv()
        self._task = asyncio.create_task(self._read())
        return self

    async def close(self) -> None:
        await self._socket.close()
        await self._task

    async def _read(self) -> None:
        async for frame in self._socket:
            now = time.time_ns()
            for mark in MARK.findall(frame):
                self.delays_ms.setdefault(mark, (now - int(mark[1])) / 1e6)
            if len(self.delays_ms) >= self.wanted:
                self.done.set()
