"""What the guard is asked."""

from actors.guard.shapes import Readings, UsagePoint
from bus.messages import Ask

GUARD = "guard"


class ReadGuard(Ask[Readings], frozen=True):
    pass


class ReadUsageHistory(Ask[list[UsagePoint]], frozen=True):
    """Of a session, or else of the machine."""

    session: str | None = None
