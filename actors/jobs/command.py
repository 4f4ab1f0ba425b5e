"""Runs a command as an agent is run, so that it outlives the host and leaves its exit status behind."""

from collections.abc import Mapping
from pathlib import Path

from actors.clock import now
from actors.jobs.record import Record
from actors.jobs.runner import Runner
from actors.jobs.shapes import JobRun, Verdict
from actors.jobs.store import OUTPUT, read_end
from wrappers.process.agent import AgentProcess

SHELL = ("/bin/sh", "-c", 'exec /bin/sh -c "$0" </dev/null >&2')
LOST = Verdict("lost", "It left no exit status: it was killed from outside, or the machine or the host went down.")


class CommandRunner(Runner):
    def __init__(self, record: Record, folder: Path) -> None:
        super().__init__(record)
        self._process = AgentProcess(folder, 0)
        self._process.detach()  # its output is read on demand

    def start(self, environment: Mapping[str, str]) -> None:
        """Only for a run that has just been saved. One that is taken up after a crash is never started again."""
        plan = self.record.plan
        assert plan.command and plan.cwd
        try:
            self._process.start([*SHELL, plan.command], plan.cwd, {**environment, "OUTRIDER_JOB": self.record.id})
        except OSError as error:
            self._process.record_failure_to_start(f"It could not be started: {error}\n".encode())

    def see_through(self) -> tuple[JobRun, bytes]:
        process = self._process
        process.when_ended(self._news.set)
        while process.is_alive() and not self.stopping:
            self._wait()
        status = process.exit_status()
        process.end()  # and whatever it left behind, which would overlap the next run
        output, size = read_end(process.folder / OUTPUT)
        if status is None:
            last_sign = now() if self.stopping else self._changed(OUTPUT)
            return self._ended(self.stopping or LOST, last_sign, size), output
        verdict = Verdict("failed", f"Its exit status was {status}.") if status else Verdict("succeeded")
        return self._ended(verdict, self._changed("exit"), size, status), output

    def _changed(self, file: str) -> int:
        return max(self.run.started, (self._process.folder / file).stat().st_mtime_ns // 1_000_000)
