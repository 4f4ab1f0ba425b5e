"""Runs one helper daemon under the guard: starts or adopts it, backs off after a crash, and parks it."""

import logging
import shutil
import time
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from actors import storage
from actors.clock import now
from actors.guard import policy
from actors.guard.messages import Daemon, HelperChanged, HelperStarted
from actors.guard.policy import Watch
from actors.guard.settings import GuardSettings
from actors.guard.shapes import HelperReading, TreeUsage
from bus.actor import Actor
from wrappers.process.agent import AgentProcess
from wrappers.process.pipes import lay_pipes
from wrappers.process.spool import free_all_but_tail

if TYPE_CHECKING:
    from actors.guard.census import Census

log = logging.getLogger(__name__)
RECORD = "helper.json"
MOST_CRASHES = 5
FIRST_BACKOFF_MS = 250
STABLE_MS = 3_600_000
"""A helper that has run for this long has its crashes forgotten."""


class Kept(Struct, frozen=True):
    daemon: Daemon
    status: HelperReading


class Helper:
    """Its record is saved before it is acted on, and ``advance`` does what the record says. So does recovery."""

    def __init__(self, actor: Actor, folder: Path, settings: GuardSettings, kept: Kept) -> None:
        self.daemon, self.status = kept.daemon, kept.status
        self.run = folder / "run"
        self._actor = actor
        self._folder = folder
        self._settings = settings
        self._process: AgentProcess | None = None
        self._watch = Watch()

    @classmethod
    def recall(cls, actor: Actor, folder: Path, settings: GuardSettings) -> "Helper | None":
        try:
            kept = storage.load(folder / RECORD, Kept)
        except OSError as error:
            log.error("The helper %s is not kept. %s", folder.name, error)
            return None
        return cls(actor, folder, settings, kept) if kept else None

    def keep(self, daemon: Daemon) -> None:
        """A changed command applies from the next start."""
        self.daemon = daemon
        self._note(self.status)

    def advance(self) -> None:
        status = self.status
        try:
            self._follow(status)
        except OSError as error:  # on a full disk, the guard has other trees to watch
            log.error("The helper %s is held up: %s", status.name, error)
            self._actor.later(self._settings.sample_seconds, lambda: self._advance_from(status))

    def enforce(self, usage: TreeUsage, census: "Census") -> HelperReading:
        if self.status.state != "running":
            return self.status
        for output in ("stdout", "stderr"):
            free_all_but_tail(self.run / output)
        exact = census.exactly(str(self.run), usage, self._settings.helper_memory_mb)
        self._watch, stop = policy.judge_helper(self._watch, exact, self._settings, time.monotonic())
        if stop is None:
            return replace(self.status, usage=usage)
        moment, rest = now(), round(self._settings.helper_restart_seconds * 1000)
        reason = f"It used {stop.figures}."
        self._note(replace(self.status, state="parked", reason=reason, since=moment, restarts_at=moment + rest))
        return self.status

    def unpark(self) -> None:
        if self.status.state == "parked":
            self._note(replace(self.status, state="restarting", crashes=0, restarts_at=now()))

    def fail(self, reason: str) -> None:
        if self.status.state == "running":
            self._crashed(f". {reason}")

    def drop(self) -> None:
        self.status = replace(self.status, restarts_at=None)  # which calls off a restart that is due
        self._end()
        shutil.rmtree(self._folder)

    def _follow(self, status: HelperReading) -> None:
        if status.state == "running":
            if self._process is None:
                self._start_or_adopt()
        elif status.restarts_at is not None and status.restarts_at <= now():
            self._end()
            self._note(HelperReading(status.name, "running", TreeUsage(), status.crashes, since=now()))
        else:
            self._end()
            if status.restarts_at is not None:
                self._actor.later((status.restarts_at - now()) / 1000, lambda: self._advance_from(status))

    def _advance_from(self, status: HelperReading) -> None:
        if self.status is status:
            self.advance()

    def _start_or_adopt(self) -> None:
        process = self._open_run()
        if process.was_started() and not process.is_alive() and process.exit_status() is None:
            self._end()  # it went down with the machine, which is no crash of its own
            process = self._open_run()
        if not process.was_started():
            try:
                self._start(process)
            except OSError as error:
                process.record_failure_to_start(str(error).encode())
        self._process, self._watch = process, Watch()
        process.when_ended(lambda: self._actor.soon(lambda: self._ended(process)))

    def _start(self, process: AgentProcess) -> None:
        daemon = self.daemon
        command = lay_pipes(self.run, daemon.command) if daemon.owner else daemon.command
        process.start(command, daemon.cwd, daemon.environment)
        if daemon.owner:
            self._actor.tell(daemon.owner, HelperStarted(str(self.run)))

    def _ended(self, process: AgentProcess) -> None:
        if process is self._process:
            last_words = process.stderr_tail().decode(errors="replace").strip().rpartition("\n")[2]
            self._crashed(f", with exit status {process.exit_status()}. {last_words}")

    def _crashed(self, how: str) -> None:
        crashes = 1 + (self.status.crashes if now() - self.status.since < STABLE_MS else 0)
        reason = f"Crash {crashes} of {MOST_CRASHES}{how}".strip()
        status = replace(self.status, state="parked", crashes=crashes, reason=reason, since=now())
        if crashes < MOST_CRASHES:
            status = replace(status, state="restarting", restarts_at=now() + FIRST_BACKOFF_MS * 2 ** (crashes - 1))
        self._note(status)

    def _open_run(self) -> AgentProcess:
        process = AgentProcess(self.run, 0)
        process.detach()  # nobody reads its output here
        return process

    def _end(self) -> None:
        self._process = None
        if self.run.exists():
            process = self._open_run()
            process.end()
            process.discard()

    def _note(self, status: HelperReading) -> None:
        self.status = status
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            storage.save(self._folder / RECORD, Kept(self.daemon, status))
        except OSError as error:  # a full disk must not keep a runaway alive
            log.error("The state of the helper %s was not saved: %s", status.name, error)
        if status.state == "parked":
            log.warning("The helper %s is parked. %s", status.name, status.reason)
        self._actor.node.publish(self._actor.address, HelperChanged(status))
        if self.daemon.owner:
            self._actor.tell(self.daemon.owner, HelperChanged(status))
        self.advance()
