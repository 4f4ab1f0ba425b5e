"""The conversations of an ACP agent that advertises ``session/list``, read through the replay of ``session/load``.

Each of these starts the agent, so what it said is kept for a while.
"""

import os
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress

import msgspec
from msgspec.structs import replace

from wrappers.acp.visit import Visit, VisitFailed, visit
from wrappers.harness import Harness
from wrappers.store import Description, Entry, StoreReader, Watched
from wrappers.store_records import milliseconds
from wrappers.timeline.commands import one_line
from wrappers.timeline.items import Item, Tool, Turn

FRESH_SECONDS = 300.0
MAX_LISTED = 10_000


class Listed(msgspec.Struct, frozen=True, rename="camel"):
    session_id: str
    cwd: str
    title: str | None = None
    updated_at: str | None = None

    @property
    def updated(self) -> int:
        return milliseconds(self.updated_at or "")


class AcpStore(StoreReader):
    def __init__(self, harness: Harness, environment: Mapping[str, str]) -> None:
        super().__init__(harness, environment)
        self._listing, self._loading = threading.Lock(), threading.Lock()
        self._listed: dict[str, Listed] = {}
        self._failure: str | None = None
        self._program: tuple[str, int] | None = None  # the file that was last asked, and when it was installed
        self._stale_at = 0.0
        self._replay: tuple[Listed, list[Item]] | None = None

    def watched(self) -> Iterable[Watched]:
        return ()

    def scan(self) -> Iterable[Entry]:
        return [Entry(id, each.updated, len(each.title or "")) for id, each in self._sessions().items()]

    def describe(self, entry: Entry) -> Description | None:
        if (listed := self._listed.get(entry.key)) is None:
            return None
        return Description(entry.key, listed.cwd, one_line(listed.title or ""), listed.updated, listed.updated)

    def backwards(self, key: str, before: int | None = None) -> Iterator[Item]:
        return (item for item in reversed(self._items(key)) if before is None or item.id < before)

    def forwards(self, key: str, after: int = 0) -> Iterator[Item]:
        return (item for item in self._items(key) if item.id > after)

    def _sessions(self) -> dict[str, Listed]:
        if (path := self.harness.locate(self.environment)) is None:
            return {}
        program = (os.path.realpath(path), os.stat(path).st_ctime_ns)
        with self._listing:
            if program != self._program or time.monotonic() >= self._stale_at:
                self._program, self._stale_at, self._failure = program, time.monotonic() + FRESH_SECONDS, None
                try:
                    with visit(self.harness, self.environment) as agent:
                        self._list(agent)
                except OSError as error:
                    self._failure = str(error)
            if self._failure and not self._listed:
                raise VisitFailed(self._failure)
            return self._listed

    def _list(self, agent: Visit) -> None:
        if (agent.offered.get("sessionCapabilities") or {}).get("list") is None:
            self._listed, self._stale_at = {}, float("inf")  # until it is installed anew
            return
        listed: dict[str, Listed] = {}
        cursor: dict[str, str] = {}
        while len(listed) < MAX_LISTED:
            page, before = agent.ask("session/list", **cursor), len(listed)
            for session in page.get("sessions") or ():
                with suppress(msgspec.ValidationError):
                    each = msgspec.convert(session, Listed)
                    listed[each.session_id] = each
                    continue
                self.count_unknown("malformed session")
            if not page.get("nextCursor") or len(listed) == before:
                break
            cursor = {"cursor": page["nextCursor"]}
        self._listed = listed

    def _items(self, key: str) -> list[Item]:
        if (listed := self._listed.get(key) or self._sessions().get(key)) is None:
            raise VisitFailed(f"{self.harness.name} no longer lists this conversation.")
        with self._loading:
            if self._replay is None or self._replay[0] != listed:
                self._replay = listed, self._load(listed)
            return self._replay[1]

    def _load(self, listed: Listed) -> list[Item]:
        with visit(self.harness, self.environment, listed.session_id) as agent:
            if not agent.offered.get("loadSession"):
                raise VisitFailed(f"{self.harness.name} lists its conversations, but does not replay them.")
            timeline = agent.listener.timeline
            timeline.now = listed.updated  # a replay has no times
            agent.ask("session/load", sessionId=listed.session_id, cwd=listed.cwd, mcpServers=[])
        if timeline.state.last_id:
            timeline.end_turn("completed", final=True)
        for name in timeline.state.unknown:
            self.count_unknown(name)
        return [_as_stored(item) for _, item in sorted(timeline.unsaved.items()) if item]


def _as_stored(item: Item) -> Item:
    if isinstance(item, Tool):
        return replace(item, images=(), wakes_at=None)
    return replace(item, anchor=None) if isinstance(item, Turn) else item
