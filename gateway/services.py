"""What routes and sockets work with."""

import asyncio
from collections.abc import Callable

from actors.guard.shapes import HelperReading
from actors.jobs.shapes import ParkedJob
from actors.journal.messages import Preview, UnreadEnd
from actors.plugins.shelf import Shelf
from actors.session.messages import GATEWAY, session_address
from actors.session.summary import Session
from bus.messages import Ask, Result
from bus.node import Node
from bus.requests import DEFAULT_TIMEOUT
from gateway.access import Caller, Gatekeeper
from gateway.conversations import StoredConversations
from gateway.directory import Directory
from gateway.drafts import Drafts
from gateway.home import Home
from gateway.monitoring.audit import Audit
from gateway.placement import Placement
from gateway.plugins.board import Board
from gateway.tools.channel import HostChannel
from gateway.version import VERSION
from gateway.watches import Watches


class Services:
    def __init__(self, node: Node, gatekeeper: Gatekeeper, home: Home) -> None:
        self.node = node
        self.address = node.address(GATEWAY)
        self.gatekeeper = gatekeeper
        self.home = home
        self.audit = Audit(home, node.name)
        self.directory = Directory()
        self.conversations = StoredConversations(self)
        self.watches = Watches(node, self.address)
        self.drafts = Drafts(self)
        self.placement = Placement(self)
        self.channel = HostChannel(home, node.loop)
        self.plugins = Shelf(home.plugins, home.plugin_secrets, VERSION)
        self.plugin_listeners: set[Callable[[], None]] = set()
        """Called when the list of plugins may have changed."""
        self.plugin_board = Board(node)
        self.previews: dict[UnreadEnd, Preview] = {}
        """Those that the inbox has read, until they are seen."""
        self.parked: dict[str, tuple[HelperReading, ...]] = {}
        """Each host's parked helpers, as it last reported them."""
        self.parked_jobs: dict[str, tuple[ParkedJob, ...]] = {}
        self.sockets: dict[asyncio.Task[None], Caller] = {}
        """The task that serves each WebSocket, and for whom."""

    async def ask(self, to: str, message: Ask[Result], timeout: float = DEFAULT_TIMEOUT) -> Result:
        return await asyncio.wrap_future(self.node.ask(self.address, to, message, timeout))

    async def ask_host(
        self, host: str | None, actor: str, message: Ask[Result], timeout: float = DEFAULT_TIMEOUT
    ) -> Result:
        return await self.ask(f"{host or self.node.name}/{actor}", message, timeout)

    async def ask_session(self, session: Session, message: Ask[Result]) -> Result:
        return await self.ask(session_address(session.host, session.id), message)

    async def update_session(self, host: str, session_id: str, message: Ask[Session]) -> Session:
        """Ask, and list the answer at once: a host's own report may come later than the client's next request."""
        session = await self.ask(session_address(host, session_id), message)
        if session.revision or not session.stored:  # a stored conversation is a session once it has been changed
            self.directory.update(host, [session])
        return session
