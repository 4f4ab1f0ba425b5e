"""The intake actor: runs the ingester, and passes what it reads to the journal."""

import msgspec

from actors.following.actor import Follower
from actors.following.shapes import Indexing
from actors.journal.messages import JOURNAL
from actors.ledger.ingester import Delivery
from actors.ledger.shapes import CheckIntake
from bus.actor import handler


class IntakeActor(Follower):
    module = "actors.ledger.ingester"

    def digest(self, line: bytes) -> Indexing:
        delivery = msgspec.json.decode(line, type=Delivery)
        if delivery.batch:
            self.machine.disk.admit()
            self.call(self.node.address(JOURNAL), delivery.batch)
        return delivery.progress

    @handler
    def check_intake(self, message: CheckIntake) -> None:
        ask = self.defer()

        def answer() -> None:
            self.node.reply(ask, self.lack)

        if message.wait:
            self.when_current(answer)
        else:
            self.follow_stores()
            answer()
