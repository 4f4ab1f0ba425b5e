"""Reads the sessions in OpenCode's database, with no server. A key is a session's id."""

import os
import re
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from wrappers.harness import Harness
from wrappers.opencode.charges import stored_charges
from wrappers.opencode.launch import plugin_options
from wrappers.opencode.transcript import IDS_PER_PART, LAST_ROW, Transcript, message_of
from wrappers.store import Description, Entry, StoreReader, Watched, Writer
from wrappers.store_database import reading
from wrappers.store_holders import holders
from wrappers.terminal.evidence import read_text
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.charges import StoredCharges
from wrappers.timeline.commands import one_line
from wrappers.timeline.items import Item

TABLES = frozenset({"session", "message", "part", "event", "event_sequence"})  # others hold credentials
SERVERS = frozenset({"serve", "web", "acp"})  # these work in any folder
_UNTITLED = re.compile(r"New session - \d{4}-")
# Each change to a session is an event, and counts up its sequence. Those of its sub-agents count too.
_ENTRIES = """
    SELECT id, time_updated, coalesce(seq, 0) + (
        SELECT coalesce(sum(seq), 0) FROM session AS child JOIN event_sequence ON aggregate_id = child.id
        WHERE child.parent_id = root.id
    ) FROM session AS root LEFT JOIN event_sequence ON aggregate_id = root.id WHERE +parent_id IS NULL"""
_TOUCHED = """
    SELECT coalesce(parent_id, session.id) FROM event CROSS JOIN session ON session.id = aggregate_id
    WHERE event.rowid > ?"""
_DESCRIPTION = """
    SELECT directory, title, time_created, json_extract(model, '$.providerID') || '/' || json_extract(model, '$.id')
    FROM session WHERE id = ?"""
_LAST_RESPONSES = """
    SELECT directory, message.id, session.id, message.time_created, data FROM session CROSS JOIN message
    ON message.id = (
        SELECT id FROM message WHERE session_id = session.id AND instr(data, '"role":"assistant"')
        ORDER BY time_created DESC, id DESC LIMIT 1
    ) WHERE +parent_id IS NULL AND session.time_updated >= ?"""


class Mark(NamedTuple):
    """How far changes have been seen. Deleting a session deletes its events, and their rows are used again."""

    sessions: int
    row: int | None
    event: str | None


class Suspect(NamedTuple):
    """A process that has the database open, and the folder or the session to which it is confined."""

    pid: int
    started: float
    folder: str | None = None
    session: str | None = None


class OpenCodeStore(StoreReader):
    def __init__(self, harness: Harness, environment: Mapping[str, str]) -> None:
        super().__init__(harness, environment)
        data = environment.get("XDG_DATA_HOME") or Path(environment.get("HOME", ""), ".local/share")
        self.path = Path(data, "opencode", environment.get("OPENCODE_DB") or "opencode.db")
        self._mark: Mark | None = None

    # The list

    def watched(self) -> Iterable[Watched]:
        return [Watched(self.path.parent)]

    def scan(self) -> Iterable[Entry]:
        if not self.path.is_file():
            return []
        with reading(self.path, TABLES) as database:
            self._mark = _mark(database)
            return list(map(Entry._make, database.execute(_ENTRIES)))

    def rescan(self, paths: Collection[Path]) -> Mapping[str, Entry | None] | None:
        if not any(path.name.startswith(self.path.name) for path in paths):
            return {}
        if not (seen := self._mark) or not self.path.is_file():
            return None
        with reading(self.path, TABLES) as database:
            mark = _mark(database)
            still = database.execute("SELECT id FROM event WHERE rowid = ?", (seen.row,)).fetchall()
            if mark.sessions != seen.sessions or still != [(seen.event,)]:
                return None
            rows = database.execute(f"{_ENTRIES} AND id IN ({_TOUCHED})", (seen.row,)).fetchall()
        self._mark = mark
        return {row[0]: Entry(*row) for row in rows}

    def describe(self, entry: Entry) -> Description | None:
        with self._open(entry.key) as transcript:
            if (prompt := transcript.first_prompt()) is None:
                return None
            [(folder, title, created, model)] = transcript.database.execute(_DESCRIPTION, (entry.key,))
        title = one_line(prompt if _UNTITLED.match(title) else title)
        return Description(entry.key, folder, title, created, entry.modified, model)

    def writers(self) -> Iterable[Writer]:
        """OpenCode records no owner. A response under way is laid to each process that can be writing it."""
        found = holders(self.harness.program, [os.path.realpath(self.path)])
        if not (suspects := [suspect for process, _ in found if (suspect := _suspect(process))]):
            return []
        with reading(self.path, TABLES) as database:
            rows = database.execute(_LAST_RESPONSES, (min(each.started for each in suspects),)).fetchall()
        return [
            Writer(response.session, each.pid)
            for folder, *row in rows
            if (response := message_of(*row)).is_running
            for each in suspects
            if each.started <= response.created
            and each.folder in (None, folder)
            and each.session in (None, response.session)
        ]

    # One conversation

    def backwards(self, key: str, before: int | None = None) -> Iterator[Item]:
        with self._open(key) as transcript:
            items = transcript.items(LAST_ROW if before is None else before // IDS_PER_PART, backwards=True)
            yield from (item for item in items if before is None or item.id < before)

    def forwards(self, key: str, after: int = 0) -> Iterator[Item]:
        with self._open(key) as transcript:
            yield from (item for item in transcript.items(after // IDS_PER_PART, backwards=False) if item.id > after)

    def tip(self, key: str) -> Anchor | None:
        with self._open(key) as transcript:
            return transcript.tip()

    def charges(self, key: str, cursor: str = "") -> StoredCharges:
        with reading(self.path, TABLES) as database:
            return stored_charges(database, key, cursor)

    @contextmanager
    def _open(self, key: str) -> Iterator[Transcript]:
        with reading(self.path, TABLES) as database:
            yield Transcript(database, key, self.harness, self.count_unknown)


def _suspect(process: psutil.Process) -> Suspect | None:
    """One of ours writes only its own session, and must not be blamed for another's turn, such as a killed one."""
    with suppress(psutil.Error):
        suspect = Suspect(process.pid, 1000 * process.create_time())
        if (ours := plugin_options(process.environ())) is not None:
            return suspect._replace(session=read_text(Path(ours["prompted"]))) if "prompted" in ours else None
        return suspect if SERVERS.intersection(process.cmdline()[1:2]) else suspect._replace(folder=process.cwd())
    return None


def _mark(database: sqlite3.Connection) -> Mark:
    [row] = database.execute(
        "SELECT (SELECT count(*) FROM session), max(rowid), (SELECT id FROM event ORDER BY rowid DESC) FROM event"
    )
    return Mark(*row)
