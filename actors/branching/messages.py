"""What a session is asked about rewinds and forks."""

from msgspec import Struct

from actors.branching.shapes import ForkOrigin
from actors.changes.shapes import Restoration
from actors.session.summary import Session
from bus.messages import Ask
from wrappers.accounts import DEFAULT_ACCOUNT
from wrappers.prompt import Attachment
from wrappers.timeline.state import TimelineState


class RewindPoint(Struct, frozen=True):
    """A turn that has ended, with the start of its prompt. A refusal says why only files can be rewound there."""

    turn: int
    prompt: str
    conversation_refusal: str | None
    first_item: int | None = None
    last_item: int = 0


class ListRewindPoints(Ask[list[RewindPoint]], frozen=True):
    pass


class Branched(Struct, frozen=True):
    """The rewound session or the fork, and the prompt of the first turn that its conversation no longer has."""

    session: Session
    text: str = ""
    attachments: tuple[Attachment, ...] = ()


class Rewind(Ask[Branched], frozen=True):
    turn: int
    conversation: bool
    files: bool
    expected: str | None


class Redo(Ask[Session], frozen=True):
    expected: str | None


class PreviewFiles(Ask[Restoration], frozen=True):
    """Of a rewind to before ``turn``, or else of a redo."""

    turn: int | None


class ForkPlan(Struct, frozen=True):
    """All that a fork starts from, besides the items that the journal copies."""

    origin: ForkOrigin
    harness: str
    cwd: str
    title: str
    model: str | None
    timeline: TimelineState
    text: str
    attachments: tuple[Attachment, ...]
    requested_account: str | None = None
    account: str = DEFAULT_ACCOUNT
    open_runs: tuple[int, ...] = ()  # their cards, of which nothing would update a copy


class PlanFork(Ask[ForkPlan], frozen=True):
    """Up to just before ``turn``, or else with every turn that has ended. It changes nothing."""

    turn: int | None


class BeginFork(Ask[Session], frozen=True):
    """Like ``Create``, it makes the session that it is sent to. Repeating it changes nothing."""

    plan: ForkPlan
    title: str | None
