"""Codex's rollout files: their names, their compression, and the chains that forks and reverts make of them."""

import io
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import msgspec
import zstandard

from wrappers.store import Entry
from wrappers.store_files import BLOCK, entry_of
from wrappers.store_records import MAX_HEAD, Lines, Recent

COMPRESSED = ".zst"
MAX_INFLATED = 4 * 1024**3
MAX_CHAIN = 100
_INFLATED = Recent[BinaryIO](4)
_NAME = re.compile(r"rollout-[\dT-]{19}-([0-9a-f-]{36})(?:_([0-9a-f-]{36}))?\.jsonl(?:\.zst)?$")


class Name(NamedTuple):
    """A revert gives a thread a new file, with a ``segment`` id of its own. Ids sort by age."""

    thread: str
    segment: str


class Base(msgspec.Struct):
    thread_id: str  # in fact that of a segment
    end_byte_offset: int


class Meta(msgspec.Struct):
    id: str
    cwd: str
    timestamp: str
    source: Any = None
    history_mode: str = "legacy"
    history_base: Base | None = None
    parent_thread_id: str | None = None
    dynamic_tools: list[dict[str, Any]] | None = None

    @property
    def caller(self) -> str | None:
        """The thread of which this is a sub-agent or a review. Older versions name it only in ``source``."""
        match self.source:
            case {"subagent": {"thread_spawn": {"parent_thread_id": str(parent)}}}:
                return parent
        return self.parent_thread_id


class _FirstLine(msgspec.Struct):
    payload: Meta


def name_of(path: str) -> Name | None:
    found = _NAME.search(path)
    return found and Name(found[1], found[2] or found[1])


def stored_as(path: str) -> Entry | None:
    """Return the file that holds a rollout, which is known by its plain name also once it is compressed."""
    return entry_of(Path(path)) or entry_of(Path(path + COMPRESSED))


def head_of(path: str) -> Iterator[bytes]:
    """Yield the first lines, and inflate no more than those."""
    with _open(path) as file, suppress(zstandard.ZstdError):
        left = MAX_HEAD
        while (line := file.readline(left)).endswith(b"\n"):
            left -= len(line)
            yield line


def meta_of(path: str) -> Meta:
    try:
        return msgspec.json.decode(next(head_of(path), b""), type=_FirstLine).payload
    except ValueError as error:
        raise ValueError(f"{path} does not begin as a rollout does: {error}") from None


def _open(path: str) -> BinaryIO:
    if not (stored := stored_as(path)):
        raise FileNotFoundError(f"Codex no longer has {path}")
    file = open(stored.key, "rb")  # noqa: SIM115 (the caller closes it)
    if stored.key == path:
        return file
    return io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(file, read_across_frames=True))


class Link(NamedTuple):
    path: str
    end: int | None  # of what the next link builds on


class Lineage(NamedTuple):
    """The files of a thread, the oldest first. It is not ``whole`` if an earlier one is lost."""

    meta: Meta
    links: list[Link]
    whole: bool


def lineage_of(path: str, locate: Callable[[str], str | None]) -> Lineage:
    """``locate`` returns the path of a segment."""
    meta, links = meta_of(path), [Link(path, None)]
    base = meta.history_base
    with suppress(OSError, ValueError):
        while base and len(links) < MAX_CHAIN:
            earlier = locate(base.thread_id)
            if not earlier or any(link.path == earlier for link in links):
                break
            end, base = max(0, base.end_byte_offset), meta_of(earlier).history_base
            links.insert(0, Link(earlier, end))
    return Lineage(meta, links, base is None)


class Chain:
    """The lines of a lineage, with offsets as if it were one file."""

    def __init__(self, links: list[Link], files: ExitStack) -> None:
        self._pieces: list[tuple[int, Lines]] = []
        self.size = 0
        for link in links:
            lines = Lines(files.enter_context(seekable(link.path)))
            if link.end is not None:
                lines.size = min(lines.size, link.end)
            self._pieces.append((self.size, lines))
            self.size += lines.size

    def forwards(self, start: int) -> Iterator[tuple[int, bytes]]:
        for base, lines in self._pieces:
            if start < base + lines.size:
                yield from ((base + offset, line) for offset, line in lines.forwards(start - base))

    def start_of(self, position: int) -> int:
        """Where the line begins that has the byte at ``position``."""
        within = ((base, lines) for base, lines in self._pieces if position < base + lines.size)
        return next((base + lines.start_of(position - base) for base, lines in within), self.size)

    def backwards(self, end: int) -> Iterator[tuple[int, bytes]]:
        for base, lines in reversed(self._pieces):
            yield from ((base + offset, line) for offset, line in lines.backwards(end - base))


@contextmanager
def seekable(path: str) -> Iterator[BinaryIO]:
    if not (stored := stored_as(path)) or stored.key == path:
        with _open(path) as file:
            yield file
        return
    plain = _INFLATED.take(repr(stored)) or _inflated(path)
    try:
        yield plain
    finally:
        _INFLATED.keep(repr(stored), plain)


def _inflated(path: str) -> BinaryIO:
    """Zstandard cannot be read from the end, so it goes to a private file with no name, which the next page reuses."""
    plain = tempfile.TemporaryFile()  # noqa: SIM115 (closed as it is dropped)
    with _open(path) as packed, suppress(zstandard.ZstdError):
        while block := packed.read(2 * BLOCK):
            if plain.tell() >= MAX_INFLATED:
                raise ValueError(f"{path}{COMPRESSED} holds over {MAX_INFLATED >> 30} GiB")
            plain.write(block)
    plain.flush()
    return plain
