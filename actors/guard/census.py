"""Measures every process tree at once. Whose a process is, is found out once, so a sample reads only our own."""

import os
import time
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass

import psutil
from msgspec.structs import replace

from actors.guard.policy import is_near
from actors.guard.shapes import TreeUsage
from wrappers.process.tree import mark_of

OUTRIDER = "outrider"
"""Stands for the host's own tree, among the folders of the others."""
MB = 1 << 20
QUIET_SAMPLES = 6
"""Memory and files of a process that used no CPU are read once in so many samples."""
STRANGER_SAMPLES = 120
"""Other processes are looked at again after so many samples, in case a pid was reused between two."""


@dataclass(slots=True)
class _Member:
    process: psutil.Process
    tree: str
    cpu_seconds: float = -1
    resident: int = 0
    open_files: int = 0

    def measure(self, *, afresh: bool) -> None:
        times = self.process.cpu_times()
        # Children that came and went count through their parent. Those of the host are agents, counted already.
        reaped = 0 if self.tree == OUTRIDER else times.children_user + times.children_system
        before, self.cpu_seconds = self.cpu_seconds, times.user + times.system + reaped
        if afresh or self.cpu_seconds != before:
            self.resident = self.process.memory_info().rss
            self.open_files = self.process.num_fds()

    def proportional(self) -> int:
        try:
            sizes = self.process.memory_full_info()
        except psutil.AccessDenied:  # it hides its pages, and must not escape the limit by that
            return self.resident
        except psutil.NoSuchProcess:
            return 0
        return int(getattr(sizes, "pss", sizes.uss))


class Census:
    def __init__(self) -> None:
        self._members = {os.getpid(): _Member(psutil.Process(), OUTRIDER)}
        self._strangers: set[int] = set()
        self._cpu_seconds: dict[str, float] = {}
        self._taken = time.monotonic()
        self._samples = 0

    def take(self, folders: Collection[str]) -> dict[str, TreeUsage]:
        """Return the usage of the host's own tree, and of each run among ``folders`` that has a process."""
        self._samples += 1
        self._enrol(folders)
        trees = defaultdict(list)
        for pid, member in self._members.items():
            try:
                member.measure(afresh=(self._samples + pid) % QUIET_SAMPLES == 0)
            except psutil.Error:  # it is ending, or runs as another user
                member.resident = member.open_files = 0
            trees[member.tree].append(member)
        before, self._cpu_seconds, usages = self._cpu_seconds, {}, {}
        began, self._taken = self._taken, time.monotonic()
        for tree, members in trees.items():
            used = self._cpu_seconds[tree] = sum(member.cpu_seconds for member in members)
            usages[tree] = TreeUsage(
                round(sum(member.resident for member in members) / MB, 1),
                round(max(0, used - before.get(tree, used)) / (self._taken - began) * 100, 1),
                len(members),
                sum(member.open_files for member in members),
                0 if tree == OUTRIDER else round(_spooled(tree) / MB, 1),
            )
        return usages

    def proportional_mb(self, folder: str) -> float:
        """A tree's memory with each shared page counted once. This walks page tables, so it is only for deciding."""
        members = (each for each in self._members.values() if each.tree == folder and each.process.is_running())
        return round(sum(each.proportional() for each in members) / MB, 1)

    def exactly(self, folder: str, usage: TreeUsage, limit_mb: int | None) -> TreeUsage:
        """Resident sizes overstate, so only those near the limit need a closer look."""
        return replace(usage, memory_mb=self.proportional_mb(folder)) if is_near(usage.memory_mb, limit_mb) else usage

    def _enrol(self, folders: Collection[str]) -> None:
        host = os.getpid()
        pids = set(psutil.pids())
        # A child of the host is looked at each time, since it may be about to become an agent.
        self._members = {
            pid: each for pid, each in self._members.items() if pid == host or (pid in pids and each.tree in folders)
        }
        self._strangers &= pids if self._samples % STRANGER_SAMPLES else set()
        children = defaultdict(list)
        for pid in pids - self._strangers - self._members.keys():
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                children[process.ppid()].append(process)
        new = {process.pid for listed in children.values() for process in listed}
        parents = [parent for parent in children if parent not in new]
        for parent in parents:
            inherited = self._members[parent].tree if parent in self._members else None
            for process in children.pop(parent, ()):
                parents.append(process.pid)
                try:
                    self._classify(process, inherited, folders)
                except psutil.Error:  # which is also how a kernel thread answers
                    self._strangers.add(process.pid)

    def _classify(self, process: psutil.Process, inherited: str | None, folders: Collection[str]) -> None:
        """A process belongs with its parent. An orphan is known by the mark in its environment."""
        tree = inherited if inherited in folders else mark_of(process)
        if tree and tree in folders:
            self._members[process.pid] = _Member(process, tree)
        elif inherited:
            self._members[process.pid] = _Member(process, OUTRIDER)
        else:
            self._strangers.add(process.pid)


def _spooled(folder: str) -> int:
    """Allocated bytes, since what was read is punched out of these files."""
    with suppress(FileNotFoundError):
        return (os.stat(f"{folder}/stdout").st_blocks + os.stat(f"{folder}/stderr").st_blocks) * 512
    return 0
