"""One host's end of the bus."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

from bus.address import Address, host_of
from bus.codec import BadFrame, Envelope, decode, encode
from bus.messages import Ask, Message, Refusal, RefusedReply, Reply, Result
from bus.office import OFFICE, Office
from bus.requests import DEFAULT_TIMEOUT, Requests
from bus.sockets import new_context
from bus.supervisor import Supervisor
from bus.switch import Switch

log = logging.getLogger(__name__)
STOP_PATIENCE = 3.0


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
        self._requests = Requests(self.loop)
        self._switch = Switch(self.context, self._receive)
        self.supervisor.start(OFFICE, Office.start)

    def address(self, path: str) -> Address:
        return f"{self.name}/{path}"

    def send(self, envelope: Envelope) -> None:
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
        envelope = Envelope(to, sender, message, self._requests.next_id(), timeout)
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
            self.send(Envelope(ask.sender, ask.to, Reply(result), ask.request))

    def refuse(self, envelope: Envelope, refusal: Refusal) -> None:
        if envelope.request:
            self.send(
                Envelope(envelope.sender, envelope.to, RefusedReply(refusal.code, refusal.reason), envelope.request)
            )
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
        self._switch.close()
        self.context.term()

    def _receive(self, frame: bytes) -> None:
        try:
            envelope = decode(frame)
        except BadFrame as error:
            log.error("dropped a frame: %s", error)
            self.dead_letters["(frame)", "bad_frame"] += 1
            return
        message = envelope.message
        if host_of(envelope.to) != self.name:
            self.bounce(envelope, Refusal("no_host", f"There is no host called {host_of(envelope.to)!r}."))
        elif not isinstance(message, Reply | RefusedReply):
            self.supervisor.deliver(envelope)
        elif not self._requests.settle(envelope, message):
            self.bounce(envelope, Refusal("late", "nobody waits for this reply"))
