"""Keeps each client's view of the sessions that it watches free of gaps and repeats."""

from collections import deque
from concurrent.futures import Future
from contextlib import suppress
from typing import Literal

import msgspec

from actors.session.frames import Cursor, Ops
from actors.session.messages import Batch, CatchUp, CaughtUp
from actors.session.summary import Session
from bus.address import Address, host_of
from bus.codec import Envelope
from bus.messages import Refusal
from bus.node import Node
from bus.office import Subscribe, Unsubscribe, office_of
from gateway.client import Client
from gateway.directory import Directory
from gateway.shapes import Refused, SessionList

RETRY_SECONDS = 1.0
MAX_HELD = 256


class _About(msgspec.Struct, frozen=True):
    id: str
    host: str


class _ClaimedOperation(msgspec.Struct):
    session: _About | None = None


class _Claim(msgspec.Struct):
    """The parts of a frame that name a session."""

    type: Literal["ops", "snapshot"]
    session: str
    summary: _About | None = None
    ops: list[_ClaimedOperation] = []


_decode_claim = msgspec.json.Decoder(_Claim).decode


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
        if (watches := self._by_topic.get(topic)) and self.is_honest(topic, batch.frame):
            for watch in watches:
                watch.forward(batch)

    def catch_up(self, host: str | None = None) -> None:
        for topic, watches in self._by_topic.items():
            for watch in watches if host in (None, host_of(topic)) else ():
                watch.catch_up()

    def is_honest(self, topic: Address, frame: bytes) -> bool:
        """Frames go to clients as they are, so another host's must be about the session that they came from."""
        host, _, session = topic.split("/")
        if host == self.node.name:
            return True
        with suppress(ValueError, RecursionError):
            claim = _decode_claim(frame)
            summaries = {claim.summary, *(operation.session for operation in claim.ops)}
            if claim.session == session and summaries <= {None, _About(session, host)}:
                return True
        self.node.dead_letters["Batch", "forged"] += 1
        return False


class SessionWatch:
    def __init__(self, watches: Watches, client: Client, topic: Address, cursor: Cursor | None) -> None:
        self.topic = topic
        self.ended = False
        self._watches = watches
        self._client = client
        self._epoch, self._seq = (cursor.epoch, cursor.seq) if cursor else ("", 0)
        self._live = False
        self._held: deque[Batch] | None = None  # while an answer is awaited: on a link, a small batch can pass it
        self._ask_again = False
        self._told: str | None = None

    def forward(self, batch: Batch) -> None:
        if self._held is not None:
            self._held.append(batch)
        elif not self._live or (batch.epoch == self._epoch and batch.end <= self._seq):
            return
        elif batch.start != self._seq or batch.epoch != self._epoch:
            self.catch_up()
        elif self._client.has_room(otherwise=self.catch_up):
            self._client.push(batch.frame)
            self._seq = batch.end
        else:
            self._live = False

    def catch_up(self) -> None:
        self._live = False
        self._ask_again = self._held is not None  # a subscription does not outlast its link
        if self.ended or self._ask_again or not self._client.has_room(otherwise=self.catch_up):
            return
        self._held = deque(maxlen=MAX_HELD)
        node, subscriber = self._watches.node, self._watches.subscriber
        node.send(Envelope(office_of(self.topic), subscriber, Subscribe(self.topic)))
        node.ask(subscriber, self.topic, CatchUp(Cursor(self._epoch, self._seq)), when_done=self._caught_up)

    def _caught_up(self, done: Future[CaughtUp]) -> None:
        held, self._held = self._held, None
        if self.ended or not self._client.has_room(otherwise=self.catch_up):
            return
        try:
            result = done.result()
        except Refusal as refusal:
            self._refused(refusal)
            return
        for frame in result.frames:
            if self._watches.is_honest(self.topic, frame):
                self._client.push(frame)
        if not result.frames:  # says that the watch is live
            self._client.say(Ops(self.topic.rpartition("/")[2], result.cursor.epoch, result.cursor.seq, []))
        self._epoch, self._seq, self._live, self._told = result.cursor.epoch, result.cursor.seq, True, None
        if self._ask_again:
            self.catch_up()
        for batch in held or ():
            self.forward(batch)

    def _refused(self, refusal: Refusal) -> None:
        if refusal.code != self._told:
            self._told = refusal.code
            self._client.say(Refused(refusal.code, refusal.reason, self.topic.rpartition("/")[2]))
        if self._ask_again:
            self.catch_up()
        elif refusal.code not in ("unreachable", "no_host"):  # a link that comes up has its watches catch up
            self._watches.node.loop.call_later(RETRY_SECONDS, self.catch_up)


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

    def _changed(self, sessions: list[Session], some_removed: bool) -> None:
        if self._client.has_room(otherwise=self.start):
            self._client.say(SessionList(self._directory.newest() if some_removed else sessions, whole=some_removed))
        else:
            self.stop()
