"""What a session is asked, and what it publishes."""

from typing import ClassVar

from msgspec import Struct, field

from actors.runs.orders import Assignment
from actors.session.frames import Cursor
from actors.session.summary import Session
from actors.worktrees.shapes import WorktreeStatus
from bus.address import Address
from bus.messages import Ask, Message, Secret
from wrappers.harness import Mode
from wrappers.prompt import Image, Prompt
from wrappers.timeline.commands import SlashCommand
from wrappers.timeline.items import Answer, Request

SESSION, GATEWAY = "session", "gateway"


def session_address(host: str, session: str) -> Address:
    return f"{host}/{SESSION}/{session}"


class Create(Ask[Session], frozen=True):
    """The only message that a session takes before it exists. Repeating it changes nothing."""

    harness: str
    cwd: str
    prompt: Prompt | None = None
    model: str | None = None
    title: str | None = None
    placed: str | None = None  # why this host was chosen
    mode: Mode | None = None
    worktree: bool = False
    settings: dict[str, str] = field(default_factory=dict)
    account: str | None = None  # or a pool
    logging_in: bool = False  # the terminal is the account's login command
    assignment: Assignment | None = None


class ChangeAccount(Ask[Session], frozen=True):
    """To an account or a pool. A chat agent at rest is put to sleep, and the next prompt resumes its conversation."""

    account: str


class Resume(Ask[Session], frozen=True):
    """Starts the agent with no prompt. It changes nothing if the agent runs in that mode."""

    mode: Mode


class Restart(Ask[Session], frozen=True):
    """Ends a chat agent that is at rest, and resumes its conversation in a new one."""


class Wake(Message, frozen=True):
    """Does nothing but start the actor, which reattaches to its agent."""


class Describe(Ask[Session], frozen=True):
    pass


class Send(Ask[Session], frozen=True):
    """Acknowledged once the prompt is on disk. Repeating it changes nothing."""

    prompt: Prompt
    steer: bool = False


class Compact(Ask[Session], frozen=True):
    """Queues a compaction as the prompt with this id. Repeating it changes nothing."""

    prompt: str


class Resend(Ask[Session], frozen=True):
    """Queue again the prompt of a user item that the agent may not have got. Repeating it changes nothing."""

    item: int


class Respond(Ask[Request], frozen=True):
    request: int
    answer: Secret[Answer]


class EndQuotaWait(Ask[Session], frozen=True):
    """Continue the turn now, or else leave it failed."""

    try_now: bool


class Interrupt(Ask[Session], frozen=True):
    pass


class Close(Ask[Session], frozen=True):
    pass


class Mark(Ask[Session], frozen=True):
    """None leaves a mark as it is. Repeating it changes nothing."""

    title: str | None = None
    starred: bool | None = None
    archived: bool | None = None
    seen: int | None = None


class ReadWorktree(Ask[WorktreeStatus], frozen=True):
    pass


class RemoveWorktree(Ask[Session], frozen=True):
    """Repeating it changes nothing."""

    force: bool = False


class Attention(Struct, frozen=True):
    """The open requests, with the summary that names them."""

    session: Session
    requests: tuple[Request, ...]


class ReadAttention(Ask[Attention], frozen=True):
    pass


class ReadPage(Ask[bytes], frozen=True):
    """Answered with a ``Page`` as JSON."""

    limit: int
    before: int | None = None
    after: int | None = None


class ReadWork(Ask[bytes], frozen=True):
    """Answered with a ``Page`` of what the sub-agent of a tool call did, as JSON."""

    call: int
    limit: int
    after: int


class ReadImage(Ask[Image], frozen=True):
    prompt: str
    index: int


class ReadToolImage(Ask[Image], frozen=True):
    name: str


class ListCommands(Ask[list[SlashCommand]], frozen=True):
    pass


class ReadClock(Ask[int], frozen=True):
    """Answered with the time by the clock that stamps the session's items."""


class CaughtUp(Struct, frozen=True):
    """The frames that bring a watcher to ``cursor``. Batches published after this reply follow from there."""

    frames: list[bytes]
    cursor: Cursor


class CatchUp(Ask[CaughtUp], frozen=True):
    cursor: Cursor | None


class Batch(Message, frozen=True):
    """An ``Ops`` frame as JSON, which leads from ``start`` to ``end`` in ``epoch``."""

    from_hosts: ClassVar[str] = GATEWAY
    epoch: str
    start: int
    end: int
    frame: bytes
