"""The guard actor: takes a sample every few seconds, and has the policy carried out on it."""

import os
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from actors.clock import now
from actors.fleet.messages import UPLINK
from actors.guard.helpers import Helper, Kept
from actors.guard.history import History
from actors.guard.messages import (
    DropHelper,
    FailHelper,
    KeepHelper,
    OverrideLimits,
    ReadGuard,
    ReadLimits,
    ReadUsageHistory,
    ReportParked,
    UnparkHelper,
)
from actors.guard.overrides import Overrides
from actors.guard.shapes import HelperReading, Readings, SessionLimits, TreeUsage, UsagePoint
from actors.jobs.folders import job_of
from actors.machine import Machine
from actors.session.messages import GATEWAY
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.supervisor import Cell

if TYPE_CHECKING:
    from actors.guard.census import Census
    from actors.guard.sessions import SessionGuard


class GuardActor(Actor):
    """What needs psutil is made at the first sample, so that a host starts without it."""

    def __init__(
        self, cell: Cell, machine: Machine, folder: Path, job_runs: Path, history: History, *, joined: bool
    ) -> None:
        super().__init__(cell)
        self._listeners = (GATEWAY, UPLINK) if joined else (GATEWAY,)
        self._runs = machine.runs
        self._job_runs = job_runs
        self._settings = machine.guard
        self._helpers_folder = folder / "helpers"
        self._history = history
        self._overrides = Overrides(folder / "limits.json", self._settings)
        self._helpers: dict[str, Helper] = {}
        self._latest: Readings | None = None
        self._parked: tuple[HelperReading, ...] = ()

    @cached_property
    def _census(self) -> "Census":
        from actors.guard.census import Census

        return Census()

    @cached_property
    def _sessions(self) -> "SessionGuard":
        from actors.guard.sessions import SessionGuard

        return SessionGuard(self, self._census, self._settings, self._overrides)

    def started(self) -> None:
        for folder in self._helpers_folder.glob("*/"):
            if helper := Helper.recall(self, folder, self._settings):
                self._helpers[folder.name] = helper
        if not self.cell.restarts:  # the host was killed, and their pipes went with it
            self._drop_owned()
        for helper in self._helpers.values():
            helper.advance()
        self.later(self._settings.sample_seconds, self._keep_sampling)

    def handled(self) -> None:
        """A list that is not empty is told again and again, so a hub that has lost it gets it back."""
        parked = tuple(each.status for each in self._helpers.values() if each.status.state == "parked")
        if parked or self._parked:
            self._parked = parked
            for listener in self._listeners:
                self.tell(self.node.address(listener), ReportParked(parked))

    def stopped(self) -> None:
        if "_sessions" in vars(self):
            self._sessions.release()
        if self.cell.state == "stopped":
            self._drop_owned()

    # Readings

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
        from actors.guard.census import OUTRIDER

        runs = [entry.path for entry in os.scandir(self._runs)]
        job_runs = {str(run): job_of(run) for run in self._job_runs.glob("*")}
        helper_runs = {str(helper.run): helper for helper in self._helpers.values()}
        usages, machine = self._census.take({*runs, *job_runs, *helper_runs}), measure_machine(self._runs)
        trees = {run: usages[run] for run in (*runs, *job_runs) if run in usages}
        self._latest = Readings(
            host=self.node.name,
            time=now(),
            sample_seconds=self._settings.sample_seconds,
            machine=machine,
            outrider=usages[OUTRIDER],
            sessions=self._sessions.enforce(trees, job_runs, machine),
            jobs={job: usages[run] for run, job in job_runs.items() if run in usages},
            helpers=[helper.enforce(usages.get(run, TreeUsage()), self._census) for run, helper in helper_runs.items()],
        )
        self._history.add(self._latest)
        return self._latest

    # Limits

    @handler
    def read_limits(self, message: ReadLimits) -> SessionLimits:
        return self._overrides.describe(message.session)

    @handler
    def override_limits(self, message: OverrideLimits) -> SessionLimits:
        self._overrides.choose(message.session, message.overrides)
        return self._overrides.describe(message.session)

    # Helpers

    @handler
    def keep_helper(self, message: KeepHelper) -> HelperReading:
        name = message.name
        if name not in self._helpers:
            kept = Kept(message.daemon, HelperReading(name, "running", TreeUsage(), since=now()))
            self._helpers[name] = Helper(self, self._helpers_folder / name, self._settings, kept)
        self._helpers[name].keep(message.daemon)
        return self._helpers[name].status

    @handler
    def drop_helper(self, message: DropHelper) -> None:
        if helper := self._helpers.pop(message.name, None):
            helper.drop()

    def _drop_owned(self) -> None:
        """All at once, since each may take its time to end."""
        owned = [name for name, helper in self._helpers.items() if helper.daemon.owner]
        with ThreadPoolExecutor(len(owned) or 1) as pool:
            list(pool.map(Helper.drop, map(self._helpers.pop, owned)))

    @handler
    def fail_helper(self, message: FailHelper) -> None:
        if helper := self._helpers.get(message.name):
            helper.fail(message.reason)

    @handler
    def unpark_helper(self, message: UnparkHelper) -> HelperReading:
        if (helper := self._helpers.get(message.name)) is None:
            raise Refusal("not_found", f"{self.node.name} has no helper {message.name[:200]!r}.")
        helper.unpark()
        return helper.status
