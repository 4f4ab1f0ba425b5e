"""The guard actor: takes a sample every few seconds."""

import os
from typing import TYPE_CHECKING

from actors.clock import now
from actors.guard.history import History
from actors.guard.messages import ReadGuard, ReadUsageHistory
from actors.guard.settings import GuardSettings
from actors.guard.shapes import Readings, SessionReading, UsagePoint
from actors.machine import Machine
from bus.actor import Actor, handler
from bus.supervisor import Cell

if TYPE_CHECKING:
    from actors.guard.census import Census


class GuardActor(Actor):
    def __init__(self, cell: Cell, machine: Machine, settings: GuardSettings) -> None:
        super().__init__(cell)
        self._machine = machine
        self._settings = settings
        self._history = History()
        self._census: Census | None = None
        self._latest: Readings | None = None

    def started(self) -> None:
        self.later(self._settings.sample_seconds, self._keep_sampling)

    @handler
    def read_guard(self, message: ReadGuard) -> Readings:
        return self._latest or self._sample()

    @handler
    def read_usage_history(self, message: ReadUsageHistory) -> list[UsagePoint]:
        return self._history.of(message.session)

    def _keep_sampling(self) -> None:
        self._sample()
        self.later(self._settings.sample_seconds, self._keep_sampling)

    def _sample(self) -> Readings:
        from actors.guard.capacity import measure_machine
        from actors.guard.census import OUTRIDER, Census

        self._census = self._census or Census()
        runs = {entry.path: entry.name.rpartition(".")[0] for entry in os.scandir(self._machine.runs)}
        usages = self._census.take(runs)
        sessions = [SessionReading(session, usages[run]) for run, session in runs.items() if run in usages]
        machine = measure_machine(self._machine.runs)
        self._latest = Readings(
            self.node.name, now(), self._settings.sample_seconds, machine, usages[OUTRIDER], sessions, []
        )
        self._history.add(self._latest)
        return self._latest
