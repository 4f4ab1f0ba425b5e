"""Carries out the policy on the trees of agents, terminals and jobs."""

import threading
import time
from collections.abc import Container, Mapping
from pathlib import Path

from msgspec.structs import replace

from actors.guard import policy
from actors.guard.census import Census
from actors.guard.messages import Intervene
from actors.guard.overrides import Overrides
from actors.guard.policy import Response, Watch
from actors.guard.settings import GuardSettings
from actors.guard.shapes import MachineUsage, SessionReading, TreeUsage
from actors.jobs.messages import JOBS, StopRunaway
from actors.session.messages import session_address
from bus.actor import Actor
from wrappers.process.spool import free_all_but_tail
from wrappers.process.suspension import Suspension, resume_if_abandoned
from wrappers.process.tree import end_tree

SESSION_PATIENCE = 5.0
"""A session ends its own agent, so that it saves why first. If it is stuck for this long, the guard does."""
MOST_STDERR_MB = 4


class SessionGuard:
    def __init__(self, actor: Actor, census: Census, settings: GuardSettings, overrides: Overrides) -> None:
        self._census = census
        self._actor = actor
        self._settings = settings
        self._overrides = overrides
        self._watches: dict[str, Watch] = {}
        self._suspensions: dict[str, Suspension] = {}

    def enforce(
        self, usages: Mapping[str, TreeUsage], jobs: Container[str], machine: MachineUsage
    ) -> list[SessionReading]:
        """``usages`` are by the folder of the run. Those of ``jobs`` have their session's limits, or the host's."""
        for run in self._watches.keys() - usages.keys():
            del self._watches[run]
            self._resume(run)
        for run in usages.keys() - self._watches.keys():
            self._watches[run] = Watch()
            resume_if_abandoned(run)
        blamed = self._blame_for_memory(usages, machine)
        readings = {
            run: self._enforce(run, usage, machine, blamed.get(run), job=run in jobs) for run, usage in usages.items()
        }
        return [reading for run, reading in readings.items() if run not in jobs]

    def release(self) -> None:
        for run in list(self._suspensions):
            self._resume(run)

    def _blame_for_memory(self, usages: Mapping[str, TreeUsage], machine: MachineUsage) -> dict[str, Response]:
        if any(watch.stopped_at is not None for watch in self._watches.values()):  # memory is about to come back
            return {}
        if not policy.blame_for_memory({run: each.memory_mb for run, each in usages.items()}, machine, self._settings):
            return {}
        exact = {run: self._census.proportional_mb(run) for run in usages}
        return policy.blame_for_memory(exact, machine, self._settings)

    def _enforce(
        self, run: str, usage: TreeUsage, machine: MachineUsage, threat: Response | None, *, job: bool
    ) -> SessionReading:
        session, _, number = run.rpartition("/")[2].rpartition(".")
        limits, moment = self._overrides.limits_of(session), time.monotonic()
        exact = self._census.exactly(run, usage, limits.memory_mb)
        if usage.spool_mb > MOST_STDERR_MB:
            free_all_but_tail(Path(run, "stderr"))
        threat = policy.blame_for_disk(usage, limits, machine, self._settings) or threat
        watch, responses = policy.judge_session(self._watches[run], exact, limits, moment, threat)
        self._watches[run] = watch
        for response in responses:
            if response.verb == "resume":
                self._resume(run)
                continue
            if response.verb == "suspend" and not self._suspend(run):
                continue
            if not job:
                message = Intervene(int(number), response.verb, response.cause, response.figures)
                self._actor.tell(session_address(self._actor.node.name, session), message)
            elif response.verb == "stop":
                self._actor.tell(self._actor.node.address(JOBS), StopRunaway(run, response.figures))
        if watch.stopped_at is not None and moment - watch.stopped_at > SESSION_PATIENCE:
            self._watches[run] = replace(watch, stopped_at=moment)
            threading.Thread(target=end_tree, args=[None, run], name="end a runaway", daemon=True).start()
        return SessionReading(session, usage, run in self._suspensions)

    def _suspend(self, run: str) -> bool:
        try:
            self._suspensions[run] = Suspension(run)
        except OSError:  # the next sample tries again
            self._watches[run] = replace(self._watches[run], suspended=False)
        return run in self._suspensions

    def _resume(self, run: str) -> None:
        if suspension := self._suspensions.pop(run, None):
            suspension.end()
