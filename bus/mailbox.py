"""A bounded, measured mailbox. It belongs to an address, so it outlasts the restarts of its actor."""

from collections import deque
from collections.abc import Callable
from queue import SimpleQueue
from time import monotonic
from typing import Any

from pykka._envelope import Envelope as PykkaEnvelope

from bus.codec import Envelope


class Letter:
    """An envelope, or a callback that an actor left for itself. It has the two fields that pykka reads."""

    __slots__ = ("arrived", "content", "owner")
    reply_to = None

    def __init__(self, content: Envelope | Callable[[], None], owner: object = None) -> None:
        self.content = content
        self.owner = owner
        self.arrived = monotonic()

    @property
    def message(self) -> "Letter":
        return self


class Mailbox:
    def __init__(self, capacity: int) -> None:
        self.capacity = capacity
        self.handled = 0
        self.refused = 0
        self.busy_seconds = 0.0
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
        self.post(Letter(envelope))
        return True

    def post(self, letter: Letter) -> None:
        """Add past the bound. Callbacks come this way: their number is limited by what the actor itself set going."""
        self._waiting.append(letter)
        self._announce()

    def envelopes(self) -> list[Envelope]:
        """Return the waiting envelopes, and leave them there."""
        contents = (getattr(letter, "content", None) for letter in self._waiting.copy())
        return [content for content in contents if isinstance(content, Envelope)]

    def clear(self) -> list[Envelope]:
        """Empty the mailbox of an actor that is not running, and return its envelopes."""
        envelopes = self.envelopes()
        while self._waiting:
            self.get()
        return envelopes

    def oldest_age(self) -> float:
        now = monotonic()
        return now - min((getattr(letter, "arrived", now) for letter in self._waiting.copy()), default=now)

    # What pykka expects of an inbox

    def put(self, envelope: PykkaEnvelope[Any], /) -> None:
        """Only ``stop`` comes this way. It passes the bound and the queue."""
        self._waiting.appendleft(envelope)
        self._announce()

    def get(self) -> Any:
        self._count.get()
        return self._waiting.popleft()

    def empty(self) -> bool:
        """pykka asks only in order to discard what a stopped actor left, which is kept for its successor."""
        return True

    def _announce(self) -> None:
        self._count.put(None)
        if self.on_arrival:
            self.on_arrival()
