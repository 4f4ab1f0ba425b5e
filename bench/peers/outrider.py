"""Outrider, with its default settings."""

import json
from pathlib import Path

import httpx
from playwright.async_api import Page

from actors.store.shapes import stored_id
from bench.peers.contender import PORT, SOCKET_URL, URL, Contender
from bench.peers.listener import SocketListener
from tests.support.host import OUTRIDER

API = "/api/v1"


class Outrider(Contender):
    name, relays_deltas = "Outrider", True

    def configure(self) -> list[str | Path]:
        self.environment["OUTRIDER_HOME"] = str(self.scratch / "state")
        return [OUTRIDER, "serve", "--name", "bench", "--listen", str(PORT)]

    async def log_in(self) -> None:
        transport = httpx.AsyncHTTPTransport(uds=str((self.scratch / "state/host.sock").resolve()), verify=False)
        async with httpx.AsyncClient(transport=transport) as local:
            login = await local.post(f"http://local{API}/logins", json={"name": "bench"})
        self.http.headers["authorization"] = f"Bearer {login.json()['secret']}"

    async def listen(self, sessions: list[str]) -> SocketListener:
        headers = {"authorization": self.http.headers["authorization"]}
        client = await SocketListener.open(f"{SOCKET_URL}{API}/ws", additional_headers=headers)
        for session in sessions:
            await client.ask(session, type="watch", session=session)
        return client

    async def create(self, client: SocketListener) -> str:
        session = (await self.call(f"{API}/sessions", {"harness": "claude", "cwd": str(self.project)}))["id"]
        await client.ask(session, type="watch", session=session)
        return session

    async def prompt(self, client: SocketListener, session: str, text: str) -> None:
        await self.call(f"{API}/sessions/{session}/prompts", {"text": text})

    async def history(self, client: SocketListener, session: str) -> str:
        return json.dumps(await self.call(f"{API}/sessions/{session}/items", limit=10_000))

    async def list_stored(self) -> int:
        while (page := await self.call(f"{API}/conversations"))["incomplete"]:
            pass
        return len(page["conversations"])

    async def last_page(self, client: SocketListener, conversation: str) -> str:
        return json.dumps(await self.call(f"{API}/sessions/{stored_id('bench', 'claude', conversation)}/items"))

    async def show_chat(self, tab: Page, session: str) -> None:
        await tab.request.get((await self.call(f"{API}/logins/link", {}))["url"])
        await tab.goto(f"{URL}/sessions/{session}")
        await tab.locator(".row[data-kind=turn]").wait_for()
