"""A host's limit on sessions with a living agent."""

import threading

from bus.messages import Refusal


class Seats:
    """Any thread may use this."""

    def __init__(self, limit: int) -> None:
        self.limit = limit
        self._holders: set[str] = set()
        self._lock = threading.Lock()

    @property
    def taken(self) -> int:
        return len(self._holders)

    def check_free(self) -> None:
        if self.taken >= self.limit:
            raise Refusal(
                "host_full", f"The host is at its limit of {self.limit} sessions. Close one, or raise `max_sessions`."
            )

    def take(self, session: str, *, regardless: bool = False) -> None:
        """An agent that already runs has its seat ``regardless`` of the limit."""
        with self._lock:
            if not regardless and session not in self._holders:
                self.check_free()
            self._holders.add(session)

    def leave(self, session: str) -> None:
        self._holders.discard(session)
