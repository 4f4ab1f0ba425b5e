"""The conformance suite's Subject, over a host's public API."""

import itertools
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import msgspec
from msgspec.structs import replace

from actors.session.frames import Cursor, Meta, Snapshot
from gateway.shapes import Refused as RefusedFrame
from gateway.shapes import ServerFrame, Watch
from tests.support import agent_files
from tests.support.agents import without_credentials
from tests.support.host import Host
from tests.support.subagents import sub_agent_script
from tests.support.waiting import PATIENCE, until
from wrappers.conformance import Refused, View
from wrappers.rules import Rule
from wrappers.timeline.items import Item
from wrappers.timeline.operations import Append, Put, Remove
from wrappers.timeline.settings import Offer

_numbers = itertools.count()


class ApiSubject:
    """``host`` runs the agent. The client talks to it, or to ``hub`` if there is one."""

    def __init__(self, harness, host, model, hub=None):
        self.harness, self.host, self.model, self.hub = harness, host, model, hub
        self.folder = host.project
        self.environment = host.environment
        self.agent_home = Path(host.environment["HOME"])
        self.retired_model = "gemini-3-pro-preview" if harness.id == "gemini" else None
        self.sessions = []

    @classmethod
    @contextmanager
    def running(cls, harness, host, model, hub):
        with hub.enrol(host) if hub else host:
            subject = cls(harness, host, model, hub)
            try:
                subject.wait_for_link()
                yield subject
            finally:
                subject.disconnect()

    def wait_for_link(self):
        if self.hub:
            self.hub.until_host(self.host.name)

    def start(self):
        front = self.hub or self.host
        return ApiSession(front, front.run(self.harness.id, host=self.host.name, cwd=str(self.folder)), self.sessions)

    def disconnect(self):
        for session in self.sessions:
            session.disconnect()

    def plan_script(self, plan):
        return agent_files.plan_script(self.harness.id, self.agent_home, self.model, plan)

    def sub_agent_script(self, script):
        return sub_agent_script(self.harness.id, script)

    def comes_to_store(self, title):
        with suppress(AssertionError):
            until(lambda: agent_files.is_stored(self.agent_home, title))
        return agent_files.is_stored(self.agent_home, title)

    def denying(self, command):
        return agent_files.denying(self.agent_home, command)

    @contextmanager
    def host_killed(self):
        self.host.kill()
        if self.hub:
            self.hub.kill()
        try:
            yield
        finally:
            self.disconnect()
            self.host.start()
            if self.hub:
                self.hub.start()
                self.wait_for_link()
                until(lambda: {each.id for each in self.sessions} <= {each["id"] for each in self.hub.get("/sessions")})

    def logged_out(self):
        name = f"logged-out-{next(_numbers)}"
        host = Host(self.host.home.with_name(name), without_credentials(self.host.environment), name)
        return self.running(self.harness, host, self.model, self.hub)


class ApiSession:
    """Follows a session on the WebSocket, from its cursor after a disconnection, and acts on it over HTTP."""

    def __init__(self, host, id, peers):
        self.host, self.id, self.peers = host, id, peers
        peers.append(self)
        self.connection = ExitStack()
        self.socket = self.cursor = self.summary = None
        self.items, self.appends = {}, Counter()

    def send(self, text, *, images=(), steer=False):
        self._post("prompts", {"text": text, "images": images, "steer": steer})

    def steer_queued(self, index):
        self._post(f"queue/{self.summary.queue[index].id}/steer", {})

    def steer_all(self):
        self._post("queue/steer", {})

    def run_all(self):
        self._post("queue/run", {})

    def review(self, text):
        self._post("reviews", {"text": text})

    def change_task(self, task, verb):
        self._post(f"tasks/{task}/{verb}", {})

    def answer(self, request, answer):
        self._post("answer", {**msgspec.to_builtins(answer), "request": request})

    def compact(self):
        self._post("compact", {})

    def stop(self):
        self._post("stop", {})

    def close(self):
        self._post("close", {})

    def rewind(self, turn):
        self._post("rewind", {"turn": turn})

    def redo(self):
        self._post("redo", {})

    def fork(self, before_turn=None):
        return ApiSession(self.host, self._post("fork", {"turn": before_turn})["session"]["id"], self.peers)

    def offers(self):
        return msgspec.convert(self.host.get(f"/sessions/{self.id}/settings")["settings"], list[Offer])

    def configure(self, setting, value):
        self._post("settings", {"id": setting, "value": value}, "PATCH")

    def restart(self):
        self._post("restart", {})

    def rename(self, title):
        self.host.cli("rename", self.id, title)

    def rules(self):
        response = self.host.api.get(f"/sessions/{self.id}/rules")
        if response.is_error:
            raise Refused(response.json()["reason"])
        return msgspec.convert(response.json()["rules"], list[Rule])

    def kill_agent(self):
        self.host.kill_agent(self.id)

    def stored_items(self):
        return msgspec.convert(self.host.items(self.id), list[Item])

    def watch(self, until):
        if self.socket is None:
            self.socket = self.connection.enter_context(self.host.socket(max_queue=None))
            self.socket.send(msgspec.json.encode(Watch(self.id, self.cursor)).decode())
        deadline = time.monotonic() + PATIENCE
        with suppress(TimeoutError):
            while not (self.summary and until(self._view())):
                self._apply(self.socket.recv(max(0, deadline - time.monotonic())))
        return self._view()

    def disconnect(self):
        self.connection.close()
        self.socket = None

    def _view(self):
        summary, items = self.summary, [item for _, item in sorted(self.items.items())]
        queued, unknown = len(summary.queue), summary.unknown_records
        return View(summary.state, items, summary.agent, summary.pid, queued, unknown, self.appends)

    def _apply(self, data):
        frame = msgspec.json.decode(data, type=ServerFrame)
        if isinstance(frame, RefusedFrame):  # the watch resumes by itself
            return
        if isinstance(frame, Snapshot):
            self._load(frame)
        else:
            assert Cursor(frame.epoch, frame.seq - len(frame.ops)) == self.cursor, "operations were lost or repeated"
            for operation in frame.ops:
                self._perform(operation)
        self.cursor = Cursor(frame.epoch, frame.seq)

    def _load(self, snapshot):
        page = snapshot.page
        earlier = [item for item in self.stored_items() if item.id < page.items[0].id] if page.more else []
        self.summary = snapshot.summary
        self.items = {item.id: item for item in (*earlier, *snapshot.open, *page.items)}

    def _perform(self, operation):
        match operation:
            case Put(item):
                self.items[item.id] = item
            case Append(id, text):
                self.items[id] = replace(self.items[id], text=self.items[id].text + text)
                self.appends[id] += 1
            case Remove(id):
                del self.items[id]
            case Meta(summary):
                self.summary = summary

    def _post(self, action, body, method="POST"):
        response = self.host.api.request(method, f"/sessions/{self.id}/{action}", json=msgspec.to_builtins(body))
        if response.is_client_error:
            raise Refused(response.json()["reason"])
        assert response.is_success, response.text
        return response.json()
