"""What routes and sockets work with."""

import asyncio

from actors.session.messages import session_address
from actors.session.summary import Session
from bus.messages import Ask, Result
from bus.node import Node
from gateway.access import Gatekeeper
from gateway.client import Client
from gateway.directory import Directory
from gateway.watches import Watches

GATEWAY = "gateway"


class Services:
    def __init__(self, node: Node, gatekeeper: Gatekeeper) -> None:
        self.node = node
        self.address = node.address(GATEWAY)
        self.gatekeeper = gatekeeper
        self.directory = Directory()
        self.watches = Watches(node, self.address)
        self.clients: set[Client] = set()

    async def ask(self, to: str, message: Ask[Result]) -> Result:
        return await asyncio.wrap_future(self.node.ask(self.address, to, message))

    async def ask_host(self, host: str | None, actor: str, message: Ask[Result]) -> Result:
        return await self.ask(f"{host or self.node.name}/{actor}", message)

    async def ask_session(self, session: Session, message: Ask[Result]) -> Result:
        return await self.ask(session_address(session.host, session.id), message)
