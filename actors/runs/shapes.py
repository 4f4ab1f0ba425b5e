"""The record of a managed run. Times are epoch milliseconds, by the clock of the host that owns it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from wrappers.permissions import Permission
from wrappers.prompt import Identifier
from wrappers.timeline.items import Failure, Request
from wrappers.timeline.runs import Report, RunState, Waiting

Seconds = Annotated[float, Meta(gt=0, le=7 * 86_400)]
Ancestors = Annotated[tuple[Identifier, ...], Meta(max_length=10)]
"""A child's parent, that one's parent, and so on."""
Delivered = Literal["tool", "notification", "not_wanted"]
FINAL: frozenset[RunState] = frozenset({"completed", "partial", "failed", "timed_out", "cancelled"})


class RunSpec(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """What a child is asked to do. ``host`` may be ``auto``. It, ``cwd`` and ``permission`` default to the parent's.

    Without a parent, ``cwd`` is needed and ``permission`` is ``ask``. The deadlines default to the owner's settings.
    """

    harness: str
    prompt: Annotated[str, Meta(pattern=r"\S", max_length=200_000)]
    title: Annotated[str, Meta(max_length=200)] | None = None
    host: str | None = None
    labels: tuple[str, ...] = ()
    cwd: str | None = None
    model: str | None = None
    worktree: bool = False
    permission: Permission | None = None
    idle_seconds: Seconds | None = None
    cap_seconds: Seconds | None = None


class RunLink(Struct, frozen=True, kw_only=True):
    """The run that a session works for. ``owner`` is the host that keeps its record."""

    id: Identifier
    attempt: int
    owner: str
    parent: Identifier | None = None  # the session that delegated it
    workflow: Identifier | None = None
    depth: int = 1
    ancestors: Ancestors = ()


class Progress(Struct, frozen=True, kw_only=True):
    """What a child's host says of an attempt. ``failure`` is why it is not what the child reported, or did not.

    ``model`` is the one that the agent says it used. ``output`` is the end of what it has written so far.
    """

    state: RunState = "queued"
    waiting: Waiting | None = None
    model: str | None = None
    output: str = ""
    requests: tuple[Request, ...] = ()
    report: Report | None = None
    failure: Failure | None = None


class Attempt(Progress, frozen=True, kw_only=True):
    """One child session's try. Its report's provenance is ``harness``, ``model``, ``host`` and ``session``."""

    number: int
    harness: str
    host: str
    session: Identifier
    permission: Permission
    requested_model: str | None = None
    started: int | None = None  # from then on the session exists
    ended: int | None = None
    released: bool = False  # its agent is known to be closed, or never to have started


class ManagedRun(Struct, frozen=True, kw_only=True):
    """A delegated task. ``state`` is that of the last attempt, which holds the result once that state is final.

    ``delivered`` says how the parent got that result. ``item`` is then the id of the card on its timeline.
    """

    id: Identifier
    owner: str
    title: str
    spec: RunSpec
    state: RunState
    attempts: tuple[Attempt, ...]
    created: int
    updated: int
    revision: int = 0
    parent: Identifier | None = None
    workflow: Identifier | None = None
    key: str | None = None  # of its task in the workflow
    depth: int = 1
    ancestors: Ancestors = ()
    delivered: Delivered | None = None
    owed: bool = False  # the parent has yet to get the result, or its final card
    item: int | None = None
    parent_stops: int = 0  # how often the parent had been stopped when the attempt was made

    @property
    def attempt(self) -> Attempt:
        return self.attempts[-1]

    @property
    def has_ended(self) -> bool:
        return self.state in FINAL

    @property
    def is_finished(self) -> bool:
        """Whether its owner has nothing more to do for it."""
        return self.has_ended and not self.owed and all(attempt.released for attempt in self.attempts)
