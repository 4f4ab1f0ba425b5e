"""The ledger actor. It reads the journal's file on a connection of its own, so no checkpoint waits for a query."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from actors.journal.schema import connect_to_read
from actors.ledger.reading import list_charges, sum_usage
from actors.ledger.shapes import LedgerRow, ListCharges, SumUsage, UsageGroup
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.supervisor import Cell


class LedgerActor(Actor):
    def __init__(self, cell: Cell, journal: Path) -> None:
        super().__init__(cell)
        self._journal = journal

    @handler
    def sum_usage(self, message: SumUsage) -> list[UsageGroup]:
        with snapshot(self._journal) as database:
            return sum_usage(database, self.node.name, message)

    @handler
    def list_charges(self, message: ListCharges) -> list[LedgerRow]:
        with snapshot(self._journal) as database:
            return list_charges(database, self.node.name, message)


@contextmanager
def snapshot(journal: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(connect_to_read(journal)) as database:
            database.execute("BEGIN")
            yield database
    except sqlite3.DatabaseError as error:
        raise Refusal("storage", f"The ledger cannot be read: {error}.") from None
