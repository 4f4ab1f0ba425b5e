"""What the guard has measured, as the API shows it. Times are epoch milliseconds."""

from typing import Literal

from msgspec import Struct

from actors.guard.settings import Limits

HelperState = Literal["running", "restarting", "parked"]


class TreeUsage(Struct, frozen=True):
    """Of a whole process tree. ``memory_mb`` is the sum of resident sizes, and 100 ``cpu_percent`` are one core."""

    memory_mb: float = 0
    cpu_percent: float = 0
    processes: int = 0
    open_files: int = 0
    spool_mb: float = 0


class MachineUsage(Struct, frozen=True):
    """Memory is that of the container, where one sets a lower limit. 100 ``cpu_percent`` are one core."""

    memory_mb: int
    memory_free_mb: int
    cpus: int
    cpu_percent: float
    disk_free_mb: int


class SessionReading(Struct, frozen=True):
    session: str
    usage: TreeUsage
    suspended: bool = False


class HelperReading(Struct, frozen=True):
    """A helper daemon. ``reason`` says why it does not run. Without ``restarts_at``, it waits to be unparked."""

    name: str
    state: HelperState
    usage: TreeUsage
    crashes: int = 0
    reason: str | None = None
    restarts_at: int | None = None
    since: int = 0


class Readings(Struct, frozen=True):
    """A host's latest sample. ``outrider`` is the host's own process, with what it runs for itself."""

    host: str
    time: int
    sample_seconds: float
    machine: MachineUsage
    outrider: TreeUsage
    sessions: list[SessionReading]
    helpers: list[HelperReading]
    jobs: dict[str, TreeUsage] = {}  # by the ids of those whose command runs


class UsagePoint(Struct, frozen=True):
    time: int
    cpu_percent: float
    memory_mb: float


class SessionLimits(Struct, frozen=True):
    """``effective`` are the host's ``defaults`` with the session's ``overrides`` on top."""

    defaults: Limits
    overrides: Limits
    effective: Limits
