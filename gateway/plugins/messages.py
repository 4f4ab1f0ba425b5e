"""Carries one WebSocket client's messages to plugins' servers. A slow server never holds up the socket."""

import asyncio

from actors.plugins.shelf import Installed
from actors.plugins.values import portable
from bus.messages import Refusal
from gateway.client import Client
from gateway.plugins.serving import MAX_MESSAGE, ask_server, check_declared
from gateway.services import Services
from gateway.shapes import Refused, SendToPlugin

MAX_UNDER_WAY = 16


class Courier:
    def __init__(self, services: Services, client: Client) -> None:
        self._services = services
        self._client = client
        self._under_way: dict[str, set[asyncio.Task[None]]] = {}

    def send(self, frame: SendToPlugin) -> None:
        plugin = self._services.plugins.find_enabled(frame.plugin)
        check_declared(plugin, "message", frame.name, plugin.manifest.contributes.messages)
        portable(frame.data, MAX_MESSAGE)
        tasks = self._under_way.setdefault(frame.plugin, set())
        if len(tasks) >= MAX_UNDER_WAY:
            raise Refusal("too_many", f"{frame.plugin} has yet to take {MAX_UNDER_WAY} messages of this socket.")
        tasks.add(task := asyncio.create_task(self._deliver(plugin, frame)))
        task.add_done_callback(tasks.discard)

    async def _deliver(self, plugin: Installed, frame: SendToPlugin) -> None:
        params = {"name": frame.name, "data": frame.data}
        try:
            await ask_server(self._services, plugin, frame.host, "messages.receive", params)
        except Refusal as refusal:
            self._client.say(Refused(refusal.code, refusal.reason))
