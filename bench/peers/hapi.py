"""HAPI's hub and runner, from a folder in which npm has installed it."""

import asyncio
import json
import uuid
from collections.abc import AsyncIterable
from pathlib import Path

from bench.peers.contender import PORT, URL, Contender
from bench.peers.listener import Listener

POLL_SECONDS = 0.05


class Hapi(Contender):
    name = "HAPI"

    def configure(self) -> list[str | Path]:
        [self._program] = self.installed.glob("node_modules/@twsxtd/hapi-*/bin/hapi")
        settings = {"LISTEN_HOST": "127.0.0.1", "LISTEN_PORT": PORT, "API_URL": URL, "CLAUDE_PATH": self.claude}
        self.environment |= {f"HAPI_{name}": str(value) for name, value in settings.items()}
        self.environment["CLI_API_TOKEN"] = uuid.uuid4().hex
        return [self._program, "hub", "--no-relay"]

    async def log_in(self) -> None:
        self.spawn([self._program, "runner", "start-sync"])
        login = await self.call("/api/auth", {"accessToken": self.environment["CLI_API_TOKEN"]})
        self.http.headers["authorization"] = f"Bearer {login['token']}"
        while not (machines := (await self.call("/api/machines"))["machines"]):
            await asyncio.sleep(POLL_SECONDS)
        self._machine = machines[0]["id"]
        await asyncio.sleep(1)  # it is listed before it takes commands

    async def listen(self, sessions: list[str]) -> Listener:
        wanted = {"params": {"all": "true", "visibility": "visible"}, "headers": {"accept-encoding": "identity"}}
        response = await self.http.send(self.http.build_request("GET", "/api/events", **wanted), stream=True)

        async def events() -> AsyncIterable[bytes]:
            rest = b""
            async for chunk in response.aiter_raw():
                whole, _, rest = (rest + chunk).rpartition(b"\n\n")
                yield whole

        return Listener(events())

    async def create(self, client: Listener) -> str:
        wanted = {"directory": str(self.project), "agent": "claude"}
        session = (await self.call(f"/api/machines/{self._machine}/spawn", wanted))["sessionId"]
        while not (await self.call(f"/api/sessions/{session}"))["session"]["active"]:
            await asyncio.sleep(POLL_SECONDS)
        return session

    async def prompt(self, client: Listener, session: str, text: str) -> None:
        await self.call(f"/api/sessions/{session}/messages", {"text": text, "localId": uuid.uuid4().hex})

    async def history(self, client: Listener, session: str) -> str:
        pages = [await self.call(path := f"/api/sessions/{session}/messages", limit=200)]
        while (page := pages[-1]["page"])["hasMore"]:
            pages.append(
                await self.call(path, limit=200, beforeSeq=page["nextBeforeSeq"], beforeAt=page["nextBeforeAt"])
            )
        return json.dumps(pages)
