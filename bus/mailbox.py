"""A bounded, measured mailbox. It belongs to an address, so it outlasts the restarts of its actor."""

from collections import deque
from collections.abc import Callable
from functools import partial
from queue import SimpleQueue
from time import monotonic
from typing import Any

from pykka._envelope import Envelope as PykkaEnvelope

from bus.codec import Envelope
from bus.meter import Meter


class Letter:
    """An envelope, or a callback that an actor left for itself. Like pykka's envelopes, it has a ``message``."""

    __slots__ = ("arrived", "content", "owner", "taken", "trace")

    def __init__(self, content: Envelope | Callable[[], None], owner: object = None, trace: int = 0) -> None:
        self.content = content
        self.owner = owner
        self.trace = trace
        self.arrived = self.taken = monotonic()

    @property
    def name(self) -> str:
        """The kind of a message, or where a callback was written, as in ``Driver._read``."""
        content = self.content
        if isinstance(content, Envelope):
            return type(content.message).__name__
        while isinstance(content, partial):
            content = content.func
        name: str = getattr(content, "__qualname__", type(content).__name__)
        return name.replace(".<locals>", "").replace(".<lambda>", "")

    @property
    def message(self) -> "Letter":
        return self


class Mailbox:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.refused = 0
        self.meter = Meter()
        self.in_hand: Letter | None = None
        self.on_arrival: Callable[[], None] | None = None
        self._waiting: deque[Any] = deque()
        self._count: SimpleQueue[None] = SimpleQueue()  # a semaphore, but in C

    def __len__(self) -> int:
        return len(self._waiting)

    def offer(self, envelope: Envelope) -> bool:
        """Add an envelope unless the mailbox is full."""
        if len(self._waiting) >= self.capacity:
            self.refused += 1
            return False
        self.post(Letter(envelope, None, envelope.trace))
        return True

    def post(self, letter: Letter) -> None:
        """Add past the bound. Callbacks come this way: their number is limited by what the actor itself set going."""
        self._waiting.append(letter)
        self._announce()

    def letters(self) -> list[Letter]:
        """Return what waits, and leave it there."""
        return [letter for letter in self._waiting.copy() if isinstance(letter, Letter)]

    def envelopes(self) -> list[Envelope]:
        return [letter.content for letter in self.letters() if isinstance(letter.content, Envelope)]

    def clear(self) -> list[Envelope]:
        """Empty the mailbox of an actor that is not running, and return its envelopes."""
        envelopes = self.envelopes()
        while self._waiting:
            self.get()
        return envelopes

    def oldest_age(self) -> float:
        now = monotonic()
        return now - min((letter.arrived for letter in self.letters()), default=now)

    # What pykka expects of an inbox

    def put(self, envelope: PykkaEnvelope[Any] | Letter, /) -> None:
        """An order to stop, or the rest of a step. It passes the bound and the queue."""
        self._waiting.appendleft(envelope)
        self._announce()

    def get(self) -> Any:
        self.wait()
        return self.take()

    def wait(self) -> None:
        """Each wait is for one ``take``."""
        self._count.get()

    def take(self) -> Any:
        return self._waiting.popleft()

    def _announce(self) -> None:
        self._count.put(None)
        if self.on_arrival:
            self.on_arrival()
