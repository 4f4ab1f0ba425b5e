"""The stand-in for Claude Code, made to play the scripted model's scripts, to ask before commands, and to heed Stop."""

import json
import os
import queue
import random
import subprocess
import sys
import threading
import time
import uuid

from tests.chaos.testimony import TOKEN, VARIABLE, Witness, names_in
from tests.model.script import Exchange
from tests.support import stand_in


class Stopped(Exception):
    pass


class Agent:
    def __init__(self):
        self.witness = Witness(os.environ[VARIABLE])
        self.changed = threading.Condition()
        self.prompts = []
        self.answers = queue.SimpleQueue()
        self.stopped = False

    def emit(self, **record):
        with self.changed:
            try:
                stand_in.emit(**record)
            except OSError:  # the disk is full
                os._exit(1)

    def listen(self):
        for line in sys.stdin.buffer:
            record = json.loads(line)
            with self.changed:
                if record["type"] == "user":
                    if "priority" in record:  # a steer counts only once it is taken in
                        self.witness.hear(record["message"]["content"])
                    self.prompts.append(record)
                elif record["type"] == "control_response":
                    self.answers.put(record["response"])
                else:
                    self.control(record)
                self.changed.notify()

    def control(self, record):
        if record["request"]["subtype"] == "interrupt":
            self.stopped = True
            while self.prompts:
                self.emit(type="command_lifecycle", command_uuid=self.prompts.pop()["uuid"], state="cancelled")
        mode = {"mode": record["request"].get("mode", "default")}
        response = {"subtype": "success", "request_id": record["request_id"], "response": mode}
        self.emit(type="control_response", response=response)

    def take(self):
        record = self.prompts.pop(0)
        if "priority" not in record:
            self.witness.hear(record["message"]["content"])
        self.emit(type="command_lifecycle", command_uuid=record["uuid"], state="started")
        return record["message"]["content"]

    def work(self):
        while True:
            with self.changed:
                self.changed.wait_for(lambda: self.prompts)
                self.stopped, text = False, self.take()
                self.emit(type="system", subtype="init", model="stand-in", permissionMode="default")
            try:
                while text:
                    self.answer(Exchange(text))
                    with self.changed:
                        text = self.prompts and "priority" not in self.prompts[0] and self.take()
                self.emit(type="result", subtype="success", is_error=False)
            except Stopped:
                self.emit(type="result", subtype="error_during_execution", terminal_reason="aborted_streaming")

    def answer(self, exchange):
        while call := self.stream(exchange):
            key = uuid.uuid4().hex
            use = {"type": "tool_use", "id": key, "name": "Bash", "input": {"command": call.value}}
            self.emit(type="assistant", message=stand_in.message(use))
            exchange.results.append(self.ask(use) if call.kind == "run" else self.call_outrider(call.value))
            result = {"type": "tool_result", "tool_use_id": key, "content": exchange.results[-1]}
            self.emit(type="user", message={"content": [result]})

    def stream(self, exchange):
        """Make one request of the model, and return its tool call."""
        usage = {"input_tokens": random.randrange(1, 2**40), "output_tokens": 5}
        charge = "charge", "".join(names_in(exchange.prompt)[-1:]), [usage["input_tokens"], 0, 0, 5, 0]
        self.witness.note(*charge, False)
        self.emit(
            type="stream_event", event={"type": "message_start", "message": stand_in.message() | {"usage": usage}}
        )
        self.witness.note(*charge, True)
        said, call = [], None
        for event in self.witness.play(exchange):
            if event.kind != "text":
                call = event
                break
            delta = {"type": "text_delta", "text": event.value}
            self.emit(type="stream_event", event={"type": "content_block_delta", "index": 0, "delta": delta})
            said.append(event.value)
            if token := TOKEN.search(event.value):
                self.witness.note("token", token[0], True)
            if self.stopped:
                raise Stopped
        self.emit(type="assistant", message=stand_in.message({"type": "text", "text": "".join(said)}))
        return call

    def ask(self, use):
        request = {"subtype": "can_use_tool", "tool_name": "Bash", "input": use["input"], "tool_use_id": use["id"]}
        self.emit(type="control_request", request_id=use["id"], request=request)
        with self.changed:
            self.changed.wait_for(lambda: self.stopped or not self.answers.empty())
        if self.answers.empty():
            self.emit(type="control_cancel_request", request_id=use["id"])
            raise Stopped
        return self.answers.get()["response"]["behavior"]

    def call_outrider(self, call):
        tool, _, arguments = call.partition(" ")
        while not self.stopped:
            try:
                return stand_in.outrider(tool, json.loads(arguments))
            except Exception:  # its host is down, in one of many ways
                time.sleep(0.1)
        raise Stopped


def main():
    resumed = [word.removeprefix("--resume=") for word in sys.argv if word.startswith("--resume=")]
    stand_in.SESSION = resumed[0] if resumed else stand_in.SESSION
    # A daemon, which must not outlive its agent.
    subprocess.Popen(["sleep", "infinity"], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, start_new_session=True)
    agent = Agent()
    threading.excepthook = lambda failure: (sys.excepthook(*failure[:3]), os._exit(1))
    threading.Thread(target=agent.listen, daemon=True).start()
    agent.work()
