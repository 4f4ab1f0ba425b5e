"""The gateway's list of sessions. It is soft state: journals refill it."""

import asyncio
from collections.abc import Callable, Iterable
from operator import attrgetter

from actors.session.summary import Session
from bus.messages import Refusal

SHOWN_MATCHES = 5


class Directory:
    def __init__(self) -> None:
        self.filled = asyncio.Event()
        self.listeners: set[Callable[[list[Session]], None]] = set()
        self._sessions: dict[str, Session] = {}

    def update(self, sessions: Iterable[Session]) -> None:
        changed = [session for session in sessions if self._sessions.get(session.id) != session]
        self._sessions |= {session.id: session for session in changed}
        for listener in list(self.listeners) if changed else ():
            listener(changed)

    def get(self, session_id: str) -> Session | None:
        return self._sessions.get(session_id)

    def newest(self, limit: int | None = None) -> list[Session]:
        return sorted(self._sessions.values(), key=attrgetter("updated"), reverse=True)[:limit]

    def resolve(self, reference: str) -> Session:
        """Find a session by its id, its title or the start of its id."""
        if session := self._sessions.get(reference):
            return session
        matches = [
            session
            for session in self._sessions.values()
            if session.title == reference or (reference and session.id.startswith(reference))
        ]
        if not matches:
            raise Refusal("not_found", f"There is no session {reference[:200]!r}.")
        if len(matches) > 1:
            ids = ", ".join(session.id for session in matches[:SHOWN_MATCHES])
            raise Refusal("ambiguous", f"{reference!r} fits {len(matches)} sessions, such as {ids}.")
        return matches[0]

    async def wait_until_settled(self, session_id: str) -> Session:
        """Return the session when nothing is running or about to."""
        settled: asyncio.Future[Session] = asyncio.get_running_loop().create_future()

        def check(_: object = None) -> None:
            if (session := self._sessions[session_id]).state != "running" and not settled.done():
                settled.set_result(session)

        check()
        self.listeners.add(check)
        try:
            return await settled
        finally:
            self.listeners.discard(check)
