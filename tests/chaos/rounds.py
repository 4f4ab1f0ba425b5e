"""One round: new sessions, faults under load, and then a lull in which all must come to rest by itself.

The lull is what keeps a later fault from shaking loose whatever an earlier one left stuck.
"""

import random
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor, wait

from tests.chaos.evidence import Evidence, now
from tests.chaos.faults import Faults
from tests.chaos.gathering import Gathering
from tests.chaos.watcher import Watcher
from tests.chaos.workload import Workload
from tests.support.waiting import PATIENCE, until

AT_ONCE = 4


class Round:
    def __init__(self, rig, seed, tell):
        self.evidence = Evidence(rig.real, int(now()))
        self._rig, self._hub, self._seed, self._tell = rig, rig.hub, seed, tell
        self._lull_is_over = threading.Event()
        rig.begin_round()
        self._workload = Workload(rig, self.evidence, self._chance("sessions"))
        sessions = self._workload.sessions
        until(lambda: sessions.keys() <= {each["id"] for each in self._hub.get("/sessions")})
        self._watchers = [Watcher(f"hub-{number}", self._hub, sessions) for number in (1, 2)]
        for host in rig.hosts[1:]:
            self._watchers.append(Watcher(host.name, host, [each for each in sessions if sessions[each] is host]))

    def play(self, kinds):
        with ThreadPoolExecutor(32) as pool:
            for work in (self._attend, *(watcher.follow for watcher in self._watchers)):
                pool.submit(self._noting, work)
            self._noting(until, lambda: all(watcher.is_live for watcher in self._watchers), "the clients")
            drivers = [
                pool.submit(self._noting, self._workload.drive, session, self._chance(f"session {number}"))
                for number, session in enumerate(self._workload.sessions)
            ]
            self._noting(self._strike, kinds, pool)
            self._workload.over.set()
            wait(drivers)
            self._noting(self._gather)
            self._lull_is_over.set()
            for watcher in self._watchers:
                watcher.close()
        self._noting(self._close_sessions)
        return self.evidence

    def _chance(self, purpose):
        return random.Random(f"{self._seed} {purpose}")

    def _noting(self, work, *arguments):
        try:
            work(*arguments)
        except Exception as error:
            self.evidence.mishaps.append("".join(traceback.format_exception(error, limit=-3)))

    def _attend(self):
        while not self._lull_is_over.wait(0.15):
            self._workload.attend()

    def _strike(self, kinds, pool):
        faults, chance = Faults(self._rig, self.evidence, self._watchers), self._chance("pace")
        room, struck = threading.Semaphore(AT_ONCE), []
        until(self._rig.testimony.read_text, "the first prompt")
        for number, kind in enumerate(kinds):
            time.sleep(chance.choice([0, 1, 1]) * chance.uniform(0, 5 if self._rig.real else 0.8))
            room.acquire()
            if self.evidence.mishaps:
                break
            struck.append(pool.submit(self._noting, getattr(faults, kind), self._chance(number), self._tell))
            struck[-1].add_done_callback(lambda _: room.release())
        wait(struck)

    def _gather(self):
        for host in self._rig.hosts:
            assert host.process.poll() is None, f"{host.name} has died by itself"
        gathering = Gathering(self._rig, self.evidence, self._workload.sessions, self._watchers)
        if _wait_for(gathering.has_come_to_rest):
            _wait_for(gathering.collect)
        else:
            gathering.collect()
            self.evidence.restless = True

    def _close_sessions(self):
        """Children are left to their runs."""
        for session in self._workload.sessions:
            self._hub.insist("POST", f"/sessions/{session}/close")

        def nothing_is_left():
            self.evidence.strays = self._rig.strays()
            return not self.evidence.strays

        _wait_for(nothing_is_left)


def _wait_for(condition):
    """Return whether it came to hold. What does not is left to the checker, which says what it is."""
    deadline = time.monotonic() + PATIENCE
    while not (holds := condition()) and time.monotonic() < deadline:
        time.sleep(0.2)
    return holds
