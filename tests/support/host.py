"""A real host in a process of its own, with a scratch home and an environment built from nothing."""

import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import httpx
import psutil
from websockets.sync.client import connect

from tests.support.waiting import PATIENCE, until
from wrappers.process.agent import AgentProcess

OUTRIDER = str(Path(sys.executable).with_name("outrider"))


class Host:
    """``api`` is an httpx client for /api/v1, with a token. A restart keeps the port."""

    def __init__(self, folder: Path, environment: dict[str, str], name="local", program=OUTRIDER):
        self.name = name
        self.home = folder / "outrider"
        self.project = folder / "project"
        self.log = folder / "host.log"
        self.project.mkdir(parents=True, exist_ok=True)
        self.home.mkdir(exist_ok=True)
        self.environment = {**environment, "OUTRIDER_HOME": str(self.home)}
        self.program = program
        self.command = [program, "serve", "--name", name]
        self.process = None
        self.url = "http://127.0.0.1:0"
        self.token = None

    def __enter__(self):
        return self if self.process else self.start()

    def __exit__(self, *_):
        if self.process:
            self.kill()
        for run in (*self.home.glob("runs/*"), *self.home.glob("jobs/runs/*"), *self.home.glob("guard/helpers/*/run")):
            process = AgentProcess(run, 0)
            process.end()
            process.detach()
        sys.stderr.write(self.log.read_text() if self.process else "")

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*self.command, "--listen", self.url.removeprefix("http://")],
                env=self.environment,
                cwd=self.project,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        link = next((line for line in self.process.stdout if line.startswith("http")), None)
        assert link, self.log.read_text()
        self.url = link.partition("/login")[0]
        if self.token is None:
            transport = httpx.HTTPTransport(uds=str((self.home / "host.sock").resolve()))
            with httpx.Client(transport=transport, timeout=PATIENCE) as local:
                self.token = local.post("http://local/api/v1/logins", json={"name": "tests"}).json()["secret"]
        self.headers = {"authorization": f"Bearer {self.token}"}
        limits = httpx.Limits(keepalive_expiry=2)  # shorter than the server's, so no request meets a closing connection
        self.api = httpx.Client(
            base_url=f"{self.url}/api/v1", headers=self.headers, timeout=PATIENCE, limits=limits, verify=False
        )
        return self

    def kill(self):
        self._end(self.process.kill)

    def stop(self):
        self._end(self.process.terminate)
        assert self.process.returncode == 0, self.log.read_text()

    def restart(self):
        """As after ``kill -9``."""
        self.kill()
        return self.start()

    def _end(self, signal):
        signal()
        self.process.wait(PATIENCE)
        self.process.stdout.close()
        with suppress(AttributeError):
            self.api.close()

    # The fleet

    def open_bus(self, address="127.0.0.1:0"):
        """Start this host as a hub, or restart it as one. Later restarts keep the bus's port."""
        self.command += ["--bus", address]
        self.restart() if self.process else self.start()
        self.command[-1] = self.bus = self.get("/hosts")[0]["bus"]
        return self

    def enrol(self, member, **invitation):
        """Enrol a host that is not running."""
        code = self.post("/invitations", **invitation)["code"]
        member.cli("join", code, "--name", member.name, "--no-serve")
        return member

    def state_of(self, name):
        return next(host["state"] for host in self.get("/hosts") if host["name"] == name)

    def until_host(self, name, state="online"):
        until(lambda: self.state_of(name) == state, lambda: self.get("/hosts"))

    # Clients

    def cli(self, *arguments, status=0, input=None, environment=None):
        """Run a command, and check its exit status unless that is None."""
        done = subprocess.run(
            [self.program, *map(str, arguments)],
            env={**self.environment, **(environment or {})},
            cwd=self.project,
            input=input or "",
            capture_output=True,
            text=True,
            timeout=PATIENCE,
            check=False,
        )
        assert status in (None, done.returncode), f"exit {done.returncode}\n{done.stdout}\n{done.stderr}"
        return done

    def cli_json(self, *arguments):
        return json.loads(self.cli(*arguments, "--json").stdout)

    def login_url(self):
        return self.post("/logins/link")["url"]

    def socket(self, **options):
        url = f"{self.url.replace('http', 'ws', 1)}/api/v1/ws"
        return connect(url, **{"additional_headers": self.headers, "max_size": None, "proxy": None, **options})

    def get(self, path, /, **query):
        return _result(self.api.get(path, params=query))

    def post(self, path, **body):
        return _result(self.api.post(path, json=body))

    # Sessions

    def run(self, harness, text=None, **fields):
        """Start a session, and return its id."""
        body = {"harness": harness, "cwd": str(self.project), "prompt": text and {"text": text}, **fields}
        return self.post("/sessions", **body)["id"]

    def send(self, session, text, **fields):
        return self.post(f"/sessions/{session}/prompts", text=text, **fields)

    def summary(self, session):
        return self.get(f"/sessions/{session}")

    def wait(self, session):
        """Return the state once it is neither ``running`` nor ``stale``."""
        state = self.get(f"/sessions/{session}/wait", timeout=PATIENCE - 5)["state"]
        assert state not in ("running", "stale"), self.items(session)[-5:]
        return state

    def kill_agent(self, session):
        for process in psutil.Process(self.summary(session)["pid"]).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def items(self, session, kind=None):
        items, more = [], True
        while more:
            page = self.get(f"/sessions/{session}/items", after=items[-1]["id"] if items else 0, limit=10_000)
            items, more = items + page["items"], page["more"]
        return [item for item in items if kind in (None, item["kind"])]

    def texts(self, session, kind="assistant"):
        return [item["text"] for item in self.items(session, kind)]

    def until_said(self, session, text):
        until(lambda: any(text in said for said in self.texts(session)), lambda: self.items(session)[-5:])


def _result(response):
    assert response.status_code == 200, f"{response.status_code} {response.text}"
    return response.json()
