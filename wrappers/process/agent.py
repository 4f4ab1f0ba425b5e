"""One run of an agent, as the files of its folder show it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from wrappers.process.courier import Courier
from wrappers.process.held_lock import HeldLock
from wrappers.process.spool import Spool, free_all_but_tail, free_start

RUN_VARIABLE = "OUTRIDER_RUN"
"""Names the run's folder in the environment of every process of its tree."""

LAUNCHER = Path(__file__).with_name("launcher.py")
STDERR_TAIL = 2_000
FREED_AT_ONCE = 2 * 1024 * 1024


class AgentProcess:
    """Any number of these may be made for one folder, one after another: none holds anything that the agent needs."""

    def __init__(self, folder: Path, offset: int) -> None:
        self.folder = folder
        folder.mkdir(parents=True, exist_ok=True)
        self._stdin = folder / "stdin"
        if not self._stdin.exists():
            os.mkfifo(self._stdin, 0o600)
        self._stderr = folder / "stderr"
        self._stderr.touch(0o600)
        self.spool = Spool(folder / "stdout", offset)
        self.courier = Courier(folder / "outbox", self._stdin)
        self._lock = HeldLock(folder / "alive")
        self._child: subprocess.Popen[bytes] | None = None
        self._freed = 0

    def start(self, command: Sequence[str], cwd: str, environment: Mapping[str, str]) -> None:
        # The agent holds its input open for writing too, so that it never sees the end of it.
        with (
            self._stdin.open("r+b", 0) as stdin,
            self.spool.path.open("ab") as stdout,
            self._stderr.open("ab") as stderr,
        ):
            self._child = self._lock.spawn(
                lambda lock: [sys.executable, "-I", "-S", str(LAUNCHER), str(self.folder), str(lock), *command],
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=cwd,
                env={**environment, "PWD": cwd, RUN_VARIABLE: str(self.folder)},
            )

    def record_failure_to_start(self, reason: bytes) -> None:
        """Leave what a shell leaves when it cannot run a command."""
        self._stderr.write_bytes(reason)
        (self.folder / "exit").write_text("126")

    def was_started(self) -> bool:
        return self.is_alive() or self.pid() is not None

    def is_alive(self) -> bool:
        return self._lock.is_held()

    def when_ended(self, callback: Callable[[], None]) -> None:
        self._lock.when_released(callback, self._child)

    def pid(self) -> int | None:
        """Of the waiting shell. It means that process only while ``is_alive``."""
        return self._child.pid if self._child else self._number_in("pid")

    def exit_status(self) -> int | None:
        """As a shell gives it: 128 plus the number of a signal. None if the shell was killed as well."""
        return self._number_in("exit")

    def stderr_tail(self) -> bytes:
        with self._stderr.open("rb") as file:
            file.seek(max(0, self._stderr.stat().st_size - STDERR_TAIL))
            return file.read(STDERR_TAIL)

    def free_up_to(self, offset: int) -> None:
        """Give back the disk space of output that is saved elsewhere."""
        if offset - self._freed >= FREED_AT_ONCE:
            self._freed = offset
            free_start(self.spool.path, offset)
        free_all_but_tail(self._stderr)

    def members(self) -> set[int]:
        """The pids of the agent and of all that it has started."""
        from wrappers.process.tree import pids_of_tree

        return pids_of_tree(self.pid() if self.is_alive() else None, str(self.folder))

    def end(self) -> None:
        """End the agent, if it lives, and all that it started."""
        from wrappers.process.tree import end_tree

        end_tree(self.pid() if self.is_alive() else None, str(self.folder))

    def detach(self) -> None:
        self.spool.close()

    def discard(self) -> None:
        shutil.rmtree(self.folder)

    def _number_in(self, name: str) -> int | None:
        try:
            return int((self.folder / name).read_text())
        except (FileNotFoundError, ValueError):
            return None
