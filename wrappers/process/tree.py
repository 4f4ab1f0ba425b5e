"""Finds and ends the processes of a run. psutil checks a process's start time before it signals it."""

import os
import signal
import time
from collections import defaultdict
from contextlib import suppress
from glob import glob
from pathlib import Path

import psutil

from wrappers.process.agent import RUN_VARIABLE

GRACE_SECONDS = 2.0
KILL_SECONDS = 5.0
POLL_SECONDS = 0.01
LISTS_CHILDREN = os.path.exists("/proc/thread-self/children")


def run_of(pid: int) -> str | None:
    """Return the folder of the run that a process belongs to. Raises ``psutil.NoSuchProcess`` if it is gone."""
    process = psutil.Process(pid)
    for member in (process, *process.parents()):
        if folder := mark_of(member):
            return folder
    return None


def members_of(folder: str) -> list[psutil.Process]:
    """Return the living processes of a run, found afresh."""
    return list(dict.fromkeys(filter(_is_running, _search(None, folder))))


def pids_of_tree(leader_pid: int | None, folder: str) -> set[int]:
    return {process.pid for process in _members(_process(leader_pid), folder)}


def end_tree(leader_pid: int | None, folder: str) -> None:
    """Ask every process of a run to end, then kill those that have not."""
    leader = _process(leader_pid)
    if leader:  # kept until last, as it adopts whatever is orphaned meanwhile
        signal_all([leader], signal.SIGSTOP)
    members = _members(leader, folder)
    signal_all(members, signal.SIGTERM)
    deadline = time.monotonic() + GRACE_SECONDS
    while any(map(_is_running, members)) and time.monotonic() < deadline:
        time.sleep(POLL_SECONDS)
    deadline = time.monotonic() + KILL_SECONDS
    while members and time.monotonic() < deadline:
        signal_all(members, signal.SIGKILL)
        members = _members(leader, folder)
    if leader:
        signal_all([leader], signal.SIGKILL)
        while _is_running(leader) and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS / 10)


def _process(pid: int | None) -> psutil.Process | None:
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid) if pid else None
    return None


def _members(leader: psutil.Process | None, folder: str) -> list[psutil.Process]:
    found = _descendants(leader) if leader and LISTS_CHILDREN else _search(leader, folder)
    return [process for process in set(found) if process != leader and _is_running(process)]


def _descendants(leader: psutil.Process) -> list[psutil.Process]:
    """A subreaper has them all, and this costs their number where psutil would read every process."""
    found = [leader]
    for process in found:
        for listing in glob(f"/proc/{process.pid}/task/*/children"):
            with suppress(OSError):
                found += filter(None, map(_process, map(int, Path(listing).read_text().split())))
    return found


def _search(leader: psutil.Process | None, folder: str) -> list[psutil.Process]:
    """The leader's descendants, whatever carries the run's mark, and the descendants of that."""
    if not leader and LISTS_CHILDREN and not _is_mentioned(folder):
        return []
    children = defaultdict(list)
    found = [leader] if leader else []
    for pid in psutil.pids():
        with suppress(psutil.Error):
            if pid != os.getpid():  # an agent may have started this very host
                process = psutil.Process(pid)
                children[process.ppid()].append(process)
                if mark_of(process) == folder:
                    found.append(process)
    for process in found:
        found.extend(children.pop(process.pid, ()))
    return found


def _is_mentioned(folder: str) -> bool:
    """Whether any environment has the mark. Most runs leave nothing, and this takes a tenth of psutil's time."""
    mark = os.fsencode(f"{RUN_VARIABLE}={folder}\0")
    for pid in psutil.pids():
        with suppress(OSError), open(f"/proc/{pid}/environ", "rb", buffering=0) as environment:
            if mark in environment.read():
                return True
    return False


def mark_of(process: psutil.Process) -> str | None:
    with suppress(psutil.AccessDenied, psutil.ZombieProcess):
        return process.environ().get(RUN_VARIABLE)
    return None


def _is_running(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def signal_all(processes: list[psutil.Process], number: int) -> None:
    for process in processes:
        with suppress(psutil.Error):
            process.send_signal(number)
