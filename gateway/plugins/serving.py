"""Asks a plugin's server for something that its manifest declares."""

from collections.abc import Collection
from typing import Any

from actors.plugins.calls import PLUGIN, CallPlugin
from actors.plugins.shelf import Installed
from actors.plugins.values import portable
from bus.messages import Refusal
from gateway.services import Services

MAX_MESSAGE = 64 << 10
MAX_REQUEST = 1 << 20
MAX_REPLY = 4 << 20
CALL_SECONDS = 120


def check_declared(plugin: Installed, kind: str, name: str, declared: Collection[str]) -> None:
    if name not in declared:
        raise Refusal("not_found", f"{plugin.manifest.id} declares no {kind} {name[:100]!r}.")


async def ask_server(services: Services, plugin: Installed, host: str | None, method: str, params: object) -> Any:
    message = CallPlugin(method, portable(params, MAX_REQUEST))
    return await services.ask_host(host, f"{PLUGIN}/{plugin.manifest.id}", message, CALL_SECONDS)
