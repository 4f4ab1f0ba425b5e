"""The actor that speaks for the bus itself: it takes subscriptions, and reports on mailboxes."""

from msgspec import Struct

from bus.actor import LoopActor, handler
from bus.address import Address, host_of
from bus.messages import Ask, Message
from bus.supervisor import Cell, CellState

OFFICE = "bus"


class Subscribe(Message, frozen=True):
    topic: Address


class Unsubscribe(Message, frozen=True):
    topic: Address


class ActorReport(Struct, frozen=True):
    """``mailbox`` is the number of messages that wait, and ``refused`` how many found it full."""

    address: Address
    kind: str
    state: CellState
    mailbox: int
    capacity: int
    oldest_ms: float
    handled: int
    refused: int
    busy_ms: float
    restarts: int
    last_failure: str | None


class DeadLetters(Struct, frozen=True):
    kind: str
    reason: str
    count: int


class ListActors(Ask[list[ActorReport]], frozen=True):
    pass


class ListDeadLetters(Ask[list[DeadLetters]], frozen=True):
    pass


def office_of(topic: Address) -> Address:
    return f"{host_of(topic)}/{OFFICE}"


class Office(LoopActor):
    # Publishers read the subscribers from their own threads, so each set is replaced and never changed.

    @handler
    def subscribe(self, message: Subscribe) -> None:
        topics = self.node.subscribers
        topics[message.topic] = topics.get(message.topic, frozenset()) | {self.sender}

    @handler
    def unsubscribe(self, message: Unsubscribe) -> None:
        topics = self.node.subscribers
        if rest := topics.get(message.topic, frozenset()) - {self.sender}:
            topics[message.topic] = rest
        else:
            topics.pop(message.topic, None)

    @handler
    def list_actors(self, message: ListActors) -> list[ActorReport]:
        return [_report(cell) for cell in self.node.supervisor.cells.values()]

    @handler
    def list_dead_letters(self, message: ListDeadLetters) -> list[DeadLetters]:
        return [DeadLetters(kind, reason, count) for (kind, reason), count in self.node.dead_letters.items()]


def _report(cell: Cell) -> ActorReport:
    mailbox = cell.mailbox
    return ActorReport(
        address=cell.address,
        kind=cell.address.split("/")[1],
        state=cell.state,
        mailbox=len(mailbox),
        capacity=mailbox.capacity,
        oldest_ms=round(mailbox.oldest_age() * 1000, 1),
        handled=mailbox.handled,
        refused=mailbox.refused,
        busy_ms=round(mailbox.busy_seconds * 1000, 1),
        restarts=cell.restarts,
        last_failure=cell.last_failure,
    )
