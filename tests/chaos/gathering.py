"""Collects a round's evidence from Outrider and from the agents, once the faults are over."""

import json

from tests.chaos.checker import COUNTS, check_clients, check_closure, check_ledger, is_at_rest, is_finished
from tests.chaos.evidence import Charge, View
from tests.chaos.testimony import names_in


class Gathering:
    def __init__(self, rig, evidence, parents, watchers):
        self._rig, self._hub, self._evidence = rig, rig.hub, evidence
        self._parents, self._watchers = parents, watchers

    def has_come_to_rest(self):
        """This reads only lists, since asking a session would wake it."""
        evidence = self._evidence
        answers = [self._hub.insist("GET", f"/runs?parent={parent}&limit=1000") for parent in self._parents]
        evidence.runs = {run["id"]: run for answer in answers for run in answer["runs"]}
        evidence.sessions, *own = map(self._list, self._rig.hosts)
        return (
            all(name in evidence.runs and is_finished(evidence.runs[name]) for name in evidence.delegated)
            and all(evidence.sessions.get(key) == summary for listed in own for key, summary in listed.items())
            and all(map(is_at_rest, evidence.sessions.values()))
        )

    def collect(self):
        """Return False if something differs that may only be late."""
        evidence, was_at_rest = self._evidence, self.has_come_to_rest()
        evidence.timelines = {session: _read(self._hub, session) for session in evidence.sessions}
        evidence.views = [self._read_afresh(summary) for summary in evidence.sessions.values()]
        evidence.views += [view for watcher in self._watchers for view in watcher.views()]
        self._read_testimony()
        self._read_ledger()
        return was_at_rest and not any(any(check(evidence)) for check in (check_closure, check_clients, check_ledger))

    def _list(self, host):
        listed = host.insist("GET", "/sessions?limit=200")
        return {summary["id"]: summary for summary in listed if summary["created"] >= self._evidence.began}

    def _read_afresh(self, summary):
        host, session = self._rig.host(summary["host"]), summary["id"]
        state = host.insist("GET", f"/sessions/{session}")["state"]
        return View(f"a fresh read on {host.name}", session, state, _read(host, session), whole=True)

    def _read_testimony(self):
        evidence, entries = self._evidence, [*map(json.loads, self._rig.testimony.read_text().splitlines())]
        evidence.heard = [entry[0] for kind, *entry in entries if kind == "heard"]
        evidence.tokens = dict(entry for kind, *entry in entries if kind == "token")
        charges = {tuple(entry[1]): entry for kind, *entry in entries if kind == "charge"}
        evidence.charges = [Charge(prompt, counts, certain) for counts, (prompt, _, certain) in charges.items()]
        for line in self._rig.bill.lines[self._rig.billed_before :]:
            names = names_in(line.prompt) if line.finished else []
            evidence.charges.append(Charge(names[-1] if names else "", line.tokens, certain=False))

    def _read_ledger(self):
        evidence = self._evidence
        query = f"since={evidence.began}&wait={json.dumps(evidence.real)}"
        rows = self._hub.insist("GET", f"/usage/rows?limit=5000&{query}")["rows"]
        evidence.rows = [{name: row[name] for name in ("session", *COUNTS)} for row in rows]
        evidence.total = self._hub.insist("GET", f"/usage?{query}")["total"]


def _read(host, session):
    items, more = [], True
    while more:
        page = host.insist("GET", f"/sessions/{session}/items?limit=10000&after={items[-1]['id'] if items else 0}")
        items, more = items + page["items"], page["more"]
    return items
