"""The tools of plugins, named ``PLUGIN.TOOL``. They are looked up at each call, so they come and go with no restart."""

import secrets
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from actors.plugins.tools import CallHubTool, ListHubTools, OfferedTool
from actors.plugins.values import portable
from actors.relay import HUB, relay
from actors.session.messages import GATEWAY
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.plugins.offers import offered, run_tool
from gateway.plugins.serving import CALL_SECONDS, MAX_REQUEST
from gateway.services import Services
from gateway.tools.approval import approve
from gateway.tools.registry import Call, Tool, find_tool
from wrappers.timeline.commands import one_line

AT_HUB = f"{HUB}/{GATEWAY}"
LISTING_SECONDS = 5


@dataclass(frozen=True)
class _Contributed(Tool):
    offer: OfferedTool

    @property
    def schema(self) -> dict[str, Any]:
        return self.offer.tool.arguments or {"type": "object"}

    @property
    def manual(self) -> str:
        return self.offer.tool.manual or self.summary


async def contributed_tools(services: Services) -> list[Tool]:
    """Those of the hub's plugins are left out while it is away."""
    tools = _own(services)
    with suppress(Refusal):
        tools = await _lent(services) | tools
    return [tools[name] for name in sorted(tools)]


async def find_any_tool(services: Services, name: str) -> Tool:
    if "." not in name:
        return find_tool(name)
    if found := _own(services).get(name) or (await _lent(services)).get(name):
        return found
    raise Refusal("unknown_tool", f"No plugin offers the tool {name[:100]!r} here. The tool `help` lists them all.")


def _own(services: Services) -> dict[str, Tool]:
    return {offer.name: _tool(offer, run_tool) for offer in offered(services)}


async def _lent(services: Services) -> dict[str, Tool]:
    offers = await relay(services.node, services.address, AT_HUB, ListHubTools(), LISTING_SECONDS)
    return {offer.name: _tool(offer, _run_at_hub) for offer in offers}


async def _run_at_hub(services: Services, offer: OfferedTool, session: Session, arguments: dict[str, Any]) -> Any:
    message = CallHubTool(secrets.token_hex(8), session.id, offer.name, portable(arguments, MAX_REQUEST))
    return await relay(services.node, services.address, AT_HUB, message, CALL_SECONDS)


def _tool(offer: OfferedTool, run: Callable[..., Awaitable[Any]]) -> Tool:
    async def function(call: Call, arguments: dict[str, Any]) -> Any:
        if offer.asks:
            await approve(call, offer.name, f"Use the tool {offer.name}", msgspec.json.encode(arguments).decode())
        return await run(call.services, offer, call.session, arguments)

    return _Contributed(offer.name, one_line(offer.tool.summary), function, offer)
