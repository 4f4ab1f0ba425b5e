"""The keeper actor: holds the person's choice, and passes each action to the server of its harness."""

import os
import shutil
from collections.abc import Callable
from concurrent.futures import Future
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from actors import storage
from actors.guard.messages import GUARD, DropHelper, HelperChanged
from actors.keeper.messages import (
    CloseKeptTerminal,
    ForkKept,
    OpenKeptTerminal,
    ReadKeeper,
    ReadKept,
    ReadKeptConfiguration,
    ReadKeptDiffs,
    RevertKept,
    SwitchKeeper,
)
from actors.keeper.shapes import SWITCH_VARIABLE, KeeperStatus, ServiceStatus, Switch
from actors.machine import Machine
from actors.terminals import Output, ReadTerminal, TypeKeys
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.office import OFFICE, Subscribe
from bus.supervisor import Cell
from wrappers.harness import Harness
from wrappers.service import Exchange

if TYPE_CHECKING:
    from actors.keeper.server import Server
    from actors.keeper.terminals import Terminals

REMEMBERED_DEEDS = 64


class KeeperActor(Actor):
    """What a server needs is imported with the first, so that a host starts without it."""

    def __init__(self, cell: Cell, machine: Machine, choice: Path, folder: Path, helpers: Path) -> None:
        super().__init__(cell)
        self._machine = machine
        self._choice, self._folder, self._helpers = choice, folder, helpers
        self._harnesses = [harness for harness in machine.harnesses.values() if harness.service]
        self._servers: dict[str, Server] = {}
        self._deeds: dict[int, Future[Any]] = {}

    @cached_property
    def _terminals(self) -> "Terminals":
        from actors.keeper.terminals import Terminals

        return Terminals(self, self._servers)

    def started(self) -> None:
        self.tell(self.node.address(OFFICE), Subscribe(self.node.address(GUARD)))
        if self._switch != "on":
            self._end_servers()
        for harness in self._harnesses:
            if (self._folder / harness.id).exists():
                self._server(harness.id)

    def stopped(self) -> None:
        self._let_go(Refusal("unavailable", "The keeper restarts."))

    # The switch

    @property
    def _switch(self) -> Switch:
        if self._machine.environment.get(SWITCH_VARIABLE, "").lower() in ("off", "0", "false", "no"):
            return "forced_off"
        try:
            chosen = storage.load(self._choice, bool)
        except storage.UnusableFile:  # it is asked again
            chosen = None
        return "unasked" if chosen is None else "on" if chosen else "off"

    @handler
    def read_keeper(self, message: ReadKeeper) -> KeeperStatus:
        return KeeperStatus(self.node.name, self._switch, tuple(map(self._status, self._harnesses)))

    @handler
    def switch_keeper(self, message: SwitchKeeper) -> KeeperStatus:
        if message.on and self._switch == "forced_off":
            raise self._forced_off()
        storage.save(self._choice, message.on)
        if not message.on:
            self._end_servers()
        return self.read_keeper(ReadKeeper())

    @handler
    def helper_changed(self, message: HelperChanged) -> None:
        for harness_id, server in self._servers.items():
            if message.helper.name == _helper_of(harness_id):
                server.changed(message.helper)

    def _status(self, harness: Harness) -> ServiceStatus:
        server = self._servers.get(harness.id)
        return ServiceStatus(
            harness=harness.id,
            name=harness.name,
            helper=_helper_of(harness.id),
            memory_mb=harness.load_service().memory_mb,
            state=server.state if server else "stopped",
            reason=server.reading.reason if server else None,
            terminals=tuple(server.terminals.values()) if server else (),
        )

    def _forced_off(self) -> Refusal:
        return Refusal("keeper_off", f"${SWITCH_VARIABLE} keeps the keeper off on {self.node.name}.")

    def _let_go(self, refusal: Refusal) -> None:
        if "_terminals" in vars(self):
            self._terminals.close()
        while self._servers:
            self._servers.popitem()[1].close(refusal)

    def _end_servers(self) -> None:
        self._let_go(Refusal("keeper_off", "The keeper has been switched off."))
        for harness in self._harnesses:
            self.call(self.node.address(GUARD), DropHelper(_helper_of(harness.id)))
        shutil.rmtree(self._folder, ignore_errors=True)

    def _server(self, harness_id: str) -> "Server":
        if harness_id not in self._servers:
            from actors.keeper.server import Server

            harness, helper = self._machine.harness(harness_id), self._helpers / _helper_of(harness_id)
            environment = dict(self._machine.environment)
            self._servers[harness_id] = Server(self, harness, environment, self._folder / harness_id, helper)
        return self._servers[harness_id]

    def _allowed_server(self, harness_id: str, folder: str) -> "Server":
        harness, host = self._machine.harness(harness_id), self.node.name
        if not harness.service:
            raise Refusal("unsupported", f"{harness.name} has no server for the keeper to run.")
        self._machine.check_can_start(harness_id, folder)
        match self._switch:
            case "forced_off":
                raise self._forced_off()
            case "off":
                raise Refusal("keeper_off", f"The keeper is off. `outrider keeper on --host {host}` switches it on.")
            case "unasked":
                cost = f"It runs in the background, and takes about {harness.load_service().memory_mb} MB of memory."
                raise Refusal("keeper_unasked", f"This needs {harness.name}'s server on {host}. {cost}")
        return self._server(harness_id)

    # Conversations

    @handler
    def read_kept(self, message: ReadKept) -> None:
        place = message.place
        server = self._allowed_server(place.harness, place.folder)
        self.answer_after(server.run(server.service.read(place.conversation)))

    @handler
    def read_kept_diffs(self, message: ReadKeptDiffs) -> None:
        place = message.place
        server = self._allowed_server(place.harness, place.folder)
        self.answer_after(server.run(server.service.diffs(place.conversation, message.prompt)))

    @handler
    def read_kept_configuration(self, message: ReadKeptConfiguration) -> None:
        from wrappers.redaction import Redactor

        server = self._allowed_server(message.harness, message.folder)

        def redacted() -> Exchange[Any]:
            return Redactor(self._machine.environment).data((yield from server.service.configuration(message.folder)))

        self.answer_after(server.run(redacted()))

    @handler
    def fork_kept(self, message: ForkKept) -> None:
        place = message.place
        server = self._allowed_server(place.harness, place.folder)
        self._once(lambda: server.run(server.service.fork(place.conversation, message.before)))

    @handler
    def revert_kept(self, message: RevertKept) -> None:
        place, before = message.place, message.before
        server = self._allowed_server(place.harness, place.folder)
        self._machine.snapshots.require_rest(os.path.realpath(place.folder))
        service = server.service
        exchange = service.revert(place.conversation, before) if before else service.unrevert(place.conversation)
        self._once(lambda: server.run(exchange))

    # Terminals

    @handler
    def open_kept_terminal(self, message: OpenKeptTerminal) -> None:
        self._once(partial(self._allowed_server(message.harness, message.folder).open_terminal, message.folder))

    @handler
    def close_kept_terminal(self, message: CloseKeptTerminal) -> None:
        def close() -> Future[None]:
            server, terminal = self._terminals.find(message.terminal)
            return server.run(server.service.close_terminal(terminal))

        self._once(close)

    @handler
    def read_terminal(self, message: ReadTerminal) -> Output:
        return self._terminals.viewed(message.session).read(message)

    @handler
    def type_keys(self, message: TypeKeys) -> int:
        return self._terminals.viewed(message.session).type(message)

    # Answering

    def _once(self, begin: Callable[[], Future[Any]]) -> None:
        """An ask that comes again, after a lost link, gets the answer of the first."""
        if self.request not in self._deeds:
            self._deeds[self.request] = begin()
            if len(self._deeds) > REMEMBERED_DEEDS:
                del self._deeds[next(iter(self._deeds))]
        self.answer_after(self._deeds[self.request])


def _helper_of(harness_id: str) -> str:
    return f"{harness_id}-server"
