"""The changes actor. Workers run git, so that a large comparison holds up neither a session nor another reader."""

from concurrent.futures import ThreadPoolExecutor

from actors.changes.messages import Compare, ReadPatch, Span
from actors.changes.shapes import Difference
from actors.changes.stores import Stores
from bus.actor import Actor, handler
from bus.supervisor import Cell

WORKERS = 4
FIRST_SWEEP_SECONDS, SWEEP_SECONDS = 600, 86_400


class ChangesActor(Actor):
    def __init__(self, cell: Cell, stores: Stores) -> None:
        super().__init__(cell)
        self._stores = stores
        self._workers = ThreadPoolExecutor(WORKERS, "changes")

    def started(self) -> None:
        self.later(FIRST_SWEEP_SECONDS, self._sweep)

    def stopped(self) -> None:
        self._workers.shutdown(wait=False, cancel_futures=True)

    @handler
    def compare(self, message: Compare) -> None:
        self.answer_after(self._workers.submit(self._difference, message.span))

    @handler
    def read_patch(self, message: ReadPatch) -> None:
        store = self._stores.of(message.folder)
        self.answer_after(self._workers.submit(store.patch, message.old_blob, message.new_blob))

    def _difference(self, span: Span) -> Difference:
        store = self._stores.of(span.folder)
        return store.diff(span.old, span.new or store.snapshot())

    def _sweep(self) -> None:
        self._workers.submit(self._stores.expire)
        self.later(SWEEP_SECONDS, self._sweep)
