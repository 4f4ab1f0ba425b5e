"""Suspends a run's tree, through a process that resumes it as soon as we let go or die.

Run as ``python -m wrappers.process.suspension FOLDER``, this is that process.
"""

import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import psutil

from wrappers.process.held_lock import HeldLock
from wrappers.process.tree import members_of, signal_all

LOCK = "suspended"
"""The file exists while the tree may be suspended, and is locked while that process lives."""
ROUNDS = 10
"""A process may fork between being found and being stopped."""


class Suspension:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        lock = HeldLock(Path(folder, LOCK))
        if lock.is_held():
            raise BlockingIOError("the last suspension is still being lifted")
        self._child = lock.spawn(lambda _: [sys.executable, "-I", "-m", __name__, folder], stdin=subprocess.PIPE)

    def end(self) -> None:
        def let_go() -> None:
            self._child.communicate()
            resume_if_abandoned(self._folder)

        threading.Thread(target=let_go, name="resume a tree", daemon=True).start()


def resume_if_abandoned(folder: str) -> None:
    """Finish the job of a suspending process that was killed."""
    lock = Path(folder, LOCK)
    if lock.exists() and not HeldLock(lock).is_held():
        signal_all(members_of(folder), signal.SIGCONT)
        lock.unlink(missing_ok=True)


def _is_stopped(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.status() == psutil.STATUS_STOPPED
    return False


def main(folder: str) -> None:
    held: list[psutil.Process] = []
    try:
        for _ in range(ROUNDS):
            running = [process for process in members_of(folder) if process not in held and not _is_stopped(process)]
            if not running:
                break
            held += running
            signal_all(running, signal.SIGSTOP)
        sys.stdin.read()
    finally:
        signal_all(held[::-1], signal.SIGCONT)
        Path(folder, LOCK).unlink(missing_ok=True)


if __name__ == "__main__":
    main(sys.argv[1])
