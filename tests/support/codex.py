"""Joins the Codex wrapper straight to the real app-server, and holds all that it sends against Codex's schema."""

import json
import queue
import subprocess
import threading
import uuid

import msgspec
import psutil

from tests.support.schemas import codex as schema
from wrappers.codex import CODEX
from wrappers.codex.state import CodexState
from wrappers.codex.wrapper import CodexWrapper
from wrappers.effects import WriteLine
from wrappers.harness import Start
from wrappers.prompt import Prompt
from wrappers.timeline.items import Answer
from wrappers.timeline.state import TimelineState
from wrappers.timeline.timeline import Timeline

PATIENCE = 60


class Bench:
    """A wrapper and a stand-in for its session. The wrapper is rebuilt from its saved state for every call."""

    channel = None

    def __init__(self, start, state=None):
        self.start, self.state = start, state or CodexState()
        self.timeline = Timeline(TimelineState())
        self.sent = []
        self.asked = {}

    def call(self, name, *arguments):
        self.state = msgspec.json.decode(msgspec.json.encode(self.state), type=CodexState)
        wrapper = CodexWrapper(CODEX, self.start, self.timeline, self.state)
        wrapper.channel = self.channel
        getattr(wrapper, name)(*arguments)
        for line in (effect.line for effect in wrapper.effects if isinstance(effect, WriteLine)):
            record = json.loads(line)
            schema.check(record, self.asked.get(record.get("id")))
            self.sent.append(record)
            self.deliver(line)

    def deliver(self, line):
        """There is no agent behind a plain bench."""

    def receive(self, record):
        if "method" in record and "id" in record:
            self.asked[record["id"]] = record["method"]
        self.call("feed", [json.dumps(record).encode()])

    def items(self, kind=object):
        by_id = {**self.timeline.unsaved, **{item.id: item for item in self.timeline.open_items().values()}}
        return [item for _, item in sorted(by_id.items()) if item and isinstance(item, kind)]

    def answer(self, decision="once", **fields):
        [(key, request)] = self.timeline.requests().items()
        self.call("respond", key, Answer(decision, **fields))
        self.timeline.update(key, status="denied" if decision == "deny" else "allowed")
        return request


class LiveCodex(Bench):
    def __init__(self, environment, folder, **start):
        super().__init__(Start(str(folder), **start))
        command = [CODEX.program, *CODEX.launch(self.start, environment).arguments]
        self.process = psutil.Popen(command, env=environment, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.lines = queue.SimpleQueue()
        threading.Thread(target=lambda: [self.lines.put(line) for line in self.process.stdout], daemon=True).start()
        self.call("greet")
        self.until(lambda: self.timeline.facts.ready or self.timeline.state.failure)

    def deliver(self, line):
        self.process.stdin.write(line + b"\n")
        self.process.stdin.flush()

    def until(self, condition):
        while not condition():
            try:
                self.receive(json.loads(self.lines.get(timeout=PATIENCE)))
            except queue.Empty:
                raise AssertionError(f"Codex fell silent after {self.items()}") from None

    def begin(self, script, how="prompt"):
        self.timeline.begin_turn()
        self.call(how, Prompt(uuid.uuid4().hex, script))

    def finish(self):
        self.until(lambda: not self.timeline.in_turn)
        return self.items()[-1]

    def turn(self, script):
        self.begin(script)
        return self.finish()

    def answer(self, decision="once", **fields):
        self.until(self.timeline.requests)
        return super().answer(decision, **fields)

    def ask(self, method, **params):
        """Call what the wrapper never does."""
        self.deliver(json.dumps({"id": "test", "method": method, "params": params}).encode())
        while (record := json.loads(self.lines.get(timeout=PATIENCE))).get("id") != "test":
            self.receive(record)
        assert "result" in record, record
        return record["result"]

    def close(self):
        self.process.stdin.close()
        self.process.wait(PATIENCE)
