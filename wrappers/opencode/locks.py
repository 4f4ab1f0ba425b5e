"""OpenCode's locks are folders, which outlast a holder that is ended. It takes one over only after a minute."""

import json
import os
import socket
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil


def expire_abandoned_locks(environment: Mapping[str, str]) -> None:
    """Make those of dead holders look old. OpenCode itself then breaks them, which it does safely against others."""
    state = environment.get("XDG_STATE_HOME") or Path(environment.get("HOME", ""), ".local/state")
    for lock in Path(state, "opencode/locks").glob("*.lock"):
        with suppress(OSError, ValueError, LookupError, TypeError):
            _expire_if_abandoned(lock)


def _expire_if_abandoned(lock: Path) -> None:
    folder = os.open(lock, os.O_RDONLY | os.O_DIRECTORY)  # a new holder makes a new folder, which must be spared
    try:
        with open("meta.json", opener=partial(os.open, dir_fd=folder)) as file:
            holder = json.load(file)
        if holder["hostname"] == socket.gethostname() and not psutil.pid_exists(holder["pid"]):
            os.utime("heartbeat", (0, 0), dir_fd=folder)
    finally:
        os.close(folder)
