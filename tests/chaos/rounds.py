"""One round: new sessions, faults under load, and then a lull in which all must come to rest by itself.

The lull is what keeps a later fault from shaking loose whatever an earlier one left stuck.
"""

import json
import random
import threading
import time
import traceback
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

from tests.chaos.checker import COUNTS, check_clients, check_ledger, is_at_rest, is_finished
from tests.chaos.evidence import Charge, Evidence, View, now
from tests.chaos.faults import Faults
from tests.chaos.testimony import names_in
from tests.chaos.watcher import Watcher
from tests.chaos.workload import Workload
from tests.support.waiting import until

AT_ONCE = 4


class Round:
    def __init__(self, rig, seed, tell):
        self.evidence = Evidence(rig.real)
        self._rig, self._hub, self._seed, self._tell = rig, rig.hub, seed, tell
        self._began = int(now())
        self._lull_is_over = threading.Event()
        rig.resize_disks()
        rig.testimony.write_text("")
        self._billed = len(rig.bill.lines)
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
        faults, chance, room = (
            Faults(self._rig, self.evidence, self._watchers),
            self._chance("pace"),
            threading.Semaphore(AT_ONCE),
        )
        struck = []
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
        """What takes too long is left to the checker, which says what it is."""
        evidence = self.evidence
        for host in self._rig.hosts:
            assert host.process.poll() is None, f"{host.name} has died by itself"
        _wait_for(self._has_come_to_rest)
        for session in evidence.sessions:
            evidence.timelines[session] = self._read(self._hub, session)
        fresh = [self._read_afresh(summary) for summary in evidence.sessions.values()]
        self._read_testimony()

        def clients_agree():
            evidence.views = fresh + [view for watcher in self._watchers for view in watcher.views()]
            return not any(check_clients(evidence))

        _wait_for(clients_agree)
        _wait_for(self._ledger_balances)

    def _has_come_to_rest(self):
        """It reads the hub's list, since asking a session would wake it."""
        evidence, parents = self.evidence, self._workload.sessions
        answers = [self._hub.insist("GET", f"/runs?parent={parent}&limit=1000") for parent in parents]
        evidence.runs = {run["id"]: run for answer in answers for run in answer["runs"]}
        before, listed = evidence.sessions, self._hub.insist("GET", "/sessions")
        evidence.sessions = {each["id"]: each for each in listed if each["created"] >= self._began}
        runs_are_over = evidence.runs.keys() >= set(evidence.delegated) and all(
            map(is_finished, evidence.runs.values())
        )
        own = {each["id"]: each for host in self._rig.hosts[1:] for each in host.insist("GET", "/sessions?limit=200")}
        is_current = all(
            evidence.sessions.get(key) == each for key, each in own.items() if each["created"] >= self._began
        )
        return runs_are_over and is_current and before == evidence.sessions and all(map(is_at_rest, before.values()))

    def _read(self, host, session):
        items, more = [], True
        while more:
            page = host.insist("GET", f"/sessions/{session}/items?limit=10000&after={items[-1]['id'] if items else 0}")
            items, more = items + page["items"], page["more"]
        return items

    def _read_afresh(self, summary):
        host, session = self._rig.host(summary["host"]), summary["id"]
        state = host.insist("GET", f"/sessions/{session}")["state"]
        return View(f"a fresh read on {host.name}", session, state, self._read(host, session), whole=True)

    def _read_testimony(self):
        evidence, charges = self.evidence, {}
        for kind, *entry in map(json.loads, self._rig.testimony.read_text().splitlines()):
            if kind == "heard":
                evidence.heard += entry
            elif kind == "token":
                evidence.tokens[entry[0]] = entry[1]
            else:
                charges[tuple(entry[1])] = Charge(entry[0], tuple(entry[1]), entry[2])
        billed = self._rig.bill.lines[self._billed :]
        evidence.charges = [
            *charges.values(),
            *(Charge("".join(names_in(line.prompt)[-1:]) * line.finished, line.tokens, False) for line in billed),
        ]

    def _ledger_balances(self):
        evidence, query = self.evidence, f"since={self._began}&wait={json.dumps(self._rig.real)}"
        rows = self._hub.insist("GET", f"/usage/rows?limit=5000&{query}")["rows"]
        evidence.rows = [{name: row[name] for name in ("session", *COUNTS)} for row in rows]
        evidence.total = self._hub.insist("GET", f"/usage?{query}")["total"]
        return not any(check_ledger(evidence))

    def _close_sessions(self):
        """Children are left to their runs."""
        for session in self._workload.sessions:
            self._hub.insist("POST", f"/sessions/{session}/close")

        def nothing_is_left():
            self.evidence.strays = self._rig.strays()
            return not self.evidence.strays

        _wait_for(nothing_is_left)


def _wait_for(condition):
    with suppress(AssertionError):
        until(lambda: condition() or time.sleep(0.2))
