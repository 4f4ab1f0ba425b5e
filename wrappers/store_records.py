"""Files of JSON lines, of which a line may be far larger than is worth holding, as one with an image is."""

import os
import re
import threading
from collections.abc import Iterator
from datetime import datetime
from functools import lru_cache, partial
from itertools import islice
from typing import BinaryIO, Generic, TypeVar

import msgspec

from wrappers.agent_json import valid_text
from wrappers.store_files import BLOCK, lines_backwards, lines_forwards

MAX_HEAD = 1024 * 1024  # how far into a file its first prompt is looked for
MAX_STRING = 256 * 1024
MAX_ABRIDGED = 4 * 1024 * 1024
CUT = b" [cut short]"
_PART_OF_AN_ESCAPE = re.compile(rb"(?<!\\)\\++(u\w{0,4})?\Z")

Record = TypeVar("Record")


class Recent(Generic[Record]):
    """What was learnt of the files that were read last. While a thread has taken one, no other gets it."""

    def __init__(self, limit: int = 8) -> None:
        self._limit, self._lock = limit, threading.Lock()
        self._kept: dict[str, Record] = {}

    def take(self, key: str) -> Record | None:
        with self._lock:
            return self._kept.pop(key, None)

    def keep(self, key: str, learnt: Record) -> None:
        with self._lock:
            self._kept[key] = learnt
            if len(self._kept) > self._limit:
                del self._kept[next(iter(self._kept))]


class Lines:
    """The whole lines of an open file. In a very long one, each long string is cut short."""

    def __init__(self, file: BinaryIO, size: int | None = None) -> None:
        self.file = file
        self._abridged = lru_cache(maxsize=2)(partial(abridged, file))
        self.size = self.start_of(file.seek(0, os.SEEK_END)) if size is None else size
        """Unless it is given, up to the last whole line. What is written later is not seen."""

    def forwards(self, start: int = 0) -> Iterator[tuple[int, bytes]]:
        for offset, line in lines_forwards(self.file, start, self._abridged):
            if offset >= self.size:
                return
            yield offset, line

    def backwards(self, end: int) -> Iterator[tuple[int, bytes]]:
        return lines_backwards(self.file, min(end, self.size), self._abridged)

    def start_of(self, position: int) -> int:
        """Where the line begins that has the byte at ``position``."""
        while position > 0:
            length = min(BLOCK, position)
            position -= length
            if (newline := self.read(position, position + length).rfind(b"\n")) >= 0:
                return position + newline + 1
        return 0

    def read(self, start: int, end: int) -> bytes:
        start = max(0, start)
        return os.pread(self.file.fileno(), end - start, start)

    def seal(self, size: int) -> bytes:
        """If this is unchanged, the file is taken to have only grown since it had that size."""
        return self.read(size - 1024, size)


def require_records(file: BinaryIO, size: int) -> None:
    """Raise if a file that shows no conversation is corrupt, and not merely empty or still being written."""
    head = [line for _, line in islice(Lines(file, size).forwards(), 10) if line.strip()]
    if head and all(decoded(line, dict[str, msgspec.Raw]) is None for line in head):
        raise ValueError("it does not begin with JSON records")


def last_line_with(file: BinaryIO, size: int, *marks: bytes) -> list[bytes]:
    """Return for each mark the last line that has it, or nothing, from the last block of a file alone."""
    tail = os.pread(file.fileno(), BLOCK, max(0, size - BLOCK))
    places = (tail.rfind(mark, 0, tail.rfind(b"\n") + 1) for mark in marks)
    return [tail[tail.rfind(b"\n", 0, at) + 1 : tail.find(b"\n", at)] if at >= 0 else b"" for at in places]


def decoded(line: bytes, kind: type[Record]) -> Record | None:
    try:
        try:
            return msgspec.json.decode(line, type=kind)
        except ValueError:
            return msgspec.json.decode(valid_text(line), type=kind)
    except (ValueError, RecursionError):
        return None


def milliseconds(timestamp: str) -> int:
    """0 for what is no ISO 8601 time."""
    try:
        return round(datetime.fromisoformat(timestamp).timestamp() * 1000)
    except (ValueError, OverflowError):
        return 0


def abridged(file: BinaryIO, start: int, end: int) -> bytes:
    """Return the JSON between two offsets with its long strings cut short, or nothing if it is too long even so."""
    kept, string = bytearray(), None  # ``string``: how much has passed of the one that is open
    while start < end and len(kept) <= MAX_ABRIDGED:
        block = masked = os.pread(file.fileno(), min(BLOCK, end - start), start)
        if b"\\" in block:  # with the escapes masked, each quote begins or ends a string
            masked = block.replace(b"\\\\", b"__").replace(b'\\"', b"__")
            if masked.endswith(b"\\"):  # the next block gets the whole escape
                block, masked = block[:-1], masked[:-1]
        if not block:
            break
        start += len(block)
        quote = masked.find(b'"')
        if string is not None and string > MAX_STRING:
            if quote < 0:
                continue
            kept[-BLOCK:] = _PART_OF_AN_ESCAPE.sub(b"", kept[-BLOCK:]) + CUT
            block = block[quote:]
        kept += block
        if quote >= 0:
            is_open = (string is not None) != (masked.count(b'"') % 2 == 1)
            string = len(masked) - masked.rfind(b'"') if is_open else None
        elif string is not None:
            string += len(block)
    return bytes(kept) if start >= end else b""
