"""A file lock that a child process inherits, and so holds for exactly as long as it lives.

Unlike a pid it cannot come to mean another process, and it is in place from the moment of the fork.
"""

import fcntl
import subprocess
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any


class HeldLock:
    def __init__(self, path: Path) -> None:
        self._path = path

    def spawn(self, command: Callable[[int], list[str]], **options: Any) -> subprocess.Popen[bytes]:
        """Start a process that holds the lock, in a session of its own. ``command`` is given the descriptor."""
        with self._path.open("a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            return subprocess.Popen(command(file.fileno()), pass_fds=[file.fileno()], start_new_session=True, **options)

    def is_held(self) -> bool:
        return not self._pass(fcntl.LOCK_NB)

    def when_released(self, callback: Callable[[], None], child: subprocess.Popen[bytes] | None = None) -> None:
        """Call back from another thread, having reaped the holder if it is our ``child``."""

        def wait() -> None:
            if child:
                child.wait()
            self._pass()
            callback()

        threading.Thread(target=wait, name=f"wait for {self._path.name}", daemon=True).start()

    def _pass(self, flags: int = 0) -> bool:
        try:
            with self._path.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | flags)
        except BlockingIOError:
            return False
        except FileNotFoundError:
            return True
        return True
