"""The intake actor: runs the ingester, and passes what it reads to the journal."""

import time

import msgspec

from actors.following.actor import Follower
from actors.following.shapes import Indexing
from actors.journal.messages import JOURNAL
from actors.ledger.ingester import Delivery
from actors.ledger.shapes import CheckIntake
from bus.actor import handler

REST = 3.0
"""After a batch it rests this many times as long as the journal took, so that checkpoints seldom wait for one."""


class IntakeActor(Follower):
    module = "actors.ledger.ingester"

    def digest(self, line: bytes) -> Indexing:
        delivery = msgspec.json.decode(line, type=Delivery)
        if delivery.batch:
            self.machine.disk.admit()
            began = time.monotonic()
            self.call(self.node.address(JOURNAL), delivery.batch)
            time.sleep(REST * (time.monotonic() - began))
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
