"""VibeSpace, from a built checkout. It needs dtach."""

import json
import shutil
import uuid
from pathlib import Path

from bench.peers.contender import PORT, SOCKET_URL, Contender
from bench.peers.listener import SocketListener


class VibeSpace(Contender):
    name = "VibeSpace"

    def configure(self) -> list[str | Path]:
        copy = self.scratch / "vibespace"  # its state is beside its code
        shutil.copytree(self.installed, copy, ignore=shutil.ignore_patterns("node_modules", ".git"))
        (copy / "node_modules").symlink_to(self.installed / "node_modules")
        self.environment |= {
            "HOST": "127.0.0.1",
            "PORT": str(PORT),
            "CLAUDE_CMD": str(self.claude),
            "NO_AUTO_UPDATE": "1",
        }
        return [shutil.which("node"), copy / "server.js"]

    async def listen(self, sessions: list[str]) -> SocketListener:
        client = await SocketListener.open(f"{SOCKET_URL}/ws")
        for session in sessions:
            await client.ask('"attached"', session, type="attach", sessionId=session)
        return client

    async def create(self, client: SocketListener) -> str:
        request = uuid.uuid4().hex
        wanted = {"backend": "claude", "mode": "chat", "cwd": str(self.project), "sessionName": "Bench"}
        return (await client.ask('"created"', request, type="create", reqId=request, **wanted))["sessionId"]

    async def prompt(self, client: SocketListener, session: str, text: str) -> None:
        await client.tell(type="chat-input", sessionId=session, text=text)

    async def history(self, client: SocketListener, session: str) -> str:
        [transcript] = self.home.glob(".claude/projects/*/*.jsonl")
        place = {"claudeSessionId": transcript.stem, "cwd": str(self.project)}
        return json.dumps(await self.call("/api/session-messages", offset=0, limit=10_000, **place))

    async def list_stored(self) -> int:
        return len((await self.call("/api/sessions"))["sessions"])

    async def last_page(self, client: SocketListener, conversation: str) -> str:
        place = {"backend": "claude", "backendSessionId": conversation, "cwd": str(self.project)}
        view = await client.ask('"attached"', type="attach", sessionId=f"view-{conversation}", viewOnly=True, **place)
        return json.dumps(view["messages"])
