"""Finds the hosts that a workflow could use, and their harnesses."""

import asyncio

from actors.fleet.messages import FLEET, Host, ListHosts
from actors.host import HOST, ListHarnesses
from bus.address import Address
from bus.messages import Refusal
from bus.node import Node

Offers = dict[str, list[str] | None]
"""None stands for a host that did not answer."""
PATIENCE = 3.0


async def survey(node: Node, sender: Address) -> Offers:
    async def offer(host: Host) -> list[str] | None:
        if host.problem:
            return None
        try:
            harnesses = await asyncio.wrap_future(node.ask(sender, f"{host.name}/{HOST}", ListHarnesses(), PATIENCE))
        except Refusal:
            return None
        return [harness.id for harness in harnesses if harness.installed and "chat" in harness.modes]

    hosts = await asyncio.wrap_future(node.ask(sender, node.address(FLEET), ListHosts()))
    return dict(zip((host.name for host in hosts), await asyncio.gather(*map(offer, hosts)), strict=True))
