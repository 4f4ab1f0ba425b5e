"""Keeps room on the home's file system for the work that is under way."""

import os
import threading
from contextlib import suppress
from pathlib import Path

from bus.messages import Refusal

MIB = 1024 * 1024
BALLAST = 8 * MIB
HEADROOM = MIB
"""The ballast goes by this much at a time, since whatever filled the disk may take it again."""


class Disk:
    """``ballast`` is a file in the home that only holds space, for when something else has taken all the rest.

    Any thread may use this.
    """

    def __init__(self, ballast: Path, reserve_mb: int) -> None:
        self._ballast = ballast
        self.reserve_mb = reserve_mb
        self._reserve = reserve_mb * MIB
        self._lock = threading.Lock()

    def free(self) -> int:
        status = os.statvfs(self._ballast.parent)
        out_of_inodes = status.f_files and not status.f_favail
        return 0 if out_of_inodes else status.f_bavail * status.f_frsize

    def shortage(self, size: int = 0) -> str | None:
        """Say why no new work is taken, if none is. ``size`` is the bytes that it is known to need."""
        if (free := self.free()) >= self._reserve + size:
            return None
        return (
            f"The disk of {self._ballast.parent} is nearly full: {free // MIB:,} MiB are free, and new work needs "
            f"{(self._reserve + size) // MIB:,} MiB. Free some space, or lower `disk_reserve_mb`."
        )

    def admit(self, size: int = 0) -> None:
        """Refuse new work unless there is room for it."""
        if shortage := self.shortage(size):
            raise Refusal("disk_full", shortage)
        with self._lock, suppress(OSError):
            if (missing := BALLAST - self._ballast_size()) > 0 and self.free() > 2 * BALLAST:
                with self._ballast.open("ab") as file:
                    file.write(os.urandom(missing))  # zeros take no room where files are compressed

    def make_headroom(self) -> None:
        """Give up some ballast if the disk is full, so that an answer, a Stop or a turn's end can still be saved."""
        if self.free() < HEADROOM // 2:
            with self._lock, suppress(OSError):
                os.truncate(self._ballast, max(0, self._ballast_size() - HEADROOM))

    def _ballast_size(self) -> int:
        return self._ballast.stat().st_size if self._ballast.exists() else 0
