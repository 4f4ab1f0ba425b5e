"""Starts actors, and restarts them when they crash."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from time import monotonic
from typing import TYPE_CHECKING, Any, Literal

import pykka

from bus.address import Address, path_of
from bus.codec import Envelope
from bus.mailbox import Mailbox
from bus.messages import Refusal

if TYPE_CHECKING:
    from bus.node import Node

Factory = Callable[["Cell"], pykka.ActorRef[Any]]
"""Starts an instance, as ``SomeActor.start(cell, ...)`` does."""

CellState = Literal["running", "restarting", "parked", "stopped"]


@dataclass(frozen=True)
class Policy:
    capacity: int = 1_000
    first_backoff: float = 0.05
    """Seconds before the first restart. It doubles with each crash in a row."""
    budget: int = 5
    """Crashes in a row that are restarted. One more parks the actor."""
    stable_after: float = 30.0
    """An instance that lived this long gets the whole budget back."""
    parked_for: float = 60.0
    """A parked actor refuses everything for this long, and then has one more try."""


DEFAULT_POLICY = Policy()


class Cell:
    """One address with its mailbox and its current instance. Used on the loop only."""

    def __init__(self, node: "Node", address: Address, factory: Factory, policy: Policy) -> None:
        self.node = node
        self.address = address
        self.mailbox = Mailbox(policy.capacity)
        self.state: CellState = "restarting"
        self.restarts = 0
        self.last_failure: str | None = None
        self.instance: pykka.ActorRef[Any] | None = None
        self._factory = factory
        self._policy = policy
        self._crashes = 0
        self._born = 0.0
        self._gone = asyncio.Event()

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
            self.instance = self._factory(self)
        except Exception as error:  # for one, no thread could be had
            self.ended(error)

    def ended(self, failure: BaseException | None) -> None:
        self.instance = None
        if self.state == "stopped":
            self._gone.set()
        elif failure:
            self._crashed(failure)
        elif self.mailbox.envelopes():  # one came while it was retiring
            self.spawn()
        else:
            del self.node.supervisor.cells[self.address]

    async def stop(self) -> None:
        self.state = "stopped"
        if self.instance:
            self.instance.stop(block=False)
            await self._gone.wait()

    def _crashed(self, failure: BaseException) -> None:
        policy = self._policy
        self.last_failure = f"{type(failure).__name__}: {failure}"
        self.restarts += 1
        self._crashes = 1 if monotonic() - self._born > policy.stable_after else self._crashes + 1
        if self._crashes <= policy.budget:
            self.state = "restarting"
            self.node.loop.call_later(policy.first_backoff * 2 ** (self._crashes - 1), self.spawn)
            return
        self.state = "parked"
        self.node.loop.call_later(policy.parked_for, self.spawn)
        for envelope in self.mailbox.clear():
            self.deliver(envelope)

    def _out_of_service(self) -> Refusal:
        if self.state == "stopped":
            return Refusal("unavailable", "The host is shutting down.")
        return Refusal("unavailable", f"{self.address} keeps crashing and is parked for now: {self.last_failure}")


class Supervisor:
    """Used on the loop only."""

    def __init__(self, node: "Node") -> None:
        self.cells: dict[Address, Cell] = {}
        self._node = node
        self._on_demand: dict[str, tuple[Factory, Policy]] = {}

    def start(self, path: str, factory: Factory, policy: Policy = DEFAULT_POLICY) -> Cell:
        cell = Cell(self._node, self._node.address(path), factory, policy)
        self.cells[cell.address] = cell
        cell.spawn()
        return cell

    def start_on_demand(self, kind: str, factory: Factory, policy: Policy = DEFAULT_POLICY) -> None:
        """Have any message to ``kind/NAME`` start that actor. It retires with ``stop``, and then holds no thread."""
        self._on_demand[kind] = (factory, policy)

    def deliver(self, envelope: Envelope) -> None:
        if cell := self.cells.get(envelope.to):
            return cell.deliver(envelope)
        path = path_of(envelope.to)
        if recipe := self._on_demand.get(path.rpartition("/")[0]):
            return self.start(path, *recipe).deliver(envelope)
        return self._node.bounce(envelope, Refusal("no_actor", f"There is no actor {envelope.to}."))

    async def stop(self, patience: float) -> None:
        """Stop the actors, the last started first. One that is stuck is left to end with the process."""
        self._on_demand.clear()
        for cell in reversed(list(self.cells.values())):
            began = monotonic()
            await asyncio.wait([asyncio.create_task(cell.stop())], timeout=max(patience, 0))
            patience -= monotonic() - began
