"""A host of its own for trying a plugin, which shares neither home, accounts nor environment with the person's."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import urlsplit

from websockets.sync.client import ClientConnection, connect

from frontend.cli.api import Api, Failure, Unreachable
from gateway.home import HOME_VARIABLE, Home
from wrappers.conformance import Refused
from wrappers.process.agent import AgentProcess

OUTRIDER = (sys.executable, "-I", "-m", "frontend.cli")
CHECK_VARIABLE = "OUTRIDER_CONFORMANCE"


class ScratchHost:
    def __init__(self, folder: Path, patience: float) -> None:
        self.patience = patience
        self.home, self.project, user = Home(folder / "outrider"), folder / "project", folder / "user"
        self.project.mkdir()
        user.mkdir()
        self.environment = {
            "PATH": os.environ.get("PATH", os.defpath),
            "HOME": str(user),
            "LANG": "C.UTF-8",
            HOME_VARIABLE: str(self.home.path),
            CHECK_VARIABLE: "1",
        }
        self._api = Api(None, self.home)
        self._address = "127.0.0.1:0"
        self._log = folder / "host.log"

    def start(self) -> None:
        with self._log.open("a") as log:
            self.process = subprocess.Popen(
                [*OUTRIDER, "serve", "--name", "check", "--listen", self._address],
                env=self.environment,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=log,
                text=True,
            )
        assert self.process.stdout
        if not (link := next((line for line in self.process.stdout if line.startswith("http")), None)):
            raise Failure(f"The host for the checks did not start: {self._log.read_text()}")
        self._address = urlsplit(link).netloc

    def kill(self) -> None:
        self.process.kill()
        self.process.communicate()

    def install(self, plugin: Path) -> None:
        command = [*OUTRIDER, "plugin", "install", str(plugin.resolve()), "--yes"]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True, check=False)
        if done.returncode:
            raise Failure(done.stderr.strip().removeprefix("Error: "))

    def request(self, method: str, path: str, body: object = None) -> Any:
        try:
            return self._api.request(method, path, None if body is None else json.dumps(body).encode())
        except Unreachable:
            raise
        except Failure as failure:
            raise Refused(failure.message) from None

    def socket(self) -> AbstractContextManager[ClientConnection]:
        return connect(**self._api.socket_options("/ws"), max_size=None, max_queue=None)


@contextmanager
def scratch_host(patience: float) -> Iterator[ScratchHost]:
    with TemporaryDirectory(prefix="outrider-check-") as folder:
        host = ScratchHost(Path(folder).resolve(), patience)
        host.start()
        try:
            yield host
        finally:
            host.process.terminate()
            host.process.communicate()
            for run in host.home.runs.iterdir():  # agents outlive their host
                agent = AgentProcess(run, 0)
                agent.end()
                agent.detach()
