"""A session as lists and clients see it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from actors.branching.shapes import ForkOrigin, Redoable
from actors.peers.shapes import Peer
from actors.runs.shapes import RunLink
from actors.session.board import BoardCount
from actors.session.notification_state import PendingNotifications
from actors.session.quota_wait import QuotaWait
from actors.worktrees.shapes import Worktree
from wrappers.harness import Mode
from wrappers.prompt import Identifier, Sender
from wrappers.timeline.facts import Facts
from wrappers.timeline.items import Failure

State = Literal["idle", "running", "requires_action", "stopped", "failed", "stale"]
Origin = Literal["person", "peer", "notification"]


class Queued(Struct, frozen=True):
    """A prompt that waits for its turn. ``preview`` is the start of its text."""

    id: str
    preview: str
    origin: Origin = "person"
    paused: bool = False
    edited_as: str | None = None  # the id under which the edited prompt is kept, and will be on the timeline
    review: bool = False  # it asks for a review, so it needs a turn of its own
    sender: Sender | None = None
    plugin: str | None = None


class Session(Struct, frozen=True, kw_only=True):
    """A conversation with one agent in one folder. Times are epoch milliseconds.

    The state ``stale`` means that its host is unreachable, and was ``last_seen`` then, by the hub's clock.
    """

    id: Identifier
    host: str
    harness: str
    cwd: str
    title: str
    state: State
    created: int
    updated: int
    revision: int  # grows with each change of state or marks, whatever the clock does
    turns: int
    requested_model: str | None
    agent: Facts
    pid: int | None  # of the process that leads the agent's tree, while it runs
    queue: tuple[Queued, ...]
    requests: tuple[int, ...]  # ids of the open request items
    failure: Failure | None  # why the state is ``failed``; with the code ``budget_spent`` it goes on by itself
    unknown_records: dict[str, int]
    last_seen: int | None = None
    mode: Mode = "chat"  # a terminal is ``running`` until its program ends, since what that does is unknown
    questions: tuple[int, ...] = ()  # those of ``requests`` that ask for answers
    worktree: Worktree | None = None
    guest_of: str | None = None  # the project of another session's worktree, if it was started in one
    redo: Redoable | None = None
    forked_from: ForkOrigin | None = None
    revert_staged: bool = False  # turns are hidden by a revert, which the next prompt commits
    needs_restart: bool = False  # for a setting to apply
    starred: bool = False
    archived: bool = False
    unread: int | None = None  # the id of the latest turn's end or failure, unless the person has seen it
    unread_failed: bool = False
    unread_guard: bool = False  # what is unread is a warning or a stop by the guard
    unread_budget: bool = False  # what is unread is a budget's warning or pause
    parked: bool = False  # by the guard, so it takes no prompt
    quota_wait: QuotaWait | None = None  # the state is ``running`` meanwhile
    notifications: PendingNotifications | None = None
    links: tuple[Peer, ...] = ()  # each holds only while that session's ``links`` name this one too
    steers: tuple[int, ...] = ()  # ids of the steered prompts' items that the agent has yet to read
    queue_paused: bool = False  # since a turn failed, or a message waits for the person
    asleep: bool = False  # its agent was ended to free memory, and the next prompt resumes it
    stored: bool = False  # it is read from the agent's own store, and ``turns`` is not known
    external: bool = False  # a process that is not ours is seen writing its conversation, so it cannot be resumed
    board: BoardCount | None = None  # of the tasks that it shares with its children
    requested_account: str | None = None  # the account or pool that the person chose
    account: str | None = None  # under which the latest agent was started
    run: RunLink | None = None  # it is the child of this managed run, which names its parent

    def as_stale(self, last_seen: int | None) -> "Session":
        return replace(self, state="stale", last_seen=last_seen)
