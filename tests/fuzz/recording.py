"""Makes the seeds: a tape of each real agent at work against the scripted model, and the store that it leaves."""

import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from functools import partial
from queue import SimpleQueue

import psutil

from tests.fuzz.player import Player
from tests.model.server import ScriptedModel
from tests.support.agents import agent_environment
from tests.support.subagents import TOOLS, sub_agent_script
from tests.support.waiting import PATIENCE, until
from wrappers.agent_json import read_json
from wrappers.demo.store import FOLDER_VARIABLE
from wrappers.effects import HttpCall, HttpListen, WriteLine
from wrappers.process.http_side import HttpClient
from wrappers.registry import RESERVED

HARNESSES = {harness.id: harness for harness in RESERVED if harness.wrapper}
FROM_AGENT = ("line", "event", "reply")
"""The last argument of these inputs is the agent's JSON."""


def environment_in(folder, model_port=1):
    return {**agent_environment(folder / "home", model_port), FOLDER_VARIABLE: str(folder / "home")}


def record_all(folder, *, thorough):
    with ScriptedModel() as model, ThreadPoolExecutor(len(HARNESSES)) as pool:
        list(pool.map(lambda name: _record(HARNESSES[name], folder / name, model, thorough), HARNESSES))


def _record(harness, folder, model, thorough):
    (folder / "project").mkdir(parents=True)
    player = Player(harness, str(folder / "project"))
    environment = environment_in(folder, model.port)
    with _running(player, environment) as recorder:
        recorder.play("greet")
        recorder.turn("[[think Hm.]] [[stream 3]] [[run touch made]] [[say Done.]]")
        if thorough:
            _exercise(recorder, harness)
        reader = harness.store_reader(environment)
        until(lambda: any(map(reader.describe, reader.scan())))  # some write their store a little later
    (folder / "tape.json").write_text(json.dumps(recorder.tape))


def _exercise(recorder, harness):
    recorder.turn("[[write notes.txt one]] [[write notes.txt two]] [[todo Tidy up]]", "always")
    recorder.turn("[[run rm -rf made]]", "deny")
    if harness.capabilities.questions:
        recorder.turn("[[ask Which?]]")
    if harness.id in TOOLS:
        recorder.turn(sub_agent_script(harness.id, "[[say Found.]]") + "[[say Sent.]]")
    if harness.id in ("claude", "codex"):  # the others have no search on the vendor's side
        recorder.turn("[[search tides]] [[say Here.]]")
    recorder.play("read_rules")
    recorder.play("prompt", "[[run touch again]]")
    recorder.until(lambda: recorder.player.timeline.requests() or not recorder.player.conversation.is_busy())
    recorder.play("prompt", "[[say Steered.]]")
    recorder.play("interrupt")
    recorder.finish("once")
    if harness.capabilities.compact:
        recorder.turn("/compact")
    recorder.play("choose", "model")
    recorder.turn("[[fail 400]]")


class Recorder:
    def __init__(self, player, process, http):
        self.player, self.tape, self.inputs = player, [], SimpleQueue()
        self._process, self._http = process, http

    def play(self, name, *arguments):
        self.player.play(name, *arguments)
        if name in FROM_AGENT:
            arguments = (*arguments[:-1], read_json(arguments[-1]))
        self.tape.append([name, *arguments])
        while self.player.effects:
            self._perform(self.player.effects.pop(0))

    def until(self, condition):
        while not condition():
            self.play(*self.inputs.get(timeout=PATIENCE))

    def turn(self, script, decision="once"):
        self.play("prompt", script)
        self.finish(decision)

    def finish(self, decision):
        conversation, requests = self.player.conversation, self.player.timeline.requests
        while self.until(lambda: requests() or not conversation.is_busy()) or requests():
            self.play("answer", decision)

    def hear(self, *given):
        self.inputs.put(given)

    def _perform(self, effect):
        match effect:
            case WriteLine():
                self._process.stdin.write(effect.line + b"\n")
                self._process.stdin.flush()
            case HttpCall():
                self._http.call(effect, partial(self.hear, "reply", effect.purpose))
            case HttpListen():
                self._http.listen(effect, partial(self.hear, "connected"), partial(self.hear, "event"))
            case _:
                raise AssertionError(self.player.timeline.state.failure)


@contextmanager
def _running(player, environment):
    harness, start = player.wrapper.harness, player.run.start
    launch = harness.launch(start, environment)
    command = [harness.locate(environment), *launch.arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with (
        psutil.Popen(command, cwd=start.cwd, env=environment | launch.environment, **pipes) as process,
        closing(HttpClient(launch.http)) as http,
    ):
        recorder = Recorder(player, process, http)
        reader = threading.Thread(target=lambda: [recorder.hear("line", line) for line in process.stdout], daemon=True)
        reader.start()
        try:
            yield recorder
        finally:
            for each in (*process.children(recursive=True), process):
                with suppress(psutil.NoSuchProcess):
                    each.kill()
            reader.join(PATIENCE)
