"""The two kinds of actor: on a thread of its own, and on the node's event loop."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from threading import Lock, Thread, current_thread
from time import monotonic
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

import pykka

from bus.address import Address
from bus.codec import Envelope
from bus.fence import Abandoned, fence
from bus.mailbox import Letter, Mailbox
from bus.messages import Ask, Message, Refusal, Result
from bus.requests import DEFAULT_TIMEOUT
from bus.trace import TRACE

if TYPE_CHECKING:
    from bus.supervisor import Cell

log = logging.getLogger(__name__)
Method = TypeVar("Method", bound=Callable[..., Any])


def handler(method: Method) -> Method:
    """Make a method handle the type of its ``message`` parameter. What it returns is the reply to an ask."""
    method.handles = method.__annotations__["message"]  # type: ignore[attr-defined]
    return method


def _raise(error: BaseException) -> None:
    raise error


class Actor(pykka.ThreadingActor):
    """A supervised actor with a thread of its own.

    A ``Refusal`` from a handler goes back to the asker. Any other exception ends this instance, and the
    supervisor starts another on the same mailbox.
    """

    use_daemon_thread = True
    handlers: ClassVar[dict[type, Callable[[Any, Any], Any]]]

    def __init_subclass__(cls) -> None:
        members = (member for base in reversed(cls.__mro__) for member in vars(base).values())
        cls.handlers = {member.handles: member for member in members if hasattr(member, "handles")}

    def __init__(self, cell: "Cell") -> None:
        self.cell = cell
        self.node = cell.node
        self.address = cell.address
        self.mailbox = cell.mailbox
        self.envelope: Envelope | None = None
        """The one in hand, until it is answered."""
        self._failure: BaseException | None = None
        self.thread: Thread | None = None
        self._turn = Lock()  # held by whichever thread acts for this instance
        self._abandoned = False
        self._has_stopped = False
        self._timers: dict[object, asyncio.TimerHandle] = {}  # used on the loop
        super().__init__()
        cell.actor = self

    # Hooks

    def started(self) -> None:
        """Runs before the first message, also after a restart."""

    def handled(self) -> None:
        """Runs after ``started`` and after each message or callback."""

    def stopped(self) -> None:
        """Runs last, after a stop or a crash, even if ``started`` did not finish.

        If the actor is restarted while stuck, this runs on another thread, and the stuck one does nothing more.
        """

    # Talking

    @property
    def sender(self) -> Address:
        """Of the message in hand."""
        assert self.envelope
        return self.envelope.sender

    @property
    def request(self) -> int:
        """The id of the ask in hand. It is the same when an ask is sent again."""
        assert self.envelope
        return self.envelope.request

    def tell(self, to: Address, message: Message) -> None:
        self.node.send(Envelope(to, self.address, message))

    def ask(
        self,
        to: Address,
        message: Ask[Result],
        then: Callable[[Future[Result]], None],
        timeout: float = DEFAULT_TIMEOUT,
    ) -> None:
        """Ask without waiting. ``then`` runs in this actor, in order with its other messages."""
        trace = TRACE.get()
        self.node.ask(self.address, to, message, timeout, lambda done: self.soon(partial(then, done), trace))

    def call(self, to: Address, message: Ask[Result], timeout: float = DEFAULT_TIMEOUT) -> Result:
        """Ask and wait. Only for an actor that asks nobody itself, so that no cycle can form."""
        return self.node.ask(self.address, to, message, timeout).result()

    def defer(self) -> Envelope:
        """Take the ask in hand, to answer later with ``node.reply`` or ``node.refuse``."""
        envelope, self.envelope = self.envelope, None
        assert envelope
        return envelope

    def answer_after(self, work: Future[Any]) -> None:
        """Defer the ask in hand, and answer it once ``work`` ends on another thread."""
        ask = self.defer()
        work.add_done_callback(lambda done: self.soon(partial(self.answer, ask, done)))

    def answer(self, ask: Envelope, done: Future[Any]) -> None:
        """Answer a deferred ask with the result or the refusal of work that has ended."""
        try:
            self.node.reply(ask, done.result())
        except Refusal as refusal:
            self.node.refuse(ask, refusal)

    def soon(self, callback: Callable[[], None], trace: int = 0) -> None:
        """Run ``callback`` in this actor, unless it has ended by then. Any thread may call this."""
        self.mailbox.post(Letter(callback, self, trace))

    def later(self, seconds: float, callback: Callable[[], None]) -> None:
        self.node.on_loop(self._start_timer, seconds, callback)

    def _start_timer(self, seconds: float, callback: Callable[[], None]) -> None:
        def ring() -> None:
            del self._timers[key]
            self.soon(callback)

        key = object()
        self._timers[key] = self.node.loop.call_later(seconds, ring)

    def step_in(self, step: Callable[[], bool], rest: Callable[[], None]) -> bool:
        """On the loop: take a short step for this actor, which spares waking its thread. Return False if it is busy.

        The step must never block. If it returns True, ``rest`` runs in the actor before anything else does.
        """
        if self.mailbox or not self._turn.acquire(blocking=False):
            return False
        began = monotonic()
        try:
            if not self.actor_stopped.is_set() and step():
                self.mailbox.put(Letter(rest, self))
        except BaseException as error:
            self.mailbox.put(Letter(partial(_raise, error), self))
        self.mailbox.meter.note(began, monotonic())
        self._turn.release()
        self.node.deliver_now()
        return True

    # The supervisor's side, on the loop

    def retire(self) -> None:
        """Stop before the next message. Unlike with ``stop``, a successor would pass over the order."""
        self.mailbox.put(Letter(self._stop, self))

    async def abandon(self, patience: float) -> None:
        """Give up on a stuck instance, and let go of what it holds."""
        assert self.thread
        self._abandoned = True
        self.actor_stopped.set()
        pykka.ActorRegistry.unregister(self.actor_ref)
        envelope = self.envelope
        fence(self.thread)
        self.mailbox.in_hand = None
        if envelope:
            reason = f"{self.address} was stuck and has been restarted, so this may or may not have been done."
            self.node.refuse(envelope, Refusal("outcome_unknown", reason))
        cleaner = Thread(target=self._clean_up, name=f"cleaning up {self.address}", daemon=True)
        cleaner.start()
        await asyncio.to_thread(cleaner.join, patience)
        fence(cleaner)

    def _clean_up(self) -> None:
        try:
            self._run_stopped()
        except BaseException as error:
            log.warning("%s could not clean up after its stuck thread: %r", self.address, error)

    def _run_stopped(self) -> None:
        if not self._has_stopped:
            self._has_stopped = True
            self.stopped()

    # pykka's side

    def _create_actor_inbox(self) -> Mailbox:  # type: ignore[override]
        return self.mailbox

    def _actor_loop(self) -> None:
        """pykka's own would answer ``Abandoned`` by stopping every actor."""
        self.thread = current_thread()
        with suppress(Abandoned):
            with self._turn:
                self.on_start()
            while not self.actor_stopped.is_set():
                self.mailbox.wait()
                with self._turn:
                    self._handle_receive(self.mailbox.take().message)

    def on_start(self) -> None:
        self.mailbox.in_hand = letter = Letter(self.started)
        self._guarded(self.started)
        if self.mailbox.in_hand is letter:
            self.mailbox.in_hand = None

    def on_receive(self, message: Letter) -> None:
        mailbox, content = self.mailbox, message.content
        message.taken = began = monotonic()
        mailbox.in_hand = message
        outer = TRACE.set(message.trace)
        if isinstance(content, Envelope):
            self._guarded(lambda: self._handle(content, began - message.arrived))
        elif message.owner is self:
            self._guarded(content)
        TRACE.reset(outer)
        if mailbox.in_hand is message:  # otherwise this instance has ended, and there may be a successor
            mailbox.in_hand = None
            mailbox.meter.note(began, monotonic())

    def on_stop(self) -> None:
        self.mailbox.in_hand = Letter(self.stopped)
        try:
            self._run_stopped()
        finally:
            self.node.on_loop(self._report_end)

    def _report_end(self) -> None:
        while self._timers:  # each would keep all of this instance in memory until it rang
            self._timers.popitem()[1].cancel()
        if not self._abandoned:
            self.mailbox.in_hand = None
            self.cell.ended(self._failure)

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            work()
            if not self.actor_stopped.is_set():
                self.handled()
        except BaseException as error:  # left to pykka, SystemExit would stop every actor
            if self._abandoned:
                return
            log.exception("%s crashed", self.address)
            self._failure = error
            if self.envelope:
                self.node.refuse(self.defer(), Refusal("crashed", f"{self.address} crashed and restarts: {error}"))
            self._stop()

    def _handle(self, envelope: Envelope, waited: float) -> None:
        method = self.handlers.get(type(envelope.message))
        if method is None:
            kind = type(envelope.message).__name__
            return self.node.bounce(envelope, Refusal("unhandled", f"{self.address} does not take {kind}"))
        if envelope.request and waited > envelope.timeout:  # the asker has been told that it failed
            return self.node.bounce(envelope, Refusal("timeout", f"{self.address} was too busy to answer in time"))
        self.envelope = envelope
        try:
            result = method(self, envelope.message)
        except Refusal as refusal:
            return self.node.refuse(self.defer(), refusal)
        if self.envelope:
            self.node.reply(envelope, result)  # while still in hand, so that it is refused if this fails
            self.envelope = None
        return None


class LoopActor(Actor):
    """An actor that runs on the node's event loop, beside the sockets it serves. It must never block."""

    _pumping = False

    def soon(self, callback: Callable[[], None], trace: int = 0) -> None:
        self.node.on_loop(super().soon, callback, trace)

    def call(self, to: Address, message: Ask[Result], timeout: float = DEFAULT_TIMEOUT) -> Result:
        raise RuntimeError("waiting here would stop the loop that carries the reply")

    def _start_actor_loop(self) -> None:
        self.mailbox.on_arrival = None
        self.on_start()
        self.mailbox.on_arrival = self._pump
        self._pump()

    def _pump(self) -> None:
        if self._pumping:
            return
        self._pumping = True
        while self.mailbox and not self.actor_stopped.is_set():
            self._handle_receive(self.mailbox.get().message)
        self._pumping = False
