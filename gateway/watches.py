"""Keeps each client's view of the sessions that it watches free of gaps and repeats."""

from concurrent.futures import Future

from actors.session.frames import Cursor
from actors.session.messages import Batch, CatchUp, CaughtUp
from actors.session.summary import Session
from bus.address import Address
from bus.codec import Envelope
from bus.messages import Refusal
from bus.node import Node
from bus.office import Subscribe, Unsubscribe, office_of
from gateway.client import Client
from gateway.directory import Directory
from gateway.shapes import Refused, SessionList

RETRY_SECONDS = 1.0


class Watches:
    """The gateway subscribes to a session once, however many clients watch it."""

    def __init__(self, node: Node, subscriber: Address) -> None:
        self.node = node
        self.subscriber = subscriber
        self._by_topic: dict[Address, set[SessionWatch]] = {}

    def add(self, watch: "SessionWatch") -> None:
        self._by_topic.setdefault(watch.topic, set()).add(watch)
        watch.catch_up()

    def remove(self, watch: "SessionWatch") -> None:
        watch.ended = True
        self._by_topic[watch.topic].remove(watch)
        if not self._by_topic[watch.topic]:
            del self._by_topic[watch.topic]
            self.node.send(Envelope(office_of(watch.topic), self.subscriber, Unsubscribe(watch.topic)))

    def forward(self, topic: Address, batch: Batch) -> None:
        for watch in self._by_topic.get(topic, ()):
            watch.forward(batch)

    def catch_up_all(self) -> None:
        for watches in self._by_topic.values():
            for watch in watches:
                watch.catch_up()


class SessionWatch:
    """A session's batches and its replies travel the same way in order, so each reply covers the batches before it."""

    def __init__(self, watches: Watches, client: Client, topic: Address, cursor: Cursor | None) -> None:
        self.topic = topic
        self.ended = False
        self._watches = watches
        self._client = client
        self._epoch, self._seq = (cursor.epoch, cursor.seq) if cursor else ("", 0)
        self._live = False
        self._asking = False
        self._told: str | None = None

    def forward(self, batch: Batch) -> None:
        if not self._live:
            return
        if batch.start != self._seq or batch.epoch != self._epoch:
            self.catch_up()
        elif self._client.has_room(otherwise=self.catch_up):
            self._client.push(batch.frame)
            self._seq = batch.end
        else:
            self._live = False

    def catch_up(self) -> None:
        self._live = False
        if self.ended or self._asking or not self._client.has_room(otherwise=self.catch_up):
            return
        self._asking = True
        node, subscriber = self._watches.node, self._watches.subscriber
        node.send(Envelope(office_of(self.topic), subscriber, Subscribe(self.topic)))
        node.ask(subscriber, self.topic, CatchUp(Cursor(self._epoch, self._seq)), when_done=self._caught_up)

    def _caught_up(self, done: Future[CaughtUp]) -> None:
        self._asking = False
        if self.ended or not self._client.has_room(otherwise=self.catch_up):
            return
        try:
            result = done.result()
        except Refusal as refusal:
            if refusal.code != self._told:
                self._told = refusal.code
                self._client.say(Refused(refusal.code, refusal.reason, self.topic.rpartition("/")[2]))
            self._watches.node.loop.call_later(RETRY_SECONDS, self.catch_up)
            return
        for frame in result.frames:
            self._client.push(frame)
        self._epoch, self._seq, self._live, self._told = result.cursor.epoch, result.cursor.seq, True, None


class ListWatch:
    def __init__(self, directory: Directory, client: Client) -> None:
        self._directory = directory
        self._client = client

    def start(self) -> None:
        if self._client.has_room(otherwise=self.start):
            self._directory.listeners.add(self._changed)
            self._client.say(SessionList(self._directory.newest(), whole=True))

    def stop(self) -> None:
        self._directory.listeners.discard(self._changed)

    def _changed(self, sessions: list[Session]) -> None:
        if self._client.has_room(otherwise=self.start):
            self._client.say(SessionList(sessions, whole=False))
        else:
            self.stop()
