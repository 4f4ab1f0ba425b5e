"""What passes between a run's owner, the host of its child, and the two sessions."""

from zlib import crc32

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from actors.runs.shapes import Ancestors, Progress, RunLink, RunSpec
from bus.messages import Ask, Message, Secret
from wrappers.permissions import Permission
from wrappers.prompt import Identifier, Prompt
from wrappers.timeline.items import Failure, RunCard
from wrappers.timeline.runs import Report

CHILDREN = "children"


def mark_of(progress: Progress) -> int:
    """Changes with what must be told at once. The rest would cost the owner a write each time, and can wait."""
    return crc32(msgspec.json.encode(replace(progress, output="", model=None, report=None)))


# To the hub


class PlaceAttempt(Ask[str], frozen=True):
    """Answered with the host."""

    session: Identifier
    spec: RunSpec


# To the ``children`` actor of the child's host


class CheckAttempt(Ask[Permission], frozen=True):
    """Refused if such a child could not start. Answered with the permission that it would have."""

    owner: str
    spec: RunSpec


class BeginAttempt(Ask[Progress], frozen=True):
    """``spec`` leaves nothing to a default."""

    owner: str
    session: Identifier
    link: RunLink
    spec: RunSpec


class FollowAttempt(Ask[Progress], frozen=True):
    """Answered once the mark of its progress is not ``seen``, or after a while. The child is held to ``limit``."""

    owner: str
    session: Identifier
    seen: int
    limit: Permission = "full"


class EndAttempt(Ask[Progress], frozen=True):
    owner: str
    session: Identifier
    why: Failure


class Progressed(Message, frozen=True):
    """From a child's session, once it is saved."""

    owner: str
    session: str
    progress: Progress


# To the child's session


class Assignment(Struct):
    """A session's part in a run. ``result`` never changes once it is set."""

    link: RunLink
    permission: Permission
    idle_seconds: float
    cap_seconds: float
    began: int = 0
    report: Report | None = None
    reported_in: int = 0  # the turn
    wavered: bool = False  # within one turn it reported less than completion, and then completion
    reminded: bool = False
    result: Progress | None = None
    unapproved: Secret[Prompt | None] = None  # the task, until the person has allowed it


class ReadProgress(Ask[Progress], frozen=True):
    """With ``cancel``, an attempt that is still open ends first."""

    owner: str
    cancel: Failure | None = None
    limit: Permission = "full"


class FileReport(Ask[None], frozen=True):
    report: Report


# To the parent's session


class Standing(Struct, frozen=True):
    """What a session may hand down. ``stops`` counts how often it was stopped or closed.

    ``chosen`` is its permission once its agent has taken all settings, so it does not dip while the agent restarts.
    """

    permission: Permission
    cwd: str
    depth: int
    stops: int
    chosen: Permission = "full"
    ancestors: Ancestors = ()


class ReadStanding(Ask[Standing], frozen=True):
    pass


class Shown(Struct, frozen=True):
    item: int
    stops: int


class ShowRun(Ask[Shown], frozen=True):
    """Adds the card, or replaces it. While the run is ``owed``, the session has yet to get its result."""

    card: RunCard
    owed: bool


class HasSeen(Ask[bool], frozen=True):
    """Whether a recent tool result holds this text."""

    text: str


# To the owner


class ParentStopped(Message, frozen=True):
    session: str


class Attend(Message, frozen=True):
    """A tool call of the parent waits for this run, so no notification is sent until it leaves."""

    id: str
    call: str


class Leave(Message, frozen=True):
    """``got`` is the number of the attempt whose result the call returned."""

    id: str
    call: str
    got: int | None
