"""Starts actors, and restarts them when they crash."""

import asyncio
import logging
import sys
import traceback
from collections.abc import Callable
from contextlib import suppress
from time import monotonic, time
from typing import TYPE_CHECKING, Any, Literal

import pykka
from msgspec import Struct

from bus.address import Address, path_of
from bus.codec import Envelope
from bus.mailbox import Mailbox
from bus.messages import Refusal
from bus.want import is_want

if TYPE_CHECKING:
    from bus.actor import Actor
    from bus.node import Node

log = logging.getLogger(__name__)
RESTART_PATIENCE = 1.0
"""Seconds for an actor to finish the message in hand, before a restart abandons it."""
SHUTTING_DOWN = "The host is shutting down."
MAX_FRAMES, MAX_TRACEBACK = 100, 16_000

Factory = Callable[["Cell"], pykka.ActorRef[Any]]
"""Starts an instance, as ``SomeActor.start(cell, ...)`` does."""

CellState = Literal["running", "restarting", "parked", "stopped"]


class Policy(Struct, frozen=True):
    capacity: int = 1_000
    first_backoff: float = 0.05
    """Seconds before the first restart. It doubles with each crash in a row."""
    budget: int = 5
    """Crashes in a row that are restarted. One more parks the actor."""
    stable_after: float = 30.0
    """An instance that lived this long gets the whole budget back."""
    parked_for: float = 60.0
    """A parked actor refuses everything for this long, and then has one more try."""
    parked_for_want: float = 2.0
    """The same for want of disk space or of a parked actor."""


DEFAULT_POLICY = Policy()


class Cell:
    """One address with its mailbox and its current instance. Used on the loop only."""

    def __init__(self, node: "Node", address: Address, factory: Factory, policy: Policy) -> None:
        self.node = node
        self.address = address
        self.mailbox = Mailbox(policy.capacity)
        self.state: CellState = "restarting"
        self.restarts = 0
        self.restart_request = 0
        self.last_failure: str | None = None
        self.failed_at: int | None = None
        self.traceback: str | None = None
        self.actor: Actor | None = None
        """The current instance, which enters itself here."""
        self._factory = factory
        self._policy = policy
        self._crashes = 0
        self._in_want = False
        self._born = 0.0
        self._gone = asyncio.Event()
        self._respawn: asyncio.TimerHandle | None = None
        self._replacing: asyncio.Task[None] | None = None

    def deliver(self, envelope: Envelope) -> None:
        if self.state in ("parked", "stopped"):
            self.node.bounce(envelope, self._out_of_service())
        elif not self.mailbox.offer(envelope):
            self.node.bounce(envelope, Refusal("busy", f"{self.address} is busy: its mailbox is full. Try again."))

    def spawn(self) -> None:
        if self.state == "stopped":
            return
        self.state, self._born = "running", monotonic()
        try:
            self._factory(self)
        except Exception as error:  # for one, no thread could be had
            self.ended(error)

    def ended(self, failure: BaseException | None) -> None:
        self.actor = None
        if self.state == "stopped" or self._replacing:
            self._gone.set()
        elif failure:
            self._crashed(failure)
        elif self.mailbox.envelopes():  # one came while it was retiring
            self.spawn()
        else:
            del self.node.supervisor.cells[self.address]

    async def stop(self) -> None:
        self.state = "stopped"
        if self.actor:
            self.actor.stop()
            await self._gone.wait()

    def restart(self) -> asyncio.Task[None]:
        """Replace the instance, whatever its state. Mail waits meanwhile."""
        self._replacing = self._replacing or asyncio.create_task(self._replace())
        return self._replacing

    def stack(self) -> list[str]:
        """The frames of the instance's thread, without their variables."""
        thread = self.actor.thread if self.actor else None
        frame = sys._current_frames().get(thread.ident or 0) if thread else None
        return traceback.format_stack(frame, MAX_FRAMES) if frame else []

    async def _replace(self) -> None:
        if self._respawn:
            self._respawn.cancel()
        if self.actor:
            self.actor.retire()
        while self.actor:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._gone.wait(), RESTART_PATIENCE)
            if self.actor and (letter := self.mailbox.in_hand):
                self._note_failure(f"Restarted while stuck in {letter.name}", "".join(self.stack()))
                log.warning("%s is abandoned, stuck at:\n%s", self.address, self.traceback)
                await self.actor.abandon(RESTART_PATIENCE)
                self.ended(None)
        self._gone.clear()
        self._replacing, self._crashes = None, 0
        self.restarts += 1
        self.spawn()

    def _note_failure(self, summary: str, frames: str) -> None:
        self.last_failure, self.traceback, self.failed_at = summary, frames[-MAX_TRACEBACK:], round(time() * 1000)

    def _crashed(self, failure: BaseException) -> None:
        policy = self._policy
        self._note_failure(f"{type(failure).__name__}: {failure}", "".join(traceback.format_exception(failure)))
        self.restarts += 1
        was_in_want, self._in_want = self._in_want, is_want(failure)
        afresh = monotonic() - self._born > policy.stable_after or (was_in_want and not self._in_want)
        self._crashes = 1 if afresh else self._crashes + 1
        if self._crashes <= policy.budget:
            self.state = "restarting"
            self._respawn = self.node.loop.call_later(policy.first_backoff * 2 ** (self._crashes - 1), self.spawn)
            return
        self.state = "parked"
        wait = policy.parked_for_want if self._in_want else policy.parked_for
        self._respawn = self.node.loop.call_later(wait, self.spawn)
        for envelope in self.mailbox.clear():
            self.deliver(envelope)

    def _out_of_service(self) -> Refusal:
        if self.state == "stopped":
            return Refusal("unavailable", SHUTTING_DOWN)
        return Refusal("unavailable", f"{self.address} keeps crashing and is parked for now: {self.last_failure}")


class Supervisor:
    """Used on the loop only."""

    def __init__(self, node: "Node") -> None:
        self.cells: dict[Address, Cell] = {}
        self._node = node
        self._is_stopping = False
        self._on_demand: dict[str, tuple[Factory, Policy]] = {}

    def start(self, path: str, factory: Factory, policy: Policy = DEFAULT_POLICY) -> Cell:
        cell = Cell(self._node, self._node.address(path), factory, policy)
        self.cells[cell.address] = cell
        cell.spawn()
        return cell

    def start_on_demand(self, kind: str, factory: Factory, policy: Policy = DEFAULT_POLICY) -> None:
        """Have any message to ``kind`` or ``kind/NAME`` start that actor. It may retire with ``stop``."""
        self._on_demand[kind] = (factory, policy)

    def deliver(self, envelope: Envelope) -> None:
        if cell := self.cells.get(envelope.to):
            return cell.deliver(envelope)
        path = path_of(envelope.to)
        if self._is_stopping:  # ``no_actor`` would tell the asker to give up
            return self._node.bounce(envelope, Refusal("unavailable", SHUTTING_DOWN))
        if recipe := self._on_demand.get(path.rpartition("/")[0] or path):
            return self.start(path, *recipe).deliver(envelope)
        return self._node.bounce(envelope, Refusal("no_actor", f"There is no actor {envelope.to}."))

    async def stop(self, patience: float) -> None:
        """Stop the actors, the last started first. One that is stuck is left to end with the process."""
        self._is_stopping = True
        for cell in reversed(list(self.cells.values())):
            began = monotonic()
            await asyncio.wait([asyncio.create_task(cell.stop())], timeout=max(patience, 0))
            patience -= monotonic() - began
