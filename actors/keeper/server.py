"""One harness's server: has the guard run it, finds out when it listens, and follows its events."""

import secrets
import socket
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from http.client import HTTPException
from pathlib import Path
from typing import Any

import psutil
from msgspec import Struct

from actors import storage
from actors.clock import now
from actors.git import Git
from actors.guard.messages import GUARD, Daemon, KeepHelper
from actors.guard.shapes import HelperReading
from actors.keeper.calls import carry_out
from actors.keeper.shapes import ServiceState
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.harness import Harness, HttpSide
from wrappers.process.http_side import LOOPBACK, HttpClient, free_port
from wrappers.process.tree import pids_of_tree
from wrappers.service import Exchange, KeptTerminal, Service

START_SECONDS = 30.0
LOOK_SECONDS, LATE_LOOK_SECONDS = 0.1, 1.0
PROBE_SECONDS = 0.5
WORKERS = 4


class Recorded(Struct):
    port: int
    password: str
    folders: set[str] = set()  # those that may have terminals


class Server:
    """It lives in the keeper's thread, from the first action that needs it until the keeper is switched off."""

    def __init__(self, actor: Actor, harness: Harness, environment: dict[str, str], folder: Path, helper: Path) -> None:
        self.service: Service = harness.load_service()
        self.terminals: dict[str, KeptTerminal] = {}
        self._actor, self._harness, self._environment = actor, harness, environment
        self._folder, self._helper = folder, helper
        self._client: HttpClient | None = None
        self._listener: psutil.Process | None = None
        self._heard: bool | None = None
        self._waiting: dict[Future[Any], Exchange[Any]] = {}
        self._workers = ThreadPoolExecutor(WORKERS, "keeper")
        self._is_looking = self._is_closed = False
        self._listing: Future[list[KeptTerminal]] | None = None
        if not (folder / "repository" / ".git").exists():  # else it would take a folder above for its project
            (folder / "repository").mkdir(0o700, parents=True, exist_ok=True)
            Git.of_person(environment).output(folder / "repository", "init", "--quiet", "--template=")
        recorded = storage.load(folder / "server.json", Recorded)
        self._recorded = recorded or Recorded(free_port(), secrets.token_hex(24))
        self.reading = self._keep()
        self._look()

    @property
    def state(self) -> ServiceState:
        if self.reading.state != "running":
            return self.reading.state
        return "starting" if self._heard is None else "running" if self._heard else "silent"

    @property
    def is_catching_up(self) -> bool:
        """Whether there may be terminals that it has yet to hear of."""
        return bool(self._recorded.folders) and (self.state == "starting" or self._listing is not None)

    @property
    def side(self) -> HttpSide | None:
        """Only while our own process holds the port, so that the password goes to no other."""
        return self._side if self._listener and self._listener.is_running() else None

    def run(self, exchange: Exchange[Any]) -> Future[Any]:
        """Carry it out as soon as the server listens."""
        outcome: Future[Any] = Future()
        self._waiting[outcome] = exchange
        self._advance()
        if outcome in self._waiting:
            self._actor.later(START_SECONDS, partial(self._give_up, outcome))
        return outcome

    def changed(self, reading: HelperReading) -> None:
        self.reading = reading
        if not self.side or reading.state != "running":
            self._disconnect()
        if reading.state == "restarting" and self._port_is_open() and not self._find_listener():
            self._recorded.port = free_port()  # another program has taken it
            self.reading = self._keep()
        self._advance()
        self._look()

    def close(self, refusal: Refusal) -> None:
        """Let go of the server, which runs on."""
        self._is_closed = True
        self._disconnect()
        self._refuse_waiting(refusal)
        self._workers.shutdown(wait=False)

    def _keep(self) -> HelperReading:
        self._save()
        launch = self.service.launch(self._recorded.port, self._recorded.password, self._environment)
        assert launch.http
        self._side = launch.http
        program = self._harness.locate(self._environment) or self._harness.program
        daemon = Daemon(
            (program, *launch.arguments), str(self._folder / "repository"), self._environment | launch.environment
        )
        return self._actor.call(self._actor.node.address(GUARD), KeepHelper(self._helper.name, daemon))

    def _save(self) -> None:
        storage.save(self._folder / "server.json", self._recorded)

    # Waiting for it

    def _advance(self) -> None:
        if self.reading.state == "parked":
            unpark = f"outrider guard unpark --helper {self._helper.name} --host {self._actor.node.name}"
            reason = f"{self._harness.name}'s server is parked. {self.reading.reason} `{unpark}` starts it again."
            self._refuse_waiting(Refusal("parked", reason))
        elif self._client and self.side:
            for outcome, exchange in self._waiting.items():
                self._workers.submit(_settle, outcome, partial(carry_out, self._client, self._harness.name, exchange))
            self._waiting.clear()

    def _refuse_waiting(self, refusal: Refusal) -> None:
        for outcome in self._waiting:
            outcome.set_exception(refusal)
        self._waiting.clear()

    def _give_up(self, outcome: Future[Any]) -> None:
        if self._waiting.pop(outcome, None):
            reason = f"{self._harness.name}'s server did not start within {START_SECONDS:.0f} s."
            outcome.set_exception(Refusal("timeout", f"{reason} {self.reading.reason or ''}".strip()))

    def _look(self) -> None:
        if self._is_looking or self._is_closed or self._client or self.reading.state != "running":
            return None
        if self._port_is_open() and (listener := self._find_listener()) and self._answers():
            return self._connect(listener)
        self._is_looking = True
        is_late = now() - self.reading.since > 1000 * START_SECONDS
        self._actor.later(LATE_LOOK_SECONDS if is_late else LOOK_SECONDS, self._look_again)
        return None

    def _look_again(self) -> None:
        self._is_looking = False
        self._look()

    def _port_is_open(self) -> bool:
        with suppress(OSError), socket.create_connection((LOOPBACK, self._recorded.port), 1):
            return True
        return False

    def _answers(self) -> bool:
        """A server may listen a moment before it serves, and never answer what comes in between."""
        with suppress(OSError, HTTPException):
            HttpClient(HttpSide(self._recorded.port, "")).fetch("HEAD", "/", None, 0, time.monotonic() + PROBE_SECONDS)
            return True
        return False

    def _find_listener(self) -> psutil.Process | None:
        for pid in pids_of_tree(None, str(self._helper / "run")):
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                listening = (each for each in process.net_connections("tcp4") if each.status == psutil.CONN_LISTEN)
                if any(each.laddr.port == self._recorded.port for each in listening):
                    return process
        return None

    # Its events

    def _connect(self, listener: psutil.Process) -> None:
        client = self._client = HttpClient(self._side)
        self._listener = listener

        def hear(heard: bool) -> None:
            if client is self._client:
                self._heard = heard
                if heard:
                    self._list_terminals()

        def lost() -> None:
            if not listener.is_running():
                client.close()
            self._actor.soon(partial(hear, False))

        heard = partial(self._actor.soon, partial(hear, True))
        client.listen(self.service.terminal_events, heard, lambda event: heard(), lost)
        self._advance()

    def _disconnect(self) -> None:
        if self._client:
            self._client.close()
        self._client = self._listener = self._heard = self._listing = None
        self.terminals = {}

    # Its terminals

    def open_terminal(self, folder: str) -> Future[KeptTerminal]:
        def note(opening: Future[KeptTerminal]) -> None:
            if not opening.exception():
                self.terminals[opening.result().id] = opening.result()
                self._recorded.folders.add(folder)
                self._save()
                self._list_terminals()

        self._recorded.folders.add(folder)  # first, so that no crash of ours loses a terminal
        self._save()
        return self._then(self.run(self.service.open_terminal(folder)), note)

    def _list_terminals(self) -> None:
        """Only folders that had one are asked, since asking costs the server an instance."""
        folders = sorted(self._recorded.folders)

        def in_each() -> Exchange[list[KeptTerminal]]:
            found: list[KeptTerminal] = []
            for folder in filter(lambda folder: Path(folder).is_dir(), folders):
                found += yield from self.service.terminals(folder)
            return found

        def note(listing: Future[list[KeptTerminal]]) -> None:
            if listing is not self._listing:
                return
            self._listing = None
            if not listing.exception():
                self.terminals = {each.id: each for each in listing.result()}
                self._recorded.folders -= {*folders} - {each.folder for each in listing.result()}
                self._save()

        if folders:
            self._listing = self._then(self.run(in_each()), note)

    def _then(self, outcome: Future[Any], note: Callable[[Future[Any]], None]) -> Future[Any]:
        outcome.add_done_callback(lambda done: self._actor.soon(lambda: None if self._is_closed else note(done)))
        return outcome


def _settle(outcome: Future[Any], work: Callable[[], object]) -> None:
    try:
        outcome.set_result(work())
    except Exception as error:  # it is raised again in the keeper
        outcome.set_exception(error)
