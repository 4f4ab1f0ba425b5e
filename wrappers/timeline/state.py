"""The part of a timeline that is saved with each checkpoint."""

from msgspec import Struct, field

from wrappers.timeline.anchors import Anchor
from wrappers.timeline.commands import SlashCommand
from wrappers.timeline.facts import Facts
from wrappers.timeline.items import (
    Failure,
    OpenItem,
    Outcome,
    User,
)
from wrappers.timeline.quota import Verdict
from wrappers.timeline.settings import SettingsState
from wrappers.timeline.snapshots import SnapshotState
from wrappers.timeline.steers import SteersState


class End(Struct, frozen=True):
    """The item with which a turn ended unasked, or with which a failure was told."""

    item: int
    failed: bool
    by_guard: bool = False
    by_budget: bool = False


class TimelineState(Struct):
    """All that a timeline needs to carry on after a restart."""

    last_id: int = 0
    turns: int = 0
    turn_started: int | None = None
    failure: Failure | None = None
    last_end: End | None = None
    alert: End | None = None  # the latest of those that told of trouble beside a turn
    last_outcome: Outcome | None = None  # of the latest turn that has ended
    fallback: str | None = None  # the latest notice that another model answered
    verdict: Verdict | None = None
    facts: Facts = field(default_factory=Facts)
    snapshots: SnapshotState = field(default_factory=SnapshotState)
    open: dict[str, OpenItem] = {}
    lasting: set[str] = set()
    unknown: dict[str, int] = {}
    sources: dict[str, list[int]] = {}  # the items that each of the agent's latest messages made
    steers: SteersState = field(default_factory=SteersState)
    commands: tuple[SlashCommand, ...] = ()
    settings: SettingsState = field(default_factory=SettingsState)
    tip: Anchor | None = None  # the end of the agent's context, where its wrapper can name it
    first_item: int | None = None  # of the latest turn
    unheeded: User | None = None  # the turn's prompt, less its text, until the agent shows that it has read it
    turn_anchor: Anchor | None = None  # where the context stood before that turn
    account: str | None = None  # under which the latest run was started
