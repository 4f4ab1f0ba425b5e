"""Writes the index. The caller makes the transactions."""

import sqlite3
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import NamedTuple

from actors.search.database import SLOTS_A_SECOND, slot_at
from actors.search.grams import indexed_form, tag
from actors.search.passages import Passage

LAST_ITEM = 2**32


class Heading(NamedTuple):
    conversation: str | None  # the agent's own id
    session: str | None  # None leaves it out
    harness: str
    cwd: str
    title: str
    created: int


LEFT_OUT = Heading(None, None, "", "", "", 0)


class Held(NamedTuple):
    """A conversation as the index has it."""

    number: int
    version: str
    bookmark: bytes | None
    heading: Heading


class Index:
    def __init__(self, database: sqlite3.Connection) -> None:
        self.database = database

    def held(self) -> dict[str, Held]:
        rows = self.database.execute(f"SELECT source, number, version, bookmark, {_HEADING} FROM conversations")
        return {source: Held(number, version, mark, Heading(*rest)) for source, number, version, mark, *rest in rows}

    def open(self, source: str, heading: Heading, held: Held | None) -> Held:
        """Start or go on with a conversation. One whose tags have changed starts again."""
        if held and _tags(held.heading) == _tags(heading):
            query = f"UPDATE conversations SET ({_HEADING}) = (?, ?, ?, ?, ?, ?) WHERE number = ?"
            self.database.execute(query, [*heading, held.number])
            return held._replace(heading=heading)
        if held:
            self.remove(held)
        query = f"INSERT INTO conversations (source, {_HEADING}) VALUES (?, ?, ?, ?, ?, ?, ?)"
        return Held(self.database.execute(query, [source, *heading]).lastrowid or 0, "", None, heading)

    def note(self, held: Held, version: str, bookmark: bytes | None) -> None:
        query = "UPDATE conversations SET version = ?, bookmark = ? WHERE number = ?"
        self.database.execute(query, [version, bookmark, held.number])

    def remove(self, held: Held) -> None:
        self.replace(held, [], after=-1)
        self.database.execute("DELETE FROM conversations WHERE number = ?", [held.number])

    def replace(self, held: Held, passages: Iterable[Passage], after: int, through: int = LAST_ITEM) -> None:
        """Make these the passages of a range of items. Those that are unchanged cost no writing."""
        fresh, stale, tags = dict.fromkeys(passages), [], _tags(held.heading)
        query = "SELECT slot, item, kind, time, text FROM passages WHERE number = ? AND item > ? AND item <= ?"
        for slot, *row in self.database.execute(query, [held.number, after, through]):
            if (passage := Passage(*row)) in fresh:
                del fresh[passage]
            else:
                stale.append(slot)
        for slot in sorted(stale):
            kind, text = self.database.execute("SELECT kind, text FROM passages WHERE slot = ?", [slot]).fetchone()
            form = indexed_form(text, [*tags, tag("kind", kind)])
            self.database.execute("INSERT INTO grams (grams, rowid, form) VALUES ('delete', ?, ?)", [slot, form])
            self.database.execute("DELETE FROM passages WHERE slot = ?", [slot])
        slot = 0
        for passage in sorted(fresh, key=lambda each: each.time):  # FTS5 writes a segment whenever slots go back
            slot = self._free_slot(max(slot, slot_at(passage.time)))
            self.database.execute("REPLACE INTO passages VALUES (?, ?, ?, ?, ?, ?)", [slot, held.number, *passage])
            form = indexed_form(passage.text, [*tags, tag("kind", passage.kind)])
            self.database.execute("INSERT INTO grams (rowid, form) VALUES (?, ?)", [slot, form])

    def entitle(self, held: Held) -> None:
        """A title that only repeats the start of the first prompt would double that hit."""
        query = "SELECT substr(text, 1, 2000) FROM passages WHERE number = ? AND kind = 'user' ORDER BY item LIMIT 1"
        [prompt] = self.database.execute(query, [held.number]).fetchone() or [""]
        title = held.heading.title
        repeats = " ".join(prompt.split()).startswith(" ".join(title.rstrip("….").split()))
        self.replace(held, [] if repeats else [Passage(0, "title", held.heading.created, title)], after=-1, through=0)

    def _free_slot(self, slot: int) -> int:
        while True:
            end = slot - slot % SLOTS_A_SECOND + SLOTS_A_SECOND
            query = "SELECT coalesce(max(slot) + 1, :low) FROM passages WHERE slot >= :low AND slot < :end"
            [slot] = self.database.execute(query, {"low": slot, "end": end}).fetchone()
            if slot < end:
                return int(slot)


_HEADING = ", ".join(Heading._fields)


def _tags(heading: Heading) -> list[str]:
    cwd = PurePosixPath(heading.cwd)
    folders = (tag("folder", str(folder)) for folder in (cwd, *cwd.parents))
    return [tag("session", heading.session or ""), tag("harness", heading.harness), *folders]
