"""What a host's monitor is asked. Each kind of question has its own actor, so a slow one holds up no other."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from bus.messages import Ask

MONITOR = "monitor"

Whole = Annotated[int, Meta(ge=0, le=2**53)]
Level = Literal["debug", "info", "warning", "error", "critical"]


class Window(Struct, frozen=True, forbid_unknown_fields=True):
    """The entries that follow the id ``after``, or else those up to ``before`` or the end. ``since`` is a time."""

    before: Whole | None = None
    after: Whole | None = None
    since: Whole = 0
    limit: Annotated[int, Meta(ge=1, le=1_000)] = 100


class Entry(Struct, frozen=True, kw_only=True):
    id: int = 0
    time: int


class LogEntry(Entry, frozen=True, kw_only=True):
    """``time`` is in epoch milliseconds, and ``error`` is a traceback."""

    level: Level
    logger: str
    message: str
    error: str | None = None


class LogPage(Struct, frozen=True):
    """The oldest first. ``more`` says that there are others in the direction of reading."""

    entries: list[LogEntry]
    more: bool


class AuditEntry(Entry, frozen=True, kw_only=True):
    """``who`` names a login, or the session of an agent. ``outcome`` is ``ok`` or the code of a refusal.

    ``action`` is the route's operation id. An approval's ``details`` have its ``decision`` and ``command``.
    """

    who: str
    kind: Literal["browser", "token", "local", "agent", "stranger"]
    login: str | None
    action: str
    host: str
    session: str | None
    outcome: str
    details: dict[str, str]


class AuditPage(Struct, frozen=True):
    """The oldest first. ``more`` says that there are others in the direction of reading."""

    entries: list[AuditEntry]
    more: bool


class LogFilter(Window, frozen=True):
    level: Level = "debug"  # the lowest


class AuditFilter(Window, frozen=True):
    who: str | None = None  # a name, a kind or a login's id
    action: str | None = None  # any part of it
    session: str | None = None  # the start of an id
    host: str | None = None
    refused: bool = False


class ReadLog(Ask[LogPage], frozen=True):
    wanted: LogFilter


class ReadAudit(Ask[AuditPage], frozen=True):
    wanted: AuditFilter


class CheckReadiness(Ask[list[str]], frozen=True):
    """Why the host should get no new work, if anything."""


class Finding(Struct, frozen=True):
    """Only a ``problem`` keeps Outrider from working."""

    check: str
    status: Literal["ok", "note", "problem"]
    detail: str


class Examine(Ask[list[Finding]], frozen=True):
    """With ``status``, agents are also asked whether they are logged in."""

    status: bool = False


Part = Literal["actors", "guard", "doctor", "config"]


class ReadEvidence(Ask[bytes], frozen=True):
    """As JSON. It is redacted where it lies, since only that host knows its environment."""

    part: Part


class ReadTranscript(Ask[bytes], frozen=True):
    """The next items as a JSON list, redacted. It is empty at the end."""

    session: str
    after: int
