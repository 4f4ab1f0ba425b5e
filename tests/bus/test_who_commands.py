"""Three nodes in one process, linked over TCP."""

import asyncio

from bus.messages import Refusal
from bus.net.frames import BUS_VERSION, Hello, Welcome
from bus.net.hub import Hub
from bus.net.keys import Ticket, new_secret_key, public_key
from bus.net.spoke import Spoke
from bus.node import Node
from bus.office import ListActors


class TwoHosts:
    def __init__(self):
        self.secrets = {name: new_secret_key() for name in "ab"}
        self.name_of = {public_key(secret): name for name, secret in self.secrets.items()}.get


async def with_a_fleet(test):
    roster, secret, nodes = TwoHosts(), new_secret_key(), {name: Node(name) for name in ("hub", "a", "b")}
    hub = nodes["hub"].network = Hub(nodes["hub"], "127.0.0.1:0", secret, Welcome(BUS_VERSION, "1", "hub"), roster)
    for name, own in roster.secrets.items():
        nodes[name].network = Spoke(
            nodes[name], Ticket(f"127.0.0.1:{hub.port}", public_key(secret), own), Hello(BUS_VERSION, "1")
        )

    async def outcome(sender, to):
        try:
            return (await asyncio.wrap_future(nodes[sender].ask(f"{sender}/test", to, ListActors())))[0].address
        except Refusal as refusal:
            return refusal.code

    try:
        while not all(nodes[name].network.hub for name in "ab"):
            await asyncio.sleep(0.005)
        await test(outcome)
    finally:
        for node in nodes.values():
            await node.close()


async def only_the_hub_commands(outcome):
    assert await outcome("hub", "a/bus") == "a/bus"
    assert [await outcome("a", to) for to in ("b/bus", "hub/bus")] == ["forbidden"] * 2


def test_a_host_reaches_no_actor_of_another_directly():
    asyncio.run(with_a_fleet(only_the_hub_commands))
