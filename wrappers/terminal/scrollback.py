"""A terminal's latest output, on disk. Offsets count from its session's first byte, across all its runs.

The output lies in segments, each named by its offset. A segment's first line restores the modes in force at its
start, so a reader can begin at any of them. Files are only appended to or deleted, so readers need no lock.
"""

import os

from wrappers.terminal.escapes import Modes, whole_length

SEGMENT = 128 * 1024
SEGMENTS = 16
BELL = "bell"
"""This file is written to after each segment is, so that one watch serves for them all."""


def segments(folder: str) -> list[int]:
    return sorted(int(name) for name in os.listdir(folder) if name.isdigit())


def read_segment(folder: str, segment: int, offset: int) -> tuple[bytes, bytes]:
    """Return the modes at a segment's start, and its output from ``offset`` on."""
    with open(f"{folder}/{segment}", "rb") as file:
        modes = file.readline()[:-1]
        file.seek(offset - segment, os.SEEK_CUR)
        return modes, file.read()


def end_of(folder: str, segment: int) -> int:
    with open(f"{folder}/{segment}", "rb") as file:
        modes = file.readline()
        return segment + os.fstat(file.fileno()).st_size - len(modes)


class ScrollbackWriter:
    def __init__(self, folder: str) -> None:
        self.modes = Modes()
        self._folder = folder
        self._bell = os.open(f"{folder}/{BELL}", os.O_WRONLY | os.O_CREAT, 0o600)
        self._segments = segments(folder)
        self._unfinished = b""
        self._end = 0
        if self._segments:
            self._carry_on(self._segments[-1])
        else:
            self._begin_segment()

    def write(self, output: bytes) -> bytes:
        """Keep whole sequences only, so that no segment starts inside one. Return what was kept."""
        output = self._unfinished + output
        length = whole_length(output)
        output, self._unfinished = output[:length], output[length:]
        if self._end - self._segments[-1] >= SEGMENT:
            full = self._file
            self._begin_segment()
            os.close(full)
        self.modes.follow(output)
        self._end += os.write(self._file, output)
        os.pwrite(self._bell, b"\a", 0)
        return output

    def _carry_on(self, segment: int) -> None:
        """Start below an earlier run's output, and out of whatever modes that was left in."""
        modes, output = read_segment(self._folder, segment, segment)
        self.modes.follow(modes + output)
        self._end = segment + len(output)
        self._file = os.open(f"{self._folder}/{segment}", os.O_WRONLY | os.O_APPEND)
        self.write(self.modes.leave() + b"\r\n")

    def _begin_segment(self) -> None:
        draft = f"{self._folder}/draft"
        file = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600)
        os.write(file, self.modes.enter() + b"\n")
        os.rename(draft, f"{self._folder}/{self._end}")
        self._file = file
        self._segments.append(self._end)
        while len(self._segments) > SEGMENTS:
            os.unlink(f"{self._folder}/{self._segments.pop(0)}")
