"""A hub and a member with something of every kind on them, so that generated requests get past "not found"."""

from tests.api_fuzz.sandbox import TREE
from tests.plugins.support import EXAMPLES, change, install, offer, write_plugin
from tests.support import runs, workflows
from tests.support.repository import make_published_repository
from tests.support.waiting import until

PIXEL = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="
EDITS = "python open('src/app.txt', 'a').write('more'); say('edited')"
ASKS = "python emit(type='control_request', request_id='r', request={'subtype': 'can_use_tool', 'tool_name': 'Bash', "
ASKS += "'input': {'command': 'true'}, 'tool_use_id': 't'}); sys.stdin.buffer.readline()"


def _echo_plugin(folder):
    """It has a route for each method, and may make every call."""
    routes = [{"method": method, "path": "/{name}"} for method in ("GET", "POST", "PUT", "PATCH", "DELETE")]
    return write_plugin(
        folder,
        files={"server.py": (TREE / "tests/plugins/puppet.py").read_text()},
        server=["python3", "server.py"],
        capabilities=["storage", "notices", "settings", "sessions.read", "sessions.prompt"],
        contributes={"routes": routes},
    )


class Scene:
    """``names`` has real values for parameters and fields, by their name."""

    def __init__(self, fleet):
        self.fleet, self.hub = fleet, fleet.hub
        self.member = fleet.add("member")
        self.hosts = [self.hub, self.member]
        for host in self.hosts:
            make_published_repository(host.project)
        self._plugins = [EXAMPLES / "sandboxed", EXAMPLES / "server", _echo_plugin(fleet.folder)]
        self.names = {
            "host": ["hub", "member"],
            "harness": ["claude", "claude", "demo", "shell"],
            "cwd": [str(self.hub.project)],
            "path": ["src/app.txt", "src", "notes"],
            "source": [str(EXAMPLES / "declarative")],
            "account": ["work"],
            "entry": ["queued"],
            "tool": ["docs", "help", "job", "message", "publish", "runs", "report", "status", "task"],
            "part": ["actors", "guard", "config"],
            "method": ["storage.set", "storage.get", "sessions.list", "sessions.read", "notices.show"],
            "address": ["member/host"],
            "zone": ["Europe/Berlin"],
            "cron": ["0 3 * * *"],
            "turn": [1],
            "index": [0],
            "item": [1],
            "prompt": ["first"],
        }
        self.renew()

    def renew(self):
        """End what requests have started, and make again what they may have used up."""
        self._clear()
        hub, cwd = self.hub, str(self.hub.project)
        self.names["plugin"] = [install(hub, source)["id"] for source in self._plugins]
        for plugin in self.names["plugin"]:
            change(hub, plugin, enabled=True)
        self.files_key = hub.get(f"/plugins/{self.names['plugin'][0]}/files")["key"]
        offered = offer(hub, EXAMPLES / "declarative")
        self.offered = {"source": offered["source"], "digest": offered["digest"]}
        hub.api.put("/accounts/claude/work", json={"key": "a-dummy-key"}).raise_for_status()
        self.names["session"] = self.names["peer"] = self.names["parent"] = self._sessions()
        self.names |= {
            "run": [runs.start(hub, runs.reports())],
            "workflow": [workflows.start(hub, [{"key": "only", "prompt": runs.reports()}])],
            "job": [hub.post("/jobs", plan={"command": "true", "cwd": cwd, "schedule": {"cron": "0 3 * * *"}})["id"]],
            "login": [hub.post("/logins", name="spare")["login"]["id"]],
            "attachment": [hub.api.post("/attachments", params={"name": "a.txt"}, content=b"text").json()["id"]],
        }
        hub.post(f"/jobs/{self.names['job'][0]}", action="run")

    def _sessions(self):
        """One at rest, one in a worktree, one on the member, one with an open request and a queue, and a terminal."""
        hub = self.hub
        pictured = {"text": EDITS, "images": [{"media_type": "image/png", "data": PIXEL}]}
        chats = [
            hub.run("claude", prompt=pictured),
            hub.run("claude", EDITS, worktree=True),
            self.fleet.run(self.member, EDITS),
        ]
        chats.append(asking := hub.run("claude", ASKS))
        for chat in chats:
            hub.wait(chat)
        hub.post(f"/sessions/{asking}/prompts", id="queued", **pictured)
        return [*chats, hub.run("shell")]

    def _clear(self):
        hub = self.hub
        for budget in hub.get("/budgets"):
            subject = {name: budget["budget"][name] for name in ("scope", "target")}
            hub.api.delete("/budgets", params=subject).raise_for_status()
        for job in hub.get("/jobs")["jobs"]:
            hub.api.delete(f"/jobs/{job['id']}", params={"host": job["host"]})
        for workflow in hub.get("/workflows"):
            hub.api.post(f"/workflows/{workflow['id']}/cancel")
        for session in hub.get("/sessions"):
            if session["pid"]:
                hub.post(f"/sessions/{session['id']}/close")
        for host in hub.get("/hosts"):
            hub.api.patch(f"/hosts/{host['name']}", json={"draining": False}).raise_for_status()

    def actors(self):
        return [actor for host in self.hosts for actor in self.hub.get("/actors", host=host.name)]

    def check_that_it_serves(self):
        for host in self.hosts:
            session = self.fleet.run(host, "python say('still here')")
            until(lambda session=session: self.hub.texts(session) == ["still here"])
