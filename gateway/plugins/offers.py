"""The tools that this host's plugins offer. The hub lends those of its own plugins to the sessions of every host."""

import asyncio
from typing import Any

from actors.plugins.tools import CallHubTool, ListHubTools, OfferedTool
from actors.session.summary import Session
from bus.address import Address
from bus.messages import Refusal
from gateway.plugins.serving import CALL_SECONDS, ask_server
from gateway.relay import grant
from gateway.services import Services

ACTING = frozenset({"files.write", "network", "sockets", "sessions.prompt", "address"})
"""A plugin with one of these can act for an agent where the agent itself may not, as in plan mode."""

_lent: dict[tuple[str, str], asyncio.Task[Any]] = {}


def offered(services: Services, *, lent: bool = False) -> list[OfferedTool]:
    manifests = (plugin.manifest for plugin in services.plugins.enabled_here())
    return [
        OfferedTool(manifest.id, tool, asks=not ACTING.isdisjoint(manifest.capabilities))
        for manifest in manifests
        if manifest.runs_on == "hub" or not lent
        for tool in manifest.contributes.tools
    ]


async def run_tool(services: Services, offer: OfferedTool, session: Session, arguments: dict[str, Any]) -> Any:
    caller = {"id": session.id, "host": session.host, "harness": session.harness, "cwd": session.cwd}
    params = {"name": offer.tool.name, "arguments": arguments, "session": caller}
    return await ask_server(services, services.plugins.find_enabled(offer.plugin), None, "tools.call", params)


async def lend_tool(services: Services, message: CallHubTool) -> Any:
    """A host asks again when its link was cut, so the outcome is kept for as long as it may."""
    if (key := (message.session, message.id)) not in _lent:
        offer = next((each for each in offered(services, lent=True) if each.name == message.name), None)
        if offer is None:
            raise Refusal("unknown_tool", f"The hub has no tool {message.name[:100]!r}.")
        session = services.directory.resolve(message.session)
        _lent[key] = asyncio.create_task(run_tool(services, offer, session, message.arguments))
        services.node.loop.call_later(CALL_SECONDS, _lent.pop, key)
    return await asyncio.shield(_lent[key])


@grant
async def _list_hub_tools(services: Services, origin: str, to: Address, message: ListHubTools) -> bool:
    return to == services.address


@grant
async def _call_hub_tool(services: Services, origin: str, to: Address, message: CallHubTool) -> bool:
    session = services.directory.get(message.session)
    return to == services.address and session is not None and session.host == origin
