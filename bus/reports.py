"""What an operator sees of actors and of their mail."""

from time import monotonic
from typing import Any, Literal

from msgspec import Struct

from bus.address import Address
from bus.codec import Envelope
from bus.mailbox import Letter
from bus.redaction import redact
from bus.supervisor import Cell, CellState
from bus.trace import trace_id

STUCK_SECONDS = 5.0
BACKED_UP_SECONDS = 1.0
MAX_PEEKED = 100

Trouble = Literal["stuck", "backed_up", "parked", "restarting"]


class ActorReport(Struct, frozen=True):
    """``mailbox`` is the number of messages that wait, and ``refused`` how many found it full.

    ``rate`` (messages a second) and the handling times ``p50_ms`` and ``p99_ms`` cover the last 30 to 60 seconds.
    ``in_hand`` names the message being handled. ``failed_at`` is the time of ``last_failure``, in epoch milliseconds.
    """

    address: Address
    kind: str
    state: CellState
    mailbox: int
    capacity: int
    oldest_ms: float
    handled: int
    refused: int
    busy_ms: float
    restarts: int
    last_failure: str | None
    rate: float = 0.0
    p50_ms: float | None = None
    p99_ms: float | None = None
    in_hand: str | None = None
    in_hand_ms: float | None = None
    failed_at: int | None = None
    trouble: Trouble | None = None


class LetterReport(Struct, frozen=True):
    """A message or, with no ``sender``, a callback that the actor left for itself. ``age_ms`` is since it arrived."""

    kind: str
    sender: Address | None
    age_ms: float
    trace: str | None
    contents: dict[str, Any] | None


class ActorDetail(Struct, frozen=True):
    """``waiting`` has the first 100 messages. ``stack`` has the thread's frames, the innermost last.

    It is empty for an actor that has no thread: one that is not running, or one ``on_loop``, the host's event loop.
    ``traceback`` is that of the last failure.
    """

    actor: ActorReport
    in_hand: LetterReport | None
    waiting: list[LetterReport]
    on_loop: bool
    stack: list[str]
    traceback: str | None


class DeadLetters(Struct, frozen=True):
    kind: str
    reason: str
    count: int


def report(cell: Cell) -> ActorReport:
    mailbox, now = cell.mailbox, monotonic()
    letter, oldest = mailbox.in_hand, mailbox.oldest_age()
    held = max(0.0, now - letter.taken) if letter else 0.0
    recent = mailbox.meter.read(now)
    return ActorReport(
        address=cell.address,
        kind=cell.address.split("/")[1],
        state=cell.state,
        mailbox=len(mailbox),
        capacity=mailbox.capacity,
        oldest_ms=_ms(oldest),
        handled=mailbox.meter.handled,
        refused=mailbox.refused,
        busy_ms=_ms(mailbox.meter.busy_seconds),
        restarts=cell.restarts,
        last_failure=cell.last_failure,
        rate=recent.rate,
        p50_ms=recent.p50_ms,
        p99_ms=recent.p99_ms,
        in_hand=letter.name if letter else None,
        in_hand_ms=_ms(held) if letter else None,
        failed_at=cell.failed_at,
        trouble=_trouble(cell, held, oldest),
    )


def detail(cell: Cell, *, contents: bool) -> ActorDetail:
    letter, thread = cell.mailbox.in_hand, cell.actor.thread if cell.actor else None
    return ActorDetail(
        actor=report(cell),
        in_hand=_describe(letter, contents) if letter else None,
        waiting=[_describe(each, contents) for each in cell.mailbox.letters()[:MAX_PEEKED]],
        on_loop=bool(cell.actor and not thread),
        stack=cell.stack(),
        traceback=cell.traceback,
    )


def _trouble(cell: Cell, held: float, oldest: float) -> Trouble | None:
    if cell.state == "parked" or cell.state == "restarting":
        return cell.state
    if held >= STUCK_SECONDS:
        return "stuck"
    return "backed_up" if oldest >= BACKED_UP_SECONDS or 2 * len(cell.mailbox) >= cell.mailbox.capacity else None


def _describe(letter: Letter, contents: bool) -> LetterReport:
    envelope = letter.content if isinstance(letter.content, Envelope) else None
    return LetterReport(
        kind=letter.name,
        sender=envelope.sender if envelope else None,
        age_ms=_ms(monotonic() - letter.arrived),
        trace=trace_id(letter.trace),
        contents=redact(envelope.message) if envelope and contents else None,
    )


def _ms(seconds: float) -> float:
    return round(seconds * 1000, 1)
