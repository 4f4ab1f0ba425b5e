"""What a checkpoint holds besides items: all that a session needs to carry on."""

from typing import Literal

from msgspec import Raw, Struct, field

from actors.branching.shapes import ForkOrigin, Rewinds
from actors.keeper.shapes import Staged
from actors.peers.shapes import Peering
from actors.runs.orders import Assignment
from actors.session.board import Board
from actors.session.budget_state import Budgeting
from actors.session.delegating import Delegating
from actors.session.notification_state import Notifications
from actors.session.question_state import Asked
from actors.session.quota_wait import Resumption
from actors.session.steers import Steers
from actors.session.summary import Queued
from actors.worktrees.setup import Preparation
from actors.worktrees.shapes import Worktree
from wrappers.accounts import DEFAULT_ACCOUNT
from wrappers.effects import HttpCall, HttpListen
from wrappers.harness import Mode, Start
from wrappers.timeline.items import User
from wrappers.timeline.state import TimelineState

Ending = Literal[
    "closed",
    "gave_up",
    "ignored_stop",
    "runaway",
    "torn_line",
    "unreadable",
    "idle",
    "disk_full",
    "restored",
    "moved",
    "over_budget",
]


class Run(Struct):
    """One process of the session's agent."""

    number: int
    start: Start
    wrapper_version: int
    wrapper_state: Raw = Raw(b"{}")
    offset: int = 0  # how much of the spool the timeline reflects
    lines: int = 0  # lines for the agent up to this number may be delivered
    handed: dict[int, User] = {}  # the prompt, less its text, in each line that has no receipt yet
    last_call: int = 0
    calls: dict[int, HttpCall] = {}  # those without a result
    held: User | None = None  # a prompt, less its text, for which a stalled wrapper has yet to write a line
    listen: HttpListen | None = None
    ending: Ending | None = None  # why we end the agent, saved before we do
    preparation: Preparation | None = None
    guard_told: list[str] = []  # the guard's responses that are on the timeline
    runaway: str = ""  # the figures at which the guard stopped it
    options: dict[str, str] = {}  # the launch options that it was started with
    own_processes: set[int] | None = set()  # its tree when it became ready; None until then
    stopped_turn: int | None = None  # the number of turns at the latest Stop
    resting_since: int | None = None
    approved_always: bool = False
    knows_secret: bool = False  # an answer that only this run can redact

    def is_unprepared(self) -> bool:
        """Whether the agent has yet to start, because its worktree is not set up."""
        return bool(self.preparation and self.preparation.is_pending())


class Record(Struct):
    harness: str
    cwd: str
    title: str | None
    model: str | None
    created: int
    updated: int
    epoch: str
    seq: int = 0
    revision: int = 0
    commands: list[int] = []  # the ids of the last asks that must not be carried out twice
    timeline: TimelineState = field(default_factory=TimelineState)
    queue: list[Queued] = []
    steers: Steers = field(default_factory=Steers)
    notifications: Notifications = field(default_factory=Notifications)
    peering: Peering = field(default_factory=Peering)
    asked: dict[str, Asked] = {}
    resumption: Resumption = field(default_factory=Resumption)
    assignment: Assignment | None = None
    delegating: Delegating = field(default_factory=Delegating)
    budgeting: Budgeting = field(default_factory=Budgeting)
    mode: Mode = "chat"  # of the latest run
    runs: int = 0
    run: Run | None = None
    worktree: Worktree | None = None
    guest_of: str | None = None  # the project of another session's worktree, if it was started in one
    title_is_chosen: bool = False  # by the person, and not made from the first prompt
    starred: bool = False
    archived: bool = False
    asleep: bool = False  # its agent was ended for being idle
    rewinds: Rewinds = field(default_factory=Rewinds)
    staged: Staged | None = None
    forked_from: ForkOrigin | None = None
    seen: int = 0  # the person has seen the items up to this id
    second_try: str | None = None  # the last prompt that was given a new agent because the first was lost
    reported_turn: int | None = None  # the start of the turn whose commits and pushes are yet to be looked for
    guard_stops: list[int] = []  # when the guard stopped it, in the last hour
    parked: bool = False
    git_events: list[str] = []  # the last that were marked
    stored: bool = False  # its items are in the agent's store, and not yet in the journal
    external: bool = False
    requested_account: str | None = None  # an account or a pool
    account: str = DEFAULT_ACCOUNT  # of the next run; that of the latest is the timeline's
    allowed_tools: set[str] = set()  # those of Outrider's to which the person said "always"
    board: Board = field(default_factory=Board)
    published_bytes: int = 0
    logging_in: bool = False  # its terminal is the account's login command
    plugin: str | None = None  # that which supplied its harness
    journaled_until: int | None = None  # items of the store that are later than this were made without us

    @property
    def project(self) -> str:
        return self.guest_of or (self.worktree.project if self.worktree else self.cwd)
