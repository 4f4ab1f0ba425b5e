"""What ``shipping/SESSION`` is asked, and what it and the reflogs actor tell a session."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from actors.worktrees.shapes import Worktree
from bus.messages import Ask, Message
from wrappers.timeline.items import GitEvent

SHIPPING, REFLOGS = "shipping", "reflogs"
MAX_FILES = 5_000

Text = Annotated[str, Meta(pattern=r"^[^\x00]*$", max_length=30_000)]
"""It fits in one argument of a program."""


class Uncommitted(Struct, frozen=True):
    """``path`` starts at the top of the repository."""

    path: str
    change: Literal["added", "modified", "deleted"]


class Checkout(Struct, frozen=True):
    """A session's git tree. ``branch`` is null on a detached HEAD. ``files`` holds the first 5,000 of ``file_count``.

    ``remote`` is where a push would go, and ``merge_into`` the branch that a worktree's would be merged into.
    """

    top: str
    branch: str | None
    files: tuple[Uncommitted, ...]
    file_count: int
    remote: str | None
    merge_into: str | None


class PullRequest(Struct, frozen=True, forbid_unknown_fields=True):
    """``gh`` takes an empty title, and then an empty body, from the commits, and has its own default ``base``."""

    title: Text = ""
    body: Text = ""
    base: Text = ""
    draft: bool = False


class ReadCheckout(Ask[Checkout], frozen=True):
    cwd: str
    worktree: Worktree | None


class Commit(Ask[list[GitEvent]], frozen=True):
    cwd: str
    message: str
    files: tuple[str, ...] | None


class Merge(Ask[list[GitEvent]], frozen=True):
    worktree: Worktree
    into: str | None


class Push(Ask[list[GitEvent]], frozen=True):
    cwd: str
    pull_request: PullRequest | None


class TurnChanged(Message, frozen=True):
    """The start times of the turn that has ended and of the one that begins."""

    cwd: str
    ended: int | None
    begun: int | None


class NoteGitEvents(Ask[None], frozen=True):
    """Puts on a session's timeline those that are not there yet."""

    events: list[GitEvent]
