"""What the journal is asked, and what it publishes."""

from typing import NamedTuple

from msgspec import Struct, field

from actors.session.summary import Session
from bus.messages import Ask, Message, Secret
from wrappers.prompt import Image, Prompt
from wrappers.timeline.charges import Charge
from wrappers.timeline.items import Turn

JOURNAL = "journal"
CHARGES = f"{JOURNAL}/charges"


class HideItems(Struct, frozen=True, tag=True):
    """Set aside the items from ``first`` on."""

    rewind: int
    first: int


class RevealItems(Struct, frozen=True, tag=True):
    rewind: int


class CopyItems(Struct, frozen=True, tag=True):
    """Copy another session's items up to ``last``, with their prompts and images."""

    source: str
    last: int


Rearrangement = HideItems | RevealItems | CopyItems


class Checkpoint(Ask[None], frozen=True):
    """Stored whole or not at all, and only directly on top of the revision before it.

    ``items`` has a line of JSON for each of ``item_ids``.
    """

    summary: Session
    revision: int
    record: bytes
    unfinished: bool
    item_ids: list[int]
    items: bytes
    removed: list[int]
    prompts: Secret[list[Prompt]]  # notifications among them
    images: dict[str, Image]
    rearrangement: Rearrangement | None = None  # made before ``items`` are stored
    charges: tuple[Charge, ...] = ()


class Payer(NamedTuple):
    """Whose charges they are. An unknown account is empty."""

    harness: str
    session: str
    project: str
    account: str = ""

    @classmethod
    def of(cls, session: Session) -> "Payer":
        project = session.guest_of or (session.worktree.project if session.worktree else session.cwd)
        return cls(session.harness, session.id, project, session.account or "")


class RecordCharges(Ask[None], frozen=True):
    payer: Payer
    charges: tuple[Charge, ...]


class Charged(Message, frozen=True):
    """Published under ``CHARGES`` once the ledger has changed. ``from_stores`` are an ingested batch's sessions."""

    from_stores: tuple[str, ...] = ()


class Mark(Struct, frozen=True):
    """How far an entry of a store has been read for its charges. ``version`` is empty until its end was reached."""

    version: str = ""
    cursor: str = ""
    session: str | None = None
    title: str | None = None


class Ingest(Ask[None], frozen=True):
    """Charges from the stores, made by ``as_batch``, with the marks that they lead to. A null mark is forgotten.

    ``heirs`` take over the charges of the stored conversations that name them.
    """

    charges: str
    marks: dict[str, Mark | None]
    heirs: dict[str, Payer] = field(default_factory=dict)


class Stored(Struct, frozen=True):
    revision: int
    record: bytes


class LoadSession(Ask[Stored | None], frozen=True):
    session: str


class LoadPrompt(Ask[Prompt | None], frozen=True):
    session: str
    prompt: str


class LoadImage(Ask[Image | None], frozen=True):
    session: str
    name: str


class RecentPrompts(Ask[list[str]], frozen=True):
    """The texts of a session's prompts, or of the first prompt of each session: the newest first, and each once."""

    session: str | None


class StoredPage(Struct, frozen=True):
    """A ``Page`` as JSON, and the id of its first item."""

    json: bytes
    first: int | None


class ReadItems(Ask[StoredPage], frozen=True):
    """Read forwards from ``after`` if it is given, and otherwise backwards from ``before`` or the end."""

    session: str
    limit: int
    before: int | None = None
    after: int | None = None
    parent: int | None = None  # only the items directly under this call


class TurnHeading(Struct, frozen=True):
    """The end of a turn, and the start of its prompt."""

    turn: Turn
    prompt: str


class ReadTurnHeadings(Ask[list[TurnHeading]], frozen=True):
    session: str


class UnreadEnd(NamedTuple):
    session: str
    item: int
    failed: bool


class Preview(NamedTuple):
    """The start of the last answer or of the failure, and the time of the end."""

    text: str
    time: int


class ReadPreviews(Ask[list[Preview]], frozen=True):
    ends: list[UnreadEnd]


class ListSessions(Ask[bytes], frozen=True):
    """Every summary, as a JSON list."""


class ListUnfinished(Ask[list[str]], frozen=True):
    """The sessions that have an agent, or a prompt that waits for one. ``at_work`` leaves out those that only rest."""

    at_work: bool = False


class Claim(Struct, frozen=True):
    """The agent's conversations that are, or were, a session's."""

    session: str
    harness: str
    conversations: list[str]


class ListClaims(Ask[list[Claim]], frozen=True):
    pass


class WasUsed(Ask[bool], frozen=True):
    harness: str


class SessionSaved(Message, frozen=True):
    """Published when a stored summary changes, before the checkpoint is acknowledged."""

    session: Session
