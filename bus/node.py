"""One host's end of the bus."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any, Protocol

from bus.address import Address, host_of
from bus.codec import BadFrame, Envelope, decode, encode, heading
from bus.fence import FENCED, check_fence
from bus.messages import Ask, LinkChanged, Message, Refusal, RefusedReply, Reply, Result
from bus.office import OFFICE, Office
from bus.requests import DEFAULT_TIMEOUT, Requests
from bus.sockets import new_context
from bus.supervisor import Supervisor
from bus.switch import Switch
from bus.taps import Taps
from bus.trace import TRACE

log = logging.getLogger(__name__)
STOP_PATIENCE = 3.0


class Network(Protocol):
    """A node's links: those of a hub, or a host's one."""

    def forward(self, envelope: Envelope, frame: bytes) -> None: ...

    def is_busy(self, host: str) -> bool: ...

    def close(self) -> None: ...


class Node:
    """Routes envelopes. It is made on the event loop; any thread may send, ask, reply and publish."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.loop = asyncio.get_running_loop()
        self.context = new_context()
        self.supervisor = Supervisor(self)
        self.subscribers: dict[Address, frozenset[Address]] = {}
        self.dead_letters: Counter[tuple[str, str]] = Counter()
        """How many messages of each kind were not delivered, for each reason."""
        self.taps = Taps()
        self.network: Network | None = None
        self._requests = Requests(
            self.loop, lambda host: host != name and bool(self.network and self.network.is_busy(host))
        )
        self._switch = Switch(self.context, self._receive)
        self.supervisor.start(OFFICE, Office.start)

    def address(self, path: str) -> Address:
        return f"{self.name}/{path}"

    def send(self, envelope: Envelope) -> None:
        if FENCED:
            check_fence()
        self._switch.send(encode(envelope))

    def ask(
        self,
        sender: Address,
        to: Address,
        message: Ask[Result],
        timeout: float = DEFAULT_TIMEOUT,
        when_done: Callable[[Future[Result]], None] | None = None,
    ) -> Future[Result]:
        """The future always ends: with the result, or with a ``Refusal``, at the latest after ``timeout``."""
        envelope = Envelope(to, sender, message, self._requests.next_id(), timeout, TRACE.get())
        future: Future[Result] = Future()
        future.set_running_or_notify_cancel()  # an ask that has left cannot be called back
        if when_done:
            future.add_done_callback(when_done)
        self._requests.expect(envelope, future)
        self.on_loop(self._requests.set_deadline, envelope.request)
        self.send(envelope)
        return future

    def reply(self, ask: Envelope, result: Any) -> None:
        if ask.request:
            self.send(Envelope(ask.sender, ask.to, Reply(result), ask.request, trace=ask.trace))

    def refuse(self, envelope: Envelope, refusal: Refusal) -> None:
        if envelope.request:
            reply = RefusedReply(refusal.code, refusal.reason)
            self.send(Envelope(envelope.sender, envelope.to, reply, envelope.request, trace=envelope.trace))
        else:
            log.warning("%s refused %s: %s", envelope.to, type(envelope.message).__name__, refusal.reason)

    def bounce(self, envelope: Envelope, refusal: Refusal) -> None:
        """Count a dead letter, and tell its sender if it waits."""
        self.on_loop(self.dead_letters.update, [(type(envelope.message).__name__, refusal.code)])
        if envelope.request and not isinstance(envelope.message, Reply | RefusedReply):
            self.refuse(envelope, refusal)

    def publish(self, topic: Address, message: Message) -> None:
        """Tell every subscriber. A topic is its publisher's address, and its subscriptions outlast that actor."""
        for subscriber in self.subscribers.get(topic, ()):
            self.send(Envelope(subscriber, topic, message))

    def on_loop(self, callback: Callable[..., object], *arguments: Any) -> None:
        if self._switch.on_loop:
            callback(*arguments)
        elif not self.loop.is_closed():
            self.loop.call_soon_threadsafe(callback, *arguments)

    async def close(self) -> None:
        await self.supervisor.stop(STOP_PATIENCE)
        self._requests.fail_all(Refusal("unavailable", "The host is shutting down."))
        if self.network:
            self.network.close()
        self._switch.close()
        self.context.destroy()

    # On the loop

    def deliver_now(self) -> None:
        """Route what has been sent, without another round of the loop. Not for a handler to call."""
        self._switch.reader.drain()

    def route(self, envelope: Envelope, frame: bytes) -> None:
        """Every envelope comes through here, from this node's switch or from a link."""
        message = envelope.message
        if host_of(envelope.to) != self.name:
            if self.network:
                self.network.forward(envelope, frame)
            else:
                self.bounce(envelope, Refusal("no_host", f"There is no host called {host_of(envelope.to)!r}."))
            return
        if self.taps:
            self.taps.offer(envelope, len(frame))
        if not isinstance(message, Reply | RefusedReply):
            self.supervisor.deliver(envelope)
        elif not self._requests.settle(envelope, message):
            self.bounce(envelope, Refusal("late", "nobody waits for this reply"))

    def drop_frame(self, error: BadFrame) -> None:
        if not self.dead_letters["(frame)", "bad_frame"] % 1000:
            log.error("dropped a frame: %r", str(error))
        self.dead_letters["(frame)", "bad_frame"] += 1

    def link_changed(self, host: str, *, up: bool, silent_for: float = 0.0) -> None:
        if up:
            for envelope in self._requests.link_found(host):
                self.send(envelope)
        else:
            self._requests.link_lost(host)
            self.taps.end_those_of(host)
            others = (
                (topic, frozenset(each for each in some if host_of(each) != host))
                for topic, some in self.subscribers.items()
            )
            self.subscribers = {topic: rest for topic, rest in others if rest}
        # Straight to the mailboxes, so that it keeps its place among the link's own envelopes.
        office = self.address(OFFICE)
        for subscriber in self.subscribers.get(office, ()):
            self.supervisor.deliver(Envelope(subscriber, office, LinkChanged(host, up, silent_for)))

    def _receive(self, frame: bytes) -> None:
        try:
            envelope = decode(frame)
        except BadFrame as error:
            return self._turn_back(frame, error)
        return self.route(envelope, frame)

    def _turn_back(self, frame: bytes, error: BadFrame) -> None:
        """Spare an asker of this host the wait for its deadline."""
        self.drop_frame(error)
        to, sender, request, kind = heading(frame)
        if request and kind not in (Reply.__name__, RefusedReply.__name__):
            reason = f"This holds a value that cannot be passed on, such as an integer of over 64 bits. {error}"
            self.send(Envelope(sender, to, RefusedReply("bad_request", reason), request))
