"""A private file of JSON lines, numbered, rotated and so bounded."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice, takewhile
from pathlib import Path
from typing import Generic, TypeVar

import msgspec
from msgspec.structs import replace

from gateway.monitoring.messages import Entry, Window

FILE_BYTES = 2 * 1024 * 1024
PAGE_BYTES = 1024 * 1024

Kind = TypeVar("Kind", bound=Entry)


class Lines(Generic[Kind]):
    """One object writes, from any thread. Any number read, from any process."""

    def __init__(self, path: Path, kind: type[Kind], files: int) -> None:
        self._paths = [path, *(path.with_suffix(f".{age}{path.suffix}") for age in range(1, files))]
        self._kind = kind
        self._last_id = 0
        self._writing = threading.Lock()

    def append(self, entry: Kind) -> None:
        """An entry that cannot be written raises ``OSError``, and leaves a gap in the ids."""
        with self._writing:
            self._last_id = (self._last_id or next((each.id for each in self._newest_first()), 0)) + 1
            line = msgspec.json.encode(replace(entry, id=self._last_id)) + b"\n"
            self._make_room(len(line))
            with open(os.open(self._paths[0], os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o600), "ab") as file:
                torn = file.tell() and os.pread(file.fileno(), 1, file.tell() - 1) != b"\n"  # by a full disk
                file.write(b"\n" + line if torn else line)

    def read(self, window: Window, fits: Callable[[Kind], bool]) -> tuple[list[Kind], bool]:
        """Return a page, the oldest first, and whether there is more."""
        recent = takewhile(lambda entry: entry.id > (window.after or 0), self._newest_first(window.before))
        found = (entry for entry in recent if entry.time >= window.since and fits(entry))
        backwards, wanted = window.after is None, window.limit + 1
        nearest = list(islice(found, wanted) if backwards else reversed(deque(found, wanted)))
        page, size = [], 0
        for entry in nearest[: window.limit]:
            page.append(entry)
            if (size := size + len(msgspec.json.encode(entry))) > PAGE_BYTES:
                break
        return page[::-1] if backwards else page, len(nearest) > len(page)

    def _make_room(self, size: int) -> None:
        current = self._paths[0]
        current.parent.mkdir(0o700, exist_ok=True)
        if current.exists() and current.stat().st_size + size > FILE_BYTES:
            for age in reversed(range(1, len(self._paths))):
                with suppress(FileNotFoundError):
                    self._paths[age - 1].replace(self._paths[age])

    def _newest_first(self, before: int | None = None) -> Iterator[Kind]:
        decode = msgspec.json.Decoder(self._kind).decode
        for path in self._paths:
            try:
                lines = path.read_bytes().splitlines()
            except FileNotFoundError:
                continue
            for line in reversed(lines):
                try:
                    entry = decode(line)
                except ValueError:
                    continue
                if before is None or entry.id < before:  # a rotation may show us the same file twice
                    before = entry.id
                    yield entry
