"""What the guard is asked, and what it tells sessions and its subscribers."""

from typing import Annotated, ClassVar, Literal

from msgspec import Meta, Struct

from actors.guard.settings import Limits
from actors.guard.shapes import HelperReading, Readings, SessionLimits, UsagePoint
from actors.session.messages import GATEWAY
from actors.session.summary import Session
from bus.messages import Ask, Message, Secret

GUARD = "guard"

HelperName = Annotated[str, Meta(pattern=r"^[a-z0-9][a-z0-9._-]{0,62}$(?!\n)")]


class ReadGuard(Ask[Readings], frozen=True):
    pass


class ReadUsageHistory(Ask[list[UsagePoint]], frozen=True):
    """Of a session, or else of the machine."""

    session: str | None = None


class ReadLimits(Ask[SessionLimits], frozen=True):
    session: str


class OverrideLimits(Ask[SessionLimits], frozen=True):
    session: str
    overrides: Limits


class Intervene(Message, frozen=True):
    """Tells a session what the guard does about its run of this number. To ``stop`` is left to the session."""

    run: int
    verb: Literal["warn", "suspend", "stop"]
    cause: str
    figures: str


class UnparkSession(Ask[Session], frozen=True):
    pass


class Daemon(Struct, frozen=True):
    """A program that stays in the foreground. ``environment`` is all that it gets.

    One with an ``owner`` talks to that actor through pipes, and so ends with the host.
    """

    command: tuple[str, ...]
    cwd: str
    environment: dict[str, str]
    owner: str | None = None


class KeepHelper(Ask[HelperReading], frozen=True):
    """Keeps a daemon running, across restarts of the host, until it is dropped. A repeat starts no second one."""

    name: HelperName
    daemon: Secret[Daemon]  # its command line may hold a password too


class DropHelper(Ask[None], frozen=True):
    name: str


class FailHelper(Message, frozen=True):
    """Ends a helper that its owner has found broken, which counts as a crash."""

    name: str
    reason: str


class UnparkHelper(Ask[HelperReading], frozen=True):
    name: str


class HelperChanged(Message, frozen=True):
    """Published by the guard, for the actor that owns the helper."""

    helper: HelperReading


class HelperStarted(Message, frozen=True):
    """Tells a helper's owner where its pipes are."""

    run: str


class ReportParked(Message, frozen=True):
    """All the parked helpers of the sender's host, for the inbox."""

    from_hosts: ClassVar[str] = GATEWAY
    helpers: tuple[HelperReading, ...]
