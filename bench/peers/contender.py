"""What the rows need of a contender, and how its processes are counted."""

import asyncio
import os
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar

import httpx
import psutil
from playwright.async_api import Page

from bench.peers import agent
from bench.peers.listener import PATIENCE, Listener
from bench.rig import MIB, process_cpu_seconds

PORT = 7600
URL, SOCKET_URL = f"http://127.0.0.1:{PORT}", f"ws://127.0.0.1:{PORT}"


class Unsupported(Exception):
    """The contender has no way to do this."""


class Contender(ABC):
    """A fresh installation. The benchmark has a process namespace of its own, so every other process in it is this."""

    name: ClassVar[str]
    health: ClassVar[str] = "/"
    relays_deltas: ClassVar[bool] = False

    def __init__(self, peers: Path, scratch: Path) -> None:
        self.installed, self.scratch = peers / self.name.lower(), scratch
        self.home, self.project, self.claude = scratch / "home", scratch / "home/project", scratch / "bin/claude"
        self.project.mkdir(parents=True)
        (self.home / ".claude/projects").mkdir(parents=True)
        agent.install(self.claude)
        folders = {"HOME": str(self.home), "TMPDIR": str(scratch), "PATH": f"{self.claude.parent}:/usr/bin:/bin"}
        self.environment = folders | {"LANG": "C.UTF-8", "SHELL": "/bin/sh"}
        self.http = httpx.AsyncClient(base_url=URL, timeout=PATIENCE, trust_env=False, verify=False)
        self.command = self.configure()

    @abstractmethod
    def configure(self) -> list[str | Path]:
        """Return the command that serves on ``PORT``."""

    async def log_in(self) -> None:  # noqa: B027
        """Do whatever else comes before the first session."""

    @abstractmethod
    async def listen(self, sessions: list[str]) -> Listener: ...

    @abstractmethod
    async def create(self, client: Any) -> str:
        """Return a new session, which the client watches."""

    @abstractmethod
    async def prompt(self, client: Any, session: str, text: str) -> None: ...

    @abstractmethod
    async def history(self, client: Any, session: str) -> str: ...

    async def list_stored(self) -> int:
        """Return how many stored conversations the first answer has."""
        raise Unsupported

    async def last_page(self, client: Any, conversation: str) -> str:
        raise Unsupported

    async def show_chat(self, tab: Page, session: str) -> None:
        """A peer's home page stands for its chat, which needs no less."""
        await tab.goto(URL)

    async def call(self, path: str, body: object = None, **query: Any) -> Any:
        response = await self.http.request("GET" if body is None else "POST", path, json=body, params=query)
        return response.raise_for_status().json()

    def spawn(self, command: list[str | Path]) -> psutil.Popen:
        with (self.scratch / "log").open("a") as log:
            streams = {"stdin": subprocess.DEVNULL, "stdout": log, "stderr": log}
            return psutil.Popen(command, env=self.environment, cwd=self.scratch, start_new_session=True, **streams)

    async def start(self) -> float:
        """Return the milliseconds to the first HTTP 200."""
        began = time.perf_counter()
        self.server = self.spawn(self.command)
        while self.server.poll() is None:
            with suppress(OSError):
                reader, writer = await asyncio.open_connection("127.0.0.1", PORT)
                writer.write(f"GET {self.health} HTTP/1.1\r\nHost: 127.0.0.1:{PORT}\r\n\r\n".encode())
                status = await reader.readline()
                writer.close()
                if b" 200 " in status:
                    return (time.perf_counter() - began) * 1000
            await asyncio.sleep(0.002)
        raise RuntimeError((self.scratch / "log").read_text())

    def kill_server(self) -> None:
        self.server.kill()
        self.server.wait()

    async def end(self) -> None:
        await self.http.aclose()
        while processes := _others():
            _each(psutil.Process.kill, processes)
            psutil.wait_procs(processes, 5)

    def cpu_seconds(self) -> float:
        return sum(_each(process_cpu_seconds, self._own()))

    def memory_mib(self) -> float:
        return sum(_each(lambda process: process.memory_full_info().pss, self._own())) / MIB

    def _own(self) -> list[psutil.Process]:
        agents = _each(lambda each: each.cmdline()[1:3] == ["-IS", str(self.claude)] and each, _others())
        return [process for process in _others() if process not in agents]


def _others() -> list[psutil.Process]:
    return [process for process in psutil.process_iter() if process.pid != os.getpid()]


def _each(read: Callable[[psutil.Process], Any], processes: list[psutil.Process]) -> list[Any]:
    found = []
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            found.append(read(process))
    return found
