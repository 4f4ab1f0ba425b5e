"""OpenCode's locks are folders, which outlast a holder that is ended. It takes one over only after a minute."""

import json
import os
import socket
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil

LONG_AGO = (0, 0)


def expire_abandoned_locks(environment: Mapping[str, str]) -> None:
    """Make those of dead holders look old. OpenCode itself then breaks them, which it does safely against others."""
    for lock in _locks_folder(environment).glob("*.lock*"):  # also the ".breaker" of one that was breaking a lock
        with suppress(OSError, ValueError, LookupError, TypeError, psutil.Error):
            _expire_if_abandoned(lock)


def _locks_folder(environment: Mapping[str, str]) -> Path:
    state = environment.get("XDG_STATE_HOME") or Path(environment.get("HOME", ""), ".local/state")
    return Path(state, "opencode/locks")


def _expire_if_abandoned(lock: Path) -> None:
    folder = os.open(lock, os.O_RDONLY | os.O_DIRECTORY)  # a new holder makes a new folder, which must be spared
    try:
        if not _may_be_held(lock, folder):
            for name in (*os.listdir(folder), "."):
                os.utime(name, LONG_AGO, dir_fd=folder)
    finally:
        os.close(folder)


def _may_be_held(lock: Path, folder: int) -> bool:
    try:
        with open("meta.json", opener=partial(os.open, dir_fd=folder)) as file:
            holder = json.load(file)
    except (FileNotFoundError, ValueError):  # its holder has not written its name, so it may be any OpenCode
        running = (each for each in psutil.process_iter(["name"]) if "opencode" in (each.info["name"] or ""))
        return any(_uses(process, lock.parent) for process in running)
    return holder["hostname"] != socket.gethostname() or _is_alive(holder["pid"])


def _is_alive(pid: int) -> bool:
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE  # an orphan may wait seconds to be reaped
    except psutil.NoSuchProcess:
        return False


def _uses(process: psutil.Process, locks: Path) -> bool:
    try:
        return _locks_folder(process.environ()) == locks
    except psutil.Error:  # it has ended, or is another user's
        return False
