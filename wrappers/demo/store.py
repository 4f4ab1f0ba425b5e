"""Reads what the demo agent keeps if it is given a folder for that: a file for each conversation, a line a message."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path
from typing import Literal

import msgspec
import psutil

from wrappers.store import Description, Entry, StoreReader, Watched, Writer
from wrappers.store_files import BYTES_PER_ID, entry_of, id_at, lines_backwards, lines_forwards, offset_of
from wrappers.store_records import decoded
from wrappers.timeline.items import Assistant, Item, Turn, User
from wrappers.timeline.quota import Time

FOLDER_VARIABLE = "DEMO_AGENT_STORE"


class Line(msgspec.Struct):
    role: Literal["user", "assistant", "end"]
    time: Time
    cwd: str
    text: str = ""


class DemoStore(StoreReader):
    def watched(self) -> Iterable[Watched]:
        return [Watched(Path(folder))] if (folder := self.environment.get(FOLDER_VARIABLE)) else []

    def scan(self) -> Iterable[Entry]:
        return filter(None, map(entry_of, self._files("*.jsonl")))

    def rescan(self, paths: Collection[Path]) -> Mapping[str, Entry | None]:
        return {str(path): entry_of(path) for path in paths if path.suffix == ".jsonl"}

    def describe(self, entry: Entry) -> Description | None:
        with open(entry.key, "rb") as file:
            for _, text in lines_forwards(file):
                first = msgspec.json.decode(text, type=Line)
                return Description(Path(entry.key).stem, first.cwd, first.text, first.time, entry.modified)
        return None

    def backwards(self, key: str, before: int | None = None) -> Iterator[Item]:
        with open(key, "rb") as file:
            yield from self._items(lines_backwards(file, None if before is None else offset_of(before) + BYTES_PER_ID))

    def forwards(self, key: str, after: int = 0) -> Iterator[Item]:
        with open(key, "rb") as file:
            yield from self._items(lines_forwards(file, offset_of(after + 1)))

    def writers(self) -> Iterable[Writer]:
        claims = (Writer(path.stem, int(path.read_text() or 0)) for path in self._files("*.pid"))
        return [claim for claim in claims if claim.pid and psutil.pid_exists(claim.pid)]

    def _files(self, pattern: str) -> Iterator[Path]:
        return (path for watched in self.watched() for path in watched.folder.glob(pattern))

    def _items(self, lines: Iterable[tuple[int, bytes]]) -> Iterator[Item]:
        for offset, text in lines:
            line, item_id = decoded(text, Line), id_at(offset)
            if line is None:
                self.count_unknown("malformed line")
            elif line.role == "user":
                yield User(line.text, f"stored-{item_id}", id=item_id, time=line.time)
            elif line.role == "assistant":
                yield Assistant(line.text, "done", id=item_id, time=line.time)
            else:
                yield Turn(0, "completed", 0, id=item_id, time=line.time)
