"""The fleet's stored conversations. Each host keeps its own, and is asked for a page at a time."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from actors.session.summary import Session
from actors.store.messages import CONVERSATIONS, ListConversations
from actors.store.shapes import Conversations, Gap, page_of
from bus.codec import Envelope
from bus.messages import Refusal
from bus.office import Subscribe, office_of
from gateway.directory import SHOWN_MATCHES, only_match
from gateway.gathering import gather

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
        services = self._services

        def subscribe_and_ask(name: str) -> ListConversations:
            address = f"{name}/{CONVERSATIONS}"
            services.node.send(Envelope(office_of(address), services.address, Subscribe(address)))
            return wanted

        answers, silent = await gather(services, host, CONVERSATIONS, subscribe_and_ask, PATIENCE)
        pages = [answers[name] for name in sorted(answers)]
        own = (each for name, page in answers.items() for each in page.conversations if each.host == name)
        found = (each for each in own if not services.directory.get(each.id))
        gaps = [gap for page in pages for gap in page.incomplete]
        gaps += [Gap(each.host, None, "no_answer", each.reason) for each in silent]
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
            if refusal.code not in ("not_found", "unreachable") or not reference:
                raise
        if found := self._seen.get(reference):
            return found
        page = await self.newest(ListConversations(SHOWN_MATCHES, reference=reference[:1000]))
        if not page.conversations:  # a host may have reported meanwhile
            return self._services.directory.resolve(reference)
        return only_match(reference, page.conversations)
