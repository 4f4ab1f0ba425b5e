"""Reads the file that an agent's output goes to."""

import contextlib
import errno
import os
import sys
from functools import cache
from pathlib import Path
from typing import Any

MAX_LINE = 64 * 1024 * 1024
READ_SIZE = 120 * 1024  # under the size from which malloc maps fresh pages for each buffer
BLOCK = 64 * 1024
KEPT_TAIL = 2 * 1024 * 1024
HELD_AHEAD = 512 * 1024
"""Disk space that is taken ahead of the output, so that an agent can finish its turn on a full disk."""
NO_ACCESS_TIME = getattr(os, "O_NOATIME", 0)  # else each read after a write is a write too
KEEP_SIZE, PUNCH_HOLE = 0x01, 0x02


class Spool:
    def __init__(self, path: Path, offset: int) -> None:
        self.path = path
        self.offset = offset
        """The end of the last whole line that was read."""
        self.behind = False
        """Whether the last read left more to read."""
        self.dropped = 0
        """Lines passed over for their length, until the owner resets this."""
        self._starved_mark = path.with_suffix(".starved")  # empty, so there is room for it
        self.starved = self._starved_mark.exists()
        """Whether the disk has had no room for the next byte, so that output may be lost."""
        self._descriptor = os.open(path, os.O_RDWR | os.O_CREAT | NO_ACCESS_TIME, 0o600)
        self._held = 0
        self._position = offset
        self._unfinished: list[bytes] = []

    def read(self) -> bytes:
        """Return the next whole lines, without the last newline."""
        chunk = os.pread(self._descriptor, READ_SIZE, self._position)
        start, self._position = self._position, self._position + len(chunk)
        self.behind = len(chunk) == READ_SIZE
        end = chunk.rfind(b"\n")
        if end < 0:
            if self._position - self.offset > MAX_LINE:
                self._unfinished.clear()
            elif chunk:
                self._unfinished.append(chunk)
            return b""
        if start == self.offset:
            lines = chunk[:end]
        elif start - self.offset + (first := chunk.find(b"\n")) > MAX_LINE:
            self.dropped += 1
            lines = chunk[first + 1 : end]
        else:
            lines = b"".join([*self._unfinished, chunk[:end]])
        self.offset = start + end + 1
        self._unfinished = [chunk[end + 1 :]]
        return lines

    def close(self) -> None:
        os.close(self._descriptor)

    @property
    def needs_space(self) -> bool:
        return sys.platform == "linux" and not self.behind and self._held - self._position < HELD_AHEAD // 2

    def hold_space(self) -> None:
        if _fallocate(self._descriptor, KEEP_SIZE, self._position, HELD_AHEAD) != errno.ENOSPC:
            self._held = self._position + HELD_AHEAD
        else:  # a write that is cut short ends where the last block does
            status = os.fstat(self._descriptor)
            at_block_end = status.st_size > 0 and status.st_size % status.st_blksize == 0
            if at_block_end and _fallocate(self._descriptor, KEEP_SIZE, status.st_size, 1) == errno.ENOSPC:
                self.starved = True
                self._starved_mark.touch()


@cache
def _libc() -> Any:
    import ctypes

    return ctypes.CDLL(None, use_errno=True)


def _fallocate(descriptor: int, mode: int, offset: int, length: int) -> int:
    """Return the error's number, or 0."""
    import ctypes

    failed = _libc().fallocate(descriptor, mode, ctypes.c_int64(offset), ctypes.c_int64(length))
    return ctypes.get_errno() if failed else 0


def free_all_but_tail(path: Path) -> None:
    """For output of which only the end is ever read."""
    with contextlib.suppress(FileNotFoundError):
        free_start(path, path.stat().st_size - KEPT_TAIL)


def free_start(path: Path, length: int) -> None:
    """Punch a hole, which keeps every offset. Where the file system cannot, the space is freed when the run ends."""
    length -= length % BLOCK
    if length <= 0:
        return
    with path.open("r+b", 0) as file:
        if sys.platform == "linux":
            _fallocate(file.fileno(), KEEP_SIZE | PUNCH_HOLE, 0, length)
        else:
            import fcntl
            import struct

            f_punchhole = 99
            with contextlib.suppress(OSError):
                fcntl.fcntl(file, f_punchhole, struct.pack("IIqq", 0, 0, 0, length))
