"""The search actor: answers from the index, and runs the indexer whenever there is something new."""

import sqlite3
from functools import partial
from pathlib import Path

import msgspec

from actors.following.actor import Follower
from actors.search.database import FILE, Unusable, opened
from actors.search.finding import find
from actors.search.shapes import Find, Found
from bus.actor import handler
from bus.codec import Envelope
from bus.messages import Refusal


class SearchActor(Follower):
    module = "actors.search.indexer"

    @handler
    def find(self, message: Find) -> None:
        if self.follows_stores and not (self.lack or Path(self.job.folder, FILE).exists()):
            self.run_again()
        self.when_current(partial(self._reply, self.defer(), message))

    def _reply(self, ask: Envelope, message: Find) -> None:
        try:
            self.node.reply(ask, self._look_up(message))
        except sqlite3.DatabaseError as error:
            self.node.refuse(ask, Refusal("storage", f"The search index cannot be read: {error}."))

    def _look_up(self, message: Find) -> Found:
        try:
            with opened(Path(self.job.folder), self.job.host) as database:
                found = find(database, self.job.host, message.wanted, message.below)
        except Unusable:
            found = Found()
            if not self.lack:
                self.run_again(anew=True)
        return msgspec.structs.replace(found, indexing=self.lack)
