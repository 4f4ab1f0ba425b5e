"""The demo agent. It follows a script: it calls no model, runs no command and changes no project.

It keeps its conversations only if ``DEMO_AGENT_STORE`` names a folder for them.
A prompt made of ``[[verb argument]]`` steps is the script; any other prompt gets the tour.
This file runs on its own, so it imports only the standard library.
"""

import itertools
import json
import os
import queue
import re
import sys
import threading
import time
import uuid
from pathlib import Path
from typing import Any

Json = dict[str, Any]

STEP = re.compile(r"\[\[(\w+) ?(.*?)\]\](?!\])", re.DOTALL)
GREETING = {
    "protocolVersion": 1,
    "agentInfo": {"name": "outrider-demo", "version": "1"},
    "agentCapabilities": {"sessionCapabilities": {"resume": {}, "fork": {}}, "mcpCapabilities": {"http": True}},
}
OPTIONS = [
    {"optionId": "once", "kind": "allow_once", "name": "Allow once"},
    {"optionId": "always", "kind": "allow_always", "name": "Allow all like it for this session"},
    {"optionId": "deny", "kind": "reject_once", "name": "Deny"},
]
TOUR_PLAN = ("Stream an answer", "Ask before a command")
TOUR_OPENING = """\
This is a **scripted demo**. No model is behind it, and nothing on your machine changes.

A real agent works the same way:

- its answer streams in as *Markdown*;
- it keeps a plan;
- it asks before it runs a command such as `make test`.
"""
TOUR_ENDING = """\
That ends the demo. To work with a real agent, install one and start it in your project:

```sh
outrider run claude "Explain this project"
```
"""
WORD_PAUSE = 0.02


class Cancelled(Exception):
    """The client stopped the turn."""


class Demo:
    def __init__(self) -> None:
        self.inbox: queue.SimpleQueue[Json | None] = queue.SimpleQueue()
        self.session = ""
        self.ids = itertools.count(1)
        self.always_allowed: set[str] = set()
        self.last_result = ""
        self.said: list[str] = []
        self.servers: list[Json] = []

    # The protocol

    def serve(self) -> None:
        threading.Thread(target=self.read, daemon=True).start()
        while True:
            message = self.receive()
            if "id" in message and "method" in message:
                try:
                    send(id=message["id"], result=self.handle(message["method"], message["params"]))
                except NotImplementedError:
                    send(id=message["id"], error={"code": -32601, "message": "Method not found"})
                except (ValueError, OverflowError) as error:
                    send(id=message["id"], error={"code": -32602, "message": f"The script is wrong: {error}"})

    def read(self) -> None:
        for line in sys.stdin.buffer:
            self.inbox.put(json.loads(line))
        self.inbox.put(None)

    def receive(self, timeout: float | None = None) -> Json:
        message = self.inbox.get(timeout=timeout)
        if message is None:
            sys.exit()
        return message

    def handle(self, method: str, params: Json) -> Json:
        self.servers = params.get("mcpServers", self.servers)
        match method:
            case "initialize":
                return GREETING
            case "session/new" | "session/fork":
                self.session = f"demo-{uuid.uuid4()}"
                return {"sessionId": self.session}
            case "session/resume":
                self.session = params["sessionId"]
                return {}
            case "session/prompt":
                prompt, self.said = "".join(block.get("text", "") for block in params["prompt"]), []
                self.keep("user", prompt)
                try:
                    self.perform(prompt)
                except Cancelled:
                    return {"stopReason": "cancelled"}
                finally:
                    self.keep("assistant", "".join(self.said))
                    self.keep("end")
                return {"stopReason": "end_turn"}
        raise NotImplementedError

    def keep(self, role: str, text: str = "") -> None:
        if folder := os.environ.get("DEMO_AGENT_STORE"):
            os.makedirs(folder, exist_ok=True)
            line = {"role": role, "time": time.time_ns() // 1_000_000, "cwd": os.getcwd(), "text": text}
            Path(folder, f"{self.session}.pid").write_text(str(os.getpid()))
            with Path(folder, f"{self.session}.jsonl").open("a") as file:
                print(json.dumps(line), file=file)

    def receive_in_turn(self, timeout: float | None = None) -> Json:
        message = self.receive(timeout)
        if message.get("method") == "session/cancel":
            raise Cancelled
        return message

    def request(self, method: str, **params: Any) -> Json:
        request_id = next(self.ids)
        send(id=request_id, method=method, params={"sessionId": self.session, **params})
        return self.result_of(request_id)

    def result_of(self, request_id: int | str) -> Json:
        while (reply := self.receive_in_turn()).get("id") != request_id:
            pass
        return dict(reply["result"])

    def update(self, kind: str, /, **fields: Any) -> None:
        send(method="session/update", params={"sessionId": self.session, "update": {"sessionUpdate": kind, **fields}})

    def pause(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        try:
            while True:
                self.receive_in_turn(max(0, deadline - time.monotonic()))
        except queue.Empty:
            return

    # The script

    def perform(self, prompt: str) -> None:
        verbs = {
            "say": self.say,
            "think": self.think,
            "stream": self.stream,
            "sleep": self.sleep,
            "run": self.run,
            "write": self.write,
            "todo": self.todo,
            "ask": self.ask,
            "outrider": self.outrider,
        }
        steps = STEP.findall(prompt)
        if not steps:
            self.tour()
            if "`report`" in prompt:  # it is the child of a run
                self.outrider('report {"outcome": "completed", "summary": "The demo gave its tour."}')
        for verb, argument in steps:
            if verb not in verbs:
                raise ValueError(f"{verb} is not one of {', '.join(verbs)}")
            self.last_result = ""
            verbs[verb](argument)
        if steps and self.last_result:
            self.say(f"result: {self.last_result}")

    def tour(self) -> None:
        self.think("This is the scripted demo, so every prompt gets the same short tour.")
        self.plan(TOUR_PLAN, done=0)
        self.type_out(TOUR_OPENING)
        self.plan(TOUR_PLAN, done=1)
        self.run("make test")
        self.plan(TOUR_PLAN, done=2)
        self.type_out(TOUR_ENDING)

    def type_out(self, text: str) -> None:
        for word in re.findall(r"\S+\s*", text):
            self.say(word)
            self.pause(WORD_PAUSE)

    def say(self, text: str) -> None:
        self.said.append(text)
        self.update("agent_message_chunk", content=text_block(text))

    def think(self, text: str) -> None:
        self.update("agent_thought_chunk", content=text_block(text))

    def stream(self, argument: str) -> None:
        count, milliseconds = map(int, argument.split())
        for n in range(count):
            self.say(f"w{n} ")
            self.pause(milliseconds / 1000)

    def sleep(self, seconds: str) -> None:
        self.pause(float(seconds))

    def todo(self, text: str) -> None:
        self.plan((text,), done=0)

    def plan(self, steps: tuple[str, ...], done: int) -> None:
        statuses = itertools.chain(["completed"] * done, ["in_progress"], itertools.repeat("pending"))
        entries = [
            {"content": step, "priority": "medium", "status": status}
            for step, status in zip(steps, statuses, strict=False)
        ]
        self.update("plan", entries=entries)

    def run(self, command: str) -> None:
        call = {"name": "shell", "kind": "execute", "title": command, "rawInput": {"command": command}}
        self.use_tool(call, f"The demo only pretended to run: {command}")

    def write(self, argument: str) -> None:
        path, _, text = argument.partition(" ")
        diff = {"type": "diff", "path": os.path.abspath(path), "newText": text}
        call = {"name": "write", "kind": "edit", "title": path, "rawInput": {"path": path}, "content": [diff]}
        self.use_tool(call, f"The demo only pretended to write: {path}")

    def use_tool(self, call: Json, output: str) -> None:
        call_id = f"call-{next(self.ids)}"
        self.update("tool_call", toolCallId=call_id, status="pending", **call)
        decision = "always"
        if call["kind"] not in self.always_allowed:
            reply = self.request("session/request_permission", toolCall={"toolCallId": call_id}, options=OPTIONS)
            decision = reply["outcome"].get("optionId", "deny")
        if decision == "always":
            self.always_allowed.add(call["kind"])
        self.end_tool(call_id, "Denied." if decision == "deny" else output, failed=decision == "deny")

    def end_tool(self, call_id: str, output: str, *, failed: bool) -> None:
        self.last_result = output
        content = [{"type": "content", "content": text_block(output)}]
        self.update("tool_call_update", toolCallId=call_id, status="failed" if failed else "completed", content=content)

    def ask(self, question: str) -> None:
        colour = {"type": "string", "title": "Choice", "enum": ["Red", "Blue"]}
        schema = {"type": "object", "properties": {"choice": colour}, "required": ["choice"]}
        reply = self.request("elicitation/create", mode="form", message=question, requestedSchema=schema)
        self.last_result = reply["content"]["choice"] if reply["action"] == "accept" else "No answer."

    def outrider(self, argument: str) -> None:
        """Unlike its other tools, Outrider's are really called."""
        if not self.servers:
            raise ValueError("this session has none of Outrider's tools")
        name, _, given = argument.partition(" ")
        call_id, wanted = f"call-{uuid.uuid4()}", {"tool": name, "arguments": json.loads(given or "{}")}
        self.update("tool_call", toolCallId=call_id, status="in_progress", name="outrider", title=name, rawInput=wanted)

        def call() -> None:
            self.inbox.put({"id": call_id, **call_tool(self.servers[0], call_id, wanted)})

        threading.Thread(target=call, daemon=True).start()
        result = self.result_of(call_id)
        self.end_tool(call_id, result["content"][0]["text"], failed=result["isError"])


def call_tool(server: Json, call_id: str, wanted: Json) -> Json:
    from http.client import HTTPException
    from urllib.request import Request, urlopen

    params = {"name": "call", "arguments": wanted, "_meta": {"callId": call_id}}
    body = json.dumps({"jsonrpc": "2.0", "id": call_id, "method": "tools/call", "params": params}).encode()
    headers = {header["name"]: header["value"] for header in server["headers"]}
    try:
        with urlopen(Request(server["url"], body, headers)) as response:
            return dict(json.load(response))
    except (OSError, ValueError, HTTPException) as error:
        return {"result": {"isError": True, "content": [text_block(f"The call was cut: {error}")]}}


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def send(**message: Any) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


if __name__ == "__main__":
    Demo().serve()
