"""The fleet's stored conversations. Each host keeps its own, and is asked for a page at a time."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING

from msgspec.structs import replace

from actors.fleet.messages import FLEET, FindHost, ListHosts
from actors.session.summary import Session
from actors.store.messages import CONVERSATIONS, ListConversations
from actors.store.shapes import Conversations, Gap, page_of
from bus.codec import Envelope
from bus.messages import Refusal
from bus.office import Subscribe, office_of
from gateway.directory import SHOWN_MATCHES, only_match

if TYPE_CHECKING:
    from gateway.services import Services

PATIENCE = 2.5
REMEMBERED = 500


class StoredConversations:
    def __init__(self, services: "Services") -> None:
        self._services = services
        self._seen: dict[str, Session] = {}  # the last that were listed, so that their ids lead straight to their hosts
        self.listeners: set[Callable[[], None]] = set()

    def note_change(self) -> None:
        for listener in list(self.listeners):
            listener()

    async def newest(self, wanted: ListConversations, host: str | None = None) -> Conversations:
        ask = self._services.ask_host
        hosts = [await ask(None, FLEET, FindHost(host))] if host else await ask(None, FLEET, ListHosts())
        pages = await asyncio.gather(*(self._of_host(each.name, wanted) for each in hosts))
        found = (each for page in pages for each in page.conversations if not self._services.directory.get(each.id))
        gaps = [gap for page in pages for gap in page.incomplete]
        flaws = [flaw for page in pages for flaw in page.flaws]
        merged = page_of(found, wanted.limit, gaps, flaws, more=any(page.next for page in pages))
        self._seen |= {each.id: each for each in merged.conversations[:REMEMBERED]}
        self._seen = dict(list(self._seen.items())[-REMEMBERED:])
        return merged

    async def resolve(self, reference: str) -> Session:
        """Find a session or else a stored conversation, by its id, its title or the start of its id."""
        try:
            return self._services.directory.resolve(reference)
        except Refusal as refusal:
            if refusal.code != "not_found" or not reference:
                raise
        if found := self._seen.get(reference):
            return found
        page = await self.newest(ListConversations(SHOWN_MATCHES, reference=reference[:1000]))
        return only_match(reference, page.conversations)

    async def _of_host(self, host: str, wanted: ListConversations) -> Conversations:
        services, address = self._services, f"{host}/{CONVERSATIONS}"
        try:
            asked = services.ask(address, wanted, PATIENCE)
            services.node.send(Envelope(office_of(address), services.address, Subscribe(address)))
            page = await asyncio.wait_for(asked, PATIENCE)  # an ask outlasts its timeout while its link is busy
        except (Refusal, TimeoutError) as error:
            return Conversations([], None, [Gap(host, None, "no_answer", str(error) or f"{host} does not answer.")])
        return replace(page, conversations=[each for each in page.conversations if each.host == host])
