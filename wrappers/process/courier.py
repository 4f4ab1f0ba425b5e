"""Hands lines to an agent exactly once, whenever Outrider is killed.

A line waits as a numbered file. A detached shell claims it by renaming it, copies it to the agent's
input, and removes it. That shell finishes without us, so the agent never gets half a line from our crash.
"""

import errno
import os
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from wrappers.process.held_lock import HeldLock

DELIVER = 'for n; do mv "$n" "$n.claimed" && cat "$n.claimed" && rm "$n.claimed" || exit; done'
SYSTEM_PATH = f"{os.defpath}:/run/current-system/sw/bin"

Receipt = Literal["waiting", "claimed", "delivered"]


class TornLine(Exception):
    """A courier was killed in the middle of a line, and the agent may hold half of it."""


class Courier:
    def __init__(self, outbox: Path, stdin: Path) -> None:
        outbox.mkdir(exist_ok=True)
        self._outbox = outbox
        self._stdin = stdin
        self._lock = HeldLock(outbox.with_name("courier"))

    def stage(self, number: int, line: bytes) -> None:
        """Store a line. It goes nowhere until ``dispatch`` names it, and until then may be replaced."""
        with (self._outbox / str(number)).open("wb") as file:
            file.write(line)
            file.write(b"\n")

    def dispatch(self, up_to: int, when_done: Callable[[], None]) -> bool:
        """Send the waiting lines in order. Return whether a courier is out; after ``when_done``, dispatch again."""
        if self._lock.is_held():
            self._lock.when_released(when_done)
            return True
        names = os.listdir(self._outbox)
        if any(name.endswith(".claimed") for name in names):
            raise TornLine
        due = sorted((name for name in names if int(name) <= up_to), key=int)
        if not due:
            return False
        try:
            stdin = os.open(self._stdin, os.O_WRONLY | os.O_NONBLOCK)
        except OSError as error:
            if error.errno == errno.ENXIO:  # the agent is gone, so its lines stay unclaimed
                return False
            raise
        with open(stdin, "wb", 0):
            os.set_blocking(stdin, True)
            child = self._lock.spawn(
                lambda _: ["/bin/sh", "-c", DELIVER, "outrider-courier", *due],
                stdin=subprocess.DEVNULL,
                stdout=stdin,
                stderr=subprocess.DEVNULL,
                cwd=self._outbox,
                env={"PATH": SYSTEM_PATH},
            )
        self._lock.when_released(when_done, child)
        return True

    def receipt(self, number: int) -> Receipt:
        # While a courier is out, a line that waits now may be claimed in a moment.
        out = self._lock.is_held()
        if (self._outbox / str(number)).exists():
            return "claimed" if out else "waiting"
        return "claimed" if (self._outbox / f"{number}.claimed").exists() else "delivered"
