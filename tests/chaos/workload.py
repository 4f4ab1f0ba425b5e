"""What a busy person does meanwhile: prompts, queues, steers, approves, stops, closes and delegates."""

import itertools
import json
import threading
from contextlib import suppress

from tests.chaos.evidence import Prompt, now
from tests.chaos.rig import Refused
from tests.support.runs import DONE

REAL_AGENTS = ("claude", "codex", "opencode", "gemini")
CHANGED_NOTHING = ("unreachable", "disk_full")
MAX_QUEUE, MAX_RUNS = 3, 2
_numbers = itertools.count(1)


class Workload:
    def __init__(self, rig, evidence, chance):
        self._rig, self._hub, self._evidence = rig, rig.hub, evidence
        self.over = threading.Event()
        self._harnesses = REAL_AGENTS if rig.real else ("claude",)
        places = zip(REAL_AGENTS if rig.real else ["claude"] * 6, itertools.cycle(chance.sample(rig.hosts, 3)))
        self.sessions = {host.run(harness): host for harness, host in places}

    def drive(self, session, chance):
        steer = 0 if self._rig.real else 8  # the model would drop the rest of the turn's script
        deeds = {self._prompt: 70, self._steer: steer, self._delegate: 6, self._stop: 5, self._close: 1}
        self._prompt(session, chance)
        while not self.over.wait(chance.uniform(0, 2 if self._rig.real else 0.5)):
            [deed] = chance.choices(list(deeds), list(deeds.values()))
            if deed == self._stop or len(self._hub.insist("GET", f"/sessions/{session}")["queue"]) < MAX_QUEUE:
                deed(session, chance)

    def attend(self):
        """Answer the requests and resume the paused queues that the hub lists."""
        with suppress(Refused):
            for session in self._hub.call("GET", "/sessions?limit=60"):
                with suppress(Refused):  # it is seen to next time, if it is still there
                    self._attend_to(session)

    def _attend_to(self, session):
        if session["state"] == "stale":
            return
        for request in session["requests"]:
            self._hub.call("POST", f"/sessions/{session['id']}/answer", request=request, decision="once")
        if session["queue_paused"]:
            self._hub.call("POST", f"/sessions/{session['id']}/queue/run")

    def _script(self, name, chance):
        def stream(part):
            if chance.random() < 0.05:
                padding = "" if self._rig.real else "x" * 1000  # Gemini CLI would take it for a loop, and drop it
                return f"[[stream {chance.randint(100, 400)} 0 {padding}{name}{part}.]]"
            return f"[[stream {chance.randint(3, 30)} {chance.choice([0, 5, 30])} {name}{part}.]]"

        return stream("a") + (f"[[run touch {name}]]{stream('b')}" if chance.random() < 0.3 else "")

    def _prompt(self, session, chance, steer=False):
        name = f"p{next(_numbers)}"
        prompt = self._evidence.prompts[name] = Prompt(session, now(), steer)
        request = "POST", f"/sessions/{session}/prompts"
        body = {"id": name, "text": self._script(name, chance), "steer": steer}
        host = chance.choice([self._hub, self._hub, self.sessions[session]])
        try:
            host.call(*request, **body)
        except Refused as refusal:
            prompt.refused = refusal.code in CHANGED_NOTHING and chance.random() < 0.5
            if not prompt.refused:
                host.insist(*request, **body)

    def _steer(self, session, chance):
        self._prompt(session, chance, steer=True)

    def _delegate(self, session, chance):
        runs = self._hub.insist("GET", f"/runs?parent={session}")["runs"]
        if sum(not run["attempts"][-1]["ended"] for run in runs) >= MAX_RUNS:
            return
        number = next(_numbers)
        host = chance.choice([each for each in self._rig.hosts if each != self.sessions[session]])
        report = json.dumps(DONE | {"claims": []})
        script = f"{self._script(f'p{number}', chance)}[[outrider report {report} ]]"
        spec = {
            "harness": chance.choice(self._harnesses),
            "host": host.name,
            "cwd": str(host.project),
            "title": "Child",
        }
        self._evidence.prompts[f"p{number}"] = Prompt("", now())
        self._hub.insist("POST", "/runs", id=f"r{number}", parent=session, spec=spec | {"prompt": script})
        self._evidence.delegated.append(f"r{number}")

    def _stop(self, session, _, verb="stop"):
        with self._evidence.blow(session, verb):
            self._hub.insist("POST", f"/sessions/{session}/{verb}")

    def _close(self, session, chance):
        self._stop(session, chance, "close")
