"""The gateway actor: takes what sessions and journals publish, and fans it out to clients."""

from concurrent.futures import Future

from actors.journal.messages import JOURNAL, ListSessions, SessionSaved
from actors.session.messages import Batch
from actors.session.summary import Session
from bus.actor import LoopActor, handler
from bus.office import Subscribe, office_of
from bus.supervisor import Cell
from gateway.services import Services


class GatewayActor(LoopActor):
    """Its clients and its directory outlast it, so a restart has only to bring them up to date."""

    def __init__(self, cell: Cell, services: Services) -> None:
        super().__init__(cell)
        self._directory = services.directory
        self._watches = services.watches

    def started(self) -> None:
        journal = self.node.address(JOURNAL)
        self.tell(office_of(journal), Subscribe(journal))
        self.ask(journal, ListSessions(), self._listed)
        self._watches.catch_up_all()

    def _listed(self, done: Future[list[Session]]) -> None:
        self._directory.update(done.result())
        self._directory.filled.set()

    @handler
    def session_saved(self, message: SessionSaved) -> None:
        self._directory.update([message.session])

    @handler
    def batch(self, message: Batch) -> None:
        self._watches.forward(self.sender, message)
