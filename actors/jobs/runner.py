"""What the two kinds of run share. Each has a thread of its own, so that the actor never waits for one."""

import threading
from abc import ABC, abstractmethod

from msgspec.structs import replace

from actors.jobs.record import Record
from actors.jobs.shapes import JobRun, Verdict


class Detached(Exception):
    """The actor has ended. The run goes on, and the next actor takes it up."""


class Runner(ABC):
    def __init__(self, record: Record) -> None:
        self.record, self.run = record, record.runs[0]
        self.stopping = record.stopping
        self._news = threading.Event()
        self._detached = False

    @abstractmethod
    def see_through(self) -> tuple[JobRun, bytes]:
        """Start the run or take it up. Return it once it has ended, with the end of its output."""

    def stop(self, verdict: Verdict) -> None:
        self.stopping = verdict
        self._news.set()

    def detach(self) -> None:
        self._detached = True
        self._news.set()

    def _wait(self, seconds: float | None = None) -> None:
        self._news.wait(seconds)
        self._news.clear()
        if self._detached:
            raise Detached

    def _ended(self, verdict: Verdict, moment: int, output: int, exit_status: int | None = None) -> JobRun:
        outcome, reason = verdict.outcome, verdict.reason
        return replace(self.run, outcome=outcome, reason=reason, ended=moment, output=output, exit_status=exit_status)
