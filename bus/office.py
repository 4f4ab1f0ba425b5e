"""The actor that speaks for the bus itself: it takes subscriptions, and reports on mailboxes."""

from bus.actor import LoopActor, handler
from bus.address import Address, host_of
from bus.messages import Ask, Message, Refusal
from bus.reports import ActorDetail, ActorReport, DeadLetters, detail, report
from bus.supervisor import Cell
from bus.taps import TapBatch

OFFICE = "bus"


class Subscribe(Message, frozen=True):
    topic: Address


class Unsubscribe(Message, frozen=True):
    topic: Address


class ListActors(Ask[list[ActorReport]], frozen=True):
    pass


class ListDeadLetters(Ask[list[DeadLetters]], frozen=True):
    pass


class ShowActor(Ask[ActorDetail], frozen=True):
    address: Address
    contents: bool = False


class RestartActor(Ask[ActorReport], frozen=True):
    address: Address


class ReadTap(Ask[TapBatch], frozen=True):
    """Take what the sender's tap has copied. The first read puts it in place."""

    pattern: str
    contents: bool


class EndTap(Message, frozen=True):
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
        return [report(cell) for cell in self.node.supervisor.cells.values()]

    @handler
    def list_dead_letters(self, message: ListDeadLetters) -> list[DeadLetters]:
        return [DeadLetters(kind, reason, count) for (kind, reason), count in self.node.dead_letters.items()]

    @handler
    def show_actor(self, message: ShowActor) -> ActorDetail:
        return detail(self._cell(message.address), contents=message.contents)

    @handler
    def restart_actor(self, message: RestartActor) -> None:
        cell = self._cell(message.address)
        ask = self.defer()
        if cell.restart_request == ask.request:  # sent again on a new link
            return self.node.reply(ask, report(cell))
        cell.restart_request = ask.request
        return cell.restart().add_done_callback(lambda _: self.node.reply(ask, report(cell)))

    @handler
    def read_tap(self, message: ReadTap) -> TapBatch:
        return self.node.taps.read(self.sender, message.pattern, message.contents)

    @handler
    def end_tap(self, message: EndTap) -> None:
        self.node.taps.end(self.sender)

    def _cell(self, address: Address) -> Cell:
        if cell := self.node.supervisor.cells.get(address):
            return cell
        raise Refusal("not_found", f"There is no actor {address[:200]!r}. A session has one only while it is in use.")
