"""For readers whose agent keeps each conversation as a file of lines."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import BinaryIO

from wrappers.store import Entry

BLOCK = 64 * 1024
MAX_LINE = 16 * 1024 * 1024
BYTES_PER_ID = 16
LONG_LINE = 1024 * 1024

Abridge = Callable[[int, int], bytes]
"""Given where a line of over ``LONG_LINE`` starts and ends, returns what stands for it. Then none is overlong."""


def entry_of(path: Path | os.DirEntry[str]) -> Entry | None:
    """Only a regular file is an entry: opening a FIFO would never return."""
    try:
        status = path.stat()
    except OSError:
        return None
    return Entry(os.fspath(path), status.st_mtime_ns // 1_000_000, status.st_size) if path.is_file() else None


def entries_in(folder: Path, wanted: Callable[[str], bool]) -> list[Entry]:
    """The files with wanted names. A folder that cannot be listed has none."""
    try:
        with os.scandir(folder) as files:
            return [entry for file in files if wanted(file.name) and (entry := entry_of(file))]
    except OSError:
        return []


def id_at(offset: int) -> int:
    """The first item id of the line at ``offset``. A line has one for every 16 of its bytes."""
    return offset // BYTES_PER_ID + 1


def offset_of(item_id: int) -> int:
    """An offset within the line that has this id, unless it is that line's first: then at most 15 bytes before."""
    return max(0, item_id - 1) * BYTES_PER_ID


def lines_forwards(file: BinaryIO, start: int = 0, abridge: Abridge | None = None) -> Iterator[tuple[int, bytes]]:
    """Yield each line that starts at or after ``start``, with its offset. Torn and overlong ones are left out."""
    position, whole = file.seek(max(0, start - 1)), start <= 0
    offset = position
    while line := file.readline(LONG_LINE if abridge else MAX_LINE):
        position, ended = position + len(line), line.endswith(b"\n")
        if ended and offset >= start and (whole or abridge):
            yield offset, abridge(offset, position) if abridge and not whole else line
            file.seek(position)  # the caller may have read elsewhere meanwhile
        offset, whole = position if ended else offset, ended


def lines_backwards(
    file: BinaryIO, end: int | None = None, abridge: Abridge | None = None
) -> Iterator[tuple[int, bytes]]:
    """Yield each line that ends at or before ``end``, the last first. Torn and overlong ones are left out."""
    size = file.seek(0, os.SEEK_END)
    position, line_end = size if end is None else min(end, size), None
    while position > 0:
        length = min(BLOCK, position)
        position = file.seek(position - length)
        block = file.read(length)
        while (length := block.rfind(b"\n", 0, length)) >= 0 or position == 0:
            start = position + length + 1
            if line_end and line_end <= position + len(block):
                yield start, block[start - position : line_end - position]
            elif line_end and abridge and line_end - start > LONG_LINE:
                yield start, abridge(start, line_end)
            elif line_end and line_end - start <= MAX_LINE:
                file.seek(start)
                yield start, file.read(line_end - start)
            if length < 0:
                return
            line_end = start
