"""Paseo's daemon, from a checkout whose server is built."""

import json
import shutil
import uuid
from pathlib import Path
from typing import Any

from playwright.async_api import Page

from bench.peers.contender import PORT, SOCKET_URL, URL, Contender, Unsupported
from bench.peers.listener import SocketListener


class Paseo(Contender):
    name, health, relays_deltas = "Paseo", "/api/health", True

    def configure(self) -> list[str | Path]:
        settings = {"HOME": str(self.scratch / "state"), "LISTEN": f"127.0.0.1:{PORT}", "SERVER_ID": "srv_bench"}
        settings |= dict.fromkeys(["RELAY_ENABLED", "DICTATION_ENABLED", "VOICE_MODE_ENABLED"], "false")
        settings |= dict.fromkeys(["CORS_ORIGINS", "APP_BASE_URL"], URL)
        self.environment |= {f"PASEO_{name}": value for name, value in settings.items()}
        return [shutil.which("node"), self.installed / "packages/server/dist/scripts/supervisor-entrypoint.js"]

    def kill_server(self) -> None:
        daemons = self.server.children()
        super().kill_server()
        for daemon in daemons:
            daemon.kill()

    async def listen(self, sessions: list[str]) -> SocketListener:
        client = await SocketListener.open(f"{SOCKET_URL}/ws")
        about = {"clientId": uuid.uuid4().hex, "clientType": "browser", "protocolVersion": 1, "appVersion": "0.1.65"}
        await client.ask("server_info", type="hello", **about)
        await _request(client, "fetch_agents", subscribe={})
        return client

    async def create(self, client: SocketListener) -> str:
        config = {"provider": "claude", "cwd": str(self.project), "title": "Bench"}
        return (await _request(client, "create_agent", config=config))["agentId"]

    async def prompt(self, client: SocketListener, session: str, text: str) -> None:
        await _request(client, "send_agent_message", agentId=session, text=text)

    async def history(self, client: SocketListener, session: str, limit: int = 0) -> str:
        return json.dumps(
            await _request(client, "fetch_agent_timeline", agentId=session, direction="tail", limit=limit)
        )

    async def last_page(self, client: SocketListener, conversation: str) -> str:
        place = {"provider": "claude", "sessionId": conversation, "cwd": str(self.project)}
        return await self.history(client, (await _request(client, "import_agent", **place))["agentId"], limit=50)

    async def show_chat(self, tab: Page, session: str) -> None:
        raise Unsupported  # the daemon serves no page


async def _request(client: SocketListener, kind: str, **fields: object) -> Any:
    request = uuid.uuid4().hex
    message = {"type": f"{kind}_request", "requestId": request, **fields}
    return (await client.ask(request, type="session", message=message))["message"]["payload"]
