"""The digests actor. It reads the journal a page at a time, so that neither the session nor the journal waits."""

import msgspec

from actors.handoff.digest import Digest
from actors.journal.messages import ReadItems
from actors.session.chronicle import from_journal
from actors.session.frames import Page
from bus.actor import Actor, handler
from bus.messages import Ask, Refusal

DIGESTS = "digests"
PAGE_ITEMS = 1_000


class MakeDigest(Ask[str], frozen=True):
    """Asked of ``digests/SESSION``."""


class DigestsActor(Actor):
    def handled(self) -> None:
        if not self.mailbox:
            self.stop()

    @handler
    def make_digest(self, message: MakeDigest) -> str:
        session = self.address.rpartition("/")[2]
        digest, after, more = Digest(), 0, True
        while more:
            stored = from_journal(self, ReadItems(session, PAGE_ITEMS, after=after))
            page = msgspec.json.decode(stored.json, type=Page)
            for item in page.items:
                digest.take(item)
                after = item.id
            more = page.more
        if not digest.first_request:
            raise Refusal("no_conversation", "This session has no conversation to hand off.")
        return digest.text()
