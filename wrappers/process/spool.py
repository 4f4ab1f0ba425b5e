"""Reads the file that an agent's output goes to."""

import contextlib
import os
import sys
from pathlib import Path

MAX_LINE = 64 * 1024 * 1024
READ_SIZE = 120 * 1024  # under the size from which malloc maps fresh pages for each buffer
BLOCK = 64 * 1024
KEPT_TAIL = 2 * 1024 * 1024


class Spool:
    def __init__(self, path: Path, offset: int) -> None:
        self.path = path
        self.offset = offset
        """The end of the last whole line that was read."""
        self.behind = False
        """Whether the last read left more to read."""
        self.dropped = 0
        """Lines passed over for their length, until the owner resets this."""
        self._descriptor = os.open(path, os.O_RDONLY | os.O_CREAT, 0o600)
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
            import ctypes

            keep_size_and_punch = 0x01 | 0x02
            ctypes.CDLL(None).fallocate(file.fileno(), keep_size_and_punch, ctypes.c_int64(0), ctypes.c_int64(length))
        else:
            import fcntl
            import struct

            f_punchhole = 99
            with contextlib.suppress(OSError):
                fcntl.fcntl(file, f_punchhole, struct.pack("IIqq", 0, 0, 0, length))
