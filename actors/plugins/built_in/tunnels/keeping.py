"""Keeps a tunnel's program running, and tells the host and the person how it stands."""

import asyncio
import shutil
import sys
import time
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from subprocess import DEVNULL, PIPE, STDOUT

from .connection import Connection, Json, Obstacle

FIRST_PAUSE, LONGEST_PAUSE = 1, 30
MAX_STATUS = 500
LAST_LINES = 6


class Tunnel:
    """What an opener works with. ``local`` is where the host listens: its ``url``, ``host`` and ``port``."""

    def __init__(self, host: Connection, settings: Json, local: Json) -> None:
        self._host, self.settings, self.local = host, settings, local
        self._said: deque[str] = deque(maxlen=LAST_LINES)

    @property
    def last_words(self) -> str:
        return " ".join(self._said)

    def locate_program(self, download: str) -> str:
        if not (found := shutil.which(program := str(self.settings["program"]))):
            raise Obstacle(f"{program} is not installed. Get it from {download}, or set `program` to its full path.")
        return found

    @asynccontextmanager
    async def running(self, *command: str) -> AsyncIterator[AsyncIterator[str]]:
        """Give the lines that a program prints, which are logged too."""
        self._said.clear()
        process = await asyncio.create_subprocess_exec(*command, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT)

        async def lines() -> AsyncIterator[str]:
            assert process.stdout
            async for raw in process.stdout:
                if line := raw.decode(errors="replace").strip():
                    print(line, file=sys.stderr)
                    self._said.append(line)
                    yield line

        try:
            yield lines()
        finally:
            with suppress(ProcessLookupError):
                process.kill()  # either tunnel closes with its program's connection, so there is nothing to tidy
            await process.wait()

    async def opened(self, url: str, text: str) -> None:
        self._said.clear()
        page = await self._host.call("address.announce", url=url)
        await self._host.call("status.set", text=text, url=page)

    async def closed(self, text: str, level: str = "error") -> None:
        with suppress(Obstacle):  # the host limits reports, and the next try makes another
            await self._host.call("address.announce", url=None)
            await self._host.call("status.set", text=text[:MAX_STATUS], level=level)


Opener = Callable[[Tunnel], Awaitable[None]]
"""Runs for as long as its program does, and then raises an ``Obstacle``."""


async def serve(opener: Opener) -> None:
    host, keeping = Connection(), None
    async for settings in host.settings():
        keeping = asyncio.create_task(_keep(opener, host, settings, keeping))


async def _keep(opener: Opener, host: Connection, settings: Json, earlier: "asyncio.Task[None] | None") -> None:
    if earlier:
        earlier.cancel()
        await asyncio.gather(earlier, return_exceptions=True)
    tunnel, pause = Tunnel(host, settings, await host.call("address.get")), FIRST_PAUSE
    await tunnel.closed("Connecting…", "info")
    while True:
        began = time.monotonic()
        try:
            await opener(tunnel)
        except (Obstacle, OSError, ValueError) as obstacle:
            await tunnel.closed(str(obstacle))
        pause = FIRST_PAUSE if time.monotonic() - began > LONGEST_PAUSE else pause
        await asyncio.sleep(pause)
        pause = min(2 * pause, LONGEST_PAUSE)
