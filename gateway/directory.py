"""The gateway's list of the fleet's sessions. It is soft state: each host refills its part."""

import asyncio
import logging
from collections import Counter
from collections.abc import Callable, Iterable
from operator import attrgetter

from actors.session.summary import Session
from bus.messages import Refusal

log = logging.getLogger(__name__)
SHOWN_MATCHES = 5

Listener = Callable[[list[Session], bool], None]
"""Gets the sessions that changed, and whether any were removed."""


class Directory:
    def __init__(self) -> None:
        self.filled = asyncio.Event()
        self.listeners: set[Listener] = set()
        self._reported: set[str] = set()
        self._unheard: set[str] = set()  # hosts that may have sessions which are not listed
        self._sessions: dict[str, Session] = {}
        self._by_host: dict[str, set[str]] = {}
        self._running: set[str] = set()
        self._absent: dict[str, int | None] = {}

    # Changing

    def update(self, host: str, sessions: Iterable[Session], *, whole: bool = False) -> None:
        """Take a host's word on its own sessions. Unless that is ``whole``, an older summary never replaces a newer."""
        own = self._by_host.setdefault(host, set())
        if whole:
            self._reported.add(host)
            self._unheard.discard(host)
        removed, changed = set(own) if whole else set(), []
        for session in sessions:
            known = self._sessions.get(session.id)
            if session.host != host or (known and known.host != host):
                log.warning("%s reported the session %s, which is not its own.", host, session.id)
                continue
            removed.discard(session.id)
            shown = self._as_shown(session)
            if known is None or (known != shown and (whole or session.revision >= known.revision)):
                self._sessions[session.id] = shown
                own.add(session.id)
                (self._running.add if shown.state == "running" else self._running.discard)(session.id)
                changed.append(shown)
        own -= removed
        self._running -= removed
        for session_id in removed:
            del self._sessions[session_id]
        for listener in list(self.listeners) if changed or removed else ():
            listener(changed, bool(removed))

    def await_report(self, host: str) -> None:
        """Until it comes, a session that is not listed is not said not to exist."""
        if host not in self._reported:
            self._unheard.add(host)

    def mark_absent(self, host: str, last_seen: int | None) -> None:
        self._absent[host] = last_seen
        self.update(host, self.of_host(host))

    def mark_present(self, host: str) -> None:
        """Its sessions stay stale until it reports them."""
        self._absent.pop(host, None)

    def _as_shown(self, session: Session) -> Session:
        return session.as_stale(self._absent[session.host]) if session.host in self._absent else session

    # Reading

    def get(self, session_id: str) -> Session | None:
        return self._sessions.get(session_id)

    def of_host(self, host: str) -> list[Session]:
        return [self._sessions[session_id] for session_id in self._by_host.get(host, ())]

    def newest(self, limit: int | None = None) -> list[Session]:
        return sorted(self._sessions.values(), key=attrgetter("updated"), reverse=True)[:limit]

    def counts(self) -> tuple[Counter[str], Counter[str]]:
        """Return each host's number of sessions, and of those that are running."""
        running = Counter(self._sessions[session_id].host for session_id in self._running)
        return Counter({host: len(ids) for host, ids in self._by_host.items()}), running

    def resolve(self, reference: str) -> Session:
        """Find a session by its id, its title or the start of its id."""
        if session := self._sessions.get(reference):
            return session
        matches = [
            session
            for session in self._sessions.values()
            if session.title == reference or (reference and session.id.startswith(reference))
        ]
        if not matches and self._unheard:
            hosts = ", ".join(sorted(self._unheard))
            reason = f"There is no session {reference[:200]!r}, unless it is on a host that has yet to report: {hosts}."
            raise Refusal("unreachable", reason)
        return only_match(reference, matches)

    async def wait_until_settled(self, session_id: str) -> None:
        """Return when nothing is known to be running or about to, or the session has left the list."""
        settled = asyncio.Event()

        def check(*_: object) -> None:
            session = self._sessions.get(session_id)
            if session is None or session.state not in ("running", "stale"):
                settled.set()

        check()
        self.listeners.add(check)
        try:
            await settled.wait()
        finally:
            self.listeners.discard(check)


def only_match(reference: str, matches: list[Session]) -> Session:
    if not matches:
        raise Refusal("not_found", f"There is no session {reference[:200]!r}.")
    if len(matches) > 1:
        ids = ", ".join(session.id for session in matches[:SHOWN_MATCHES])
        raise Refusal("ambiguous", f"{reference!r} fits {len(matches)} sessions, such as {ids}.")
    return matches[0]
