"""A steady, light day's work on a hub and a member, in rounds that each leave nothing open."""

import json
import socket
from collections import Counter
from contextlib import ExitStack, suppress
from itertools import count

from tests.jobs import rig as jobs
from tests.plugins.support import EXAMPLES, install
from tests.support.runs import UNASKED, allow, reports, step
from tests.support.screens import Viewer
from tests.support.waiting import PATIENCE, until

STREAMS_ON_A_HOST = 2
TURN = "deltas 200 20 60"  # ten seconds
PLUGIN = "/plugins/example.server"


class Workload(ExitStack):
    """Every client talks to the hub. The chores go to the two hosts in turn."""

    def __init__(self, fleet, member):
        super().__init__()
        self.fleet, self.hub, self.hosts = fleet, fleet.hub, (fleet.hub, member)
        self.rounds = count()
        self.made = Counter()

    def __enter__(self):
        install(self.hub, EXAMPLES / "server")
        self.streams = [self.start(host, TURN) for host in self.hosts for _ in range(STREAMS_ON_A_HOST)]
        self.parents = {host: self.start(host, "hello", settings=UNASKED) for host in self.hosts}
        self.shells = {host: self.start(host, harness="shell") for host in self.hosts}
        self.page = self.enter_context(self.watcher(max_queue=None))
        self.stalled = self.enter_context(ExitStack())
        return self

    def round(self):
        self.number = next(self.rounds)
        host = self.hosts[self.number % 2]
        self.keep_streaming()
        self.visit()
        self.converse(host)
        occasional = (self.use_terminals, self.delegate, self.run_job, self.use_plugin, self.move_files, self.stall)
        for chore in occasional[self.number // 2 % 2 :: 2]:
            chore(host)

    def sessions_listed_by(self, host):
        return self.made.total() if host is self.hub else self.made[host]

    def start(self, host, text=None, **fields):
        self.made[host] += 1
        return self.fleet.run(host, text, **fields)

    def watcher(self, **options):
        client = self.hub.socket(close_timeout=0.1, ping_interval=None, **options).__enter__()
        client.send(json.dumps({"type": "watch_list"}))
        for session in self.streams:
            client.send(json.dumps({"type": "watch", "session": session}))
        return client

    def keep_streaming(self):
        for session in self.streams:
            if not self.hub.summary(session)["queue"]:
                self.hub.send(session, TURN)
        self.page.recv(PATIENCE)
        with suppress(TimeoutError):
            while True:
                self.page.recv(0)

    def visit(self):
        """Every other client leaves without a goodbye."""
        with self.watcher(max_queue=None) as client:
            client.recv(PATIENCE)
            self.hub.get("/search", text=f"topic{self.number // 2}")
            self.hub.get("/usage", by="host")
            self.hub.get("/inbox")
            if self.number % 2:
                client.socket.shutdown(socket.SHUT_RDWR)

    def stall(self, _):
        """Each stops reading, and leaves when the next comes."""
        self.stalled.close()
        self.stalled.enter_context(self.watcher(max_queue=1))

    def converse(self, host):
        session = self.start(host, f"Tell me of topic{self.number}")
        self.page.send(json.dumps({"type": "watch", "session": session}))
        assert self.hub.wait(session) == "idle"
        self.hub.send(session, "records 20 0 400")
        assert self.last_answer(session).startswith("<19@")
        self.hub.get(f"/sessions/{session}/files")
        self.hub.post(f"/sessions/{session}/close")
        self.page.send(json.dumps({"type": "unwatch", "session": session}))

    def use_terminals(self, host):
        brief = self.start(host, harness="shell")
        for session in (brief, self.shells[host]):
            with Viewer(self.hub, session) as viewer:
                viewer.type(f"seq 20000; echo round$((0+{self.number})).\r")
                viewer.until_output(f"round{self.number}.".encode())
        self.hub.post(f"/sessions/{brief}/close")

    def delegate(self, host):
        [other] = set(self.hosts) - {host}
        self.made[other] += 1
        call = step("delegate", harness="claude", prompt=reports(), host=other.name, cwd=str(other.project))
        self.hub.send(parent := self.parents[host], call)
        if host is not self.hub:
            allow(self.hub, host, until(lambda: open_run(host, parent)))
        assert "ended: completed" in (result := self.last_answer(parent)), result

    def run_job(self, host):
        job = jobs.add(self.hub, "seq 1000", on=host)
        assert jobs.ended(self.hub, job)["outcome"] == "succeeded"
        self.hub.api.delete(f"/jobs/{job}").raise_for_status()

    def use_plugin(self, _):
        self.page.send(json.dumps({"type": "plugin_message", "plugin": "example.server", "name": "note", "data": "a"}))
        self.hub.get(f"{PLUGIN}/routes/notes")
        self.hub.post(f"{PLUGIN}/operations/clear")

    def move_files(self, host):
        route = f"/sessions/{self.parents[host]}/files/content?path=data"
        content = f"{self.number}\n".encode() * 50_000
        self.hub.api.put(f"{route}&overwrite=true", content=content).raise_for_status()
        assert self.hub.api.get(route).content == content

    def last_answer(self, session):
        assert self.hub.wait(session) == "idle"
        items = self.hub.get(f"/sessions/{session}/items", limit=5)["items"]
        return [item["text"] for item in items if item["kind"] == "assistant"][-1]


def open_run(host, parent):
    runs = host.get("/runs", parent=parent, limit=1)["runs"]
    return next((run["id"] for run in runs if not run["attempts"][-1]["ended"]), None)
