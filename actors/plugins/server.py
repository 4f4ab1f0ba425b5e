"""The actor of one plugin's server. The guard runs the process, and this talks to it."""

import asyncio
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from actors.guard.messages import GUARD, DropHelper, FailHelper, HelperChanged, HelperStarted, KeepHelper
from actors.machine import Machine
from actors.plugins.calls import (
    CallPlugin,
    PluginCalls,
    PluginServer,
    ReadPluginLog,
    ReadPluginServer,
    RestartPluginServer,
    ServerState,
)
from actors.plugins.confinement import Launch, confinement
from actors.plugins.log import Log
from actors.plugins.messages import PluginChanged
from actors.plugins.news import ForgetPluginReport, ReadPluginReport
from actors.plugins.shapes import Confinement
from actors.plugins.shelf import Installed
from actors.plugins.wire import Incoming, Wire
from actors.session.messages import GATEWAY
from bus.actor import handler
from bus.address import host_of
from bus.messages import Ask, Refusal, Result
from bus.supervisor import Cell
from bus.tasks import TaskActor

PROTOCOL = 1
START_SECONDS, PING_SECONDS = 20.0, 5.0
MAX_CALLS, MAX_REQUESTS = 256, 64
REMEMBERED_CALLS = 64
DEADLINE_SHARE = 0.95
"""Of the asker's own timeout, so that it hears from us why there is no answer."""


class ServerActor(TaskActor):
    def __init__(self, cell: Cell, machine: Machine) -> None:
        super().__init__(cell)
        self._machine, self._shelf = machine, machine.plugins
        self._id = self.address.rpartition("/")[2]
        self._guard, self._helper = self.node.address(GUARD), f"plugin-{self._id}"
        self._gateway = self.node.address(GATEWAY)
        self._log = Log()
        self._plugin: Installed | None = None
        self._state: ServerState = "inactive"
        self._reason: str | None = None
        self._confinement: Confinement | None = None
        self._launch: object = None
        """Stands for the launch under way, so that one which was called off can tell."""
        self._kept = False
        """Whether the guard's messages are about that launch, and not an earlier one."""
        self._wire: Wire | None = None
        self._ready: asyncio.Future[Wire | Refusal] = self.node.loop.create_future()
        self._calls = self._requests = 0
        self._pinging = False
        self._from_afar: dict[int, asyncio.Task[Any]] = {}

    def started(self) -> None:
        self._follow_shelf()

    def handled(self) -> None:
        if self._id not in self._shelf.installed and not self._calls:
            self.later(0, self._retire_if_removed)

    def _retire_if_removed(self) -> None:
        if self._id not in self._shelf.installed:
            self.retire()

    def stopped(self) -> None:
        self._stop_server("Its actor has stopped.")
        super().stopped()

    # What is asked of it

    @handler
    def plugin_changed(self, message: PluginChanged) -> None:
        self._follow_shelf()

    @handler
    def call_plugin(self, message: CallPlugin) -> None:
        self._need_server()
        if self._calls >= MAX_CALLS:
            raise Refusal("busy", f"The plugin {self._id} has {MAX_CALLS} calls to answer already.")
        ask = self.defer()
        if not (call := self._from_afar.get(ask.request)):  # an ask is sent again after a lost link
            call = asyncio.create_task(self._call(message, ask.timeout * DEADLINE_SHARE))
        if host_of(ask.sender) != self.node.name:
            self._from_afar[ask.request] = call
            if len(self._from_afar) > REMEMBERED_CALLS:
                del self._from_afar[next(iter(self._from_afar))]
        self.spawn(asyncio.wait_for(call, None), ask)

    @handler
    def read_server(self, message: ReadPluginServer) -> None:
        self._shelf.find(self._id)
        self.spawn(self._describe(), self.defer())

    @handler
    def restart_server(self, message: RestartPluginServer) -> None:
        self._shelf.find_here(self._id)
        self._stop_server("A restart was asked for.")
        self._need_server()
        self.spawn(self._describe(), self.defer())

    @handler
    def read_log(self, message: ReadPluginLog) -> None:
        self._shelf.find(self._id)
        lines = self._log.lines(message.after, message.limit)
        self.spawn(asyncio.to_thread(lambda: list(lines)), self.defer())

    async def _describe(self) -> PluginServer:
        walls = self._confinement or await asyncio.to_thread(confinement, self._machine.environment)
        status = await self._ask(self._gateway, ReadPluginReport(self._id))
        return PluginServer(self._id, self.node.name, self._state, self._reason, walls.confined, walls.reason, status)

    async def _ask(self, to: str, message: Ask[Result]) -> Result:
        return await asyncio.wrap_future(self.node.ask(self.address, to, message))

    # Calls

    async def _call(self, message: CallPlugin, seconds: float) -> Any:
        self._calls += 1
        wire = None
        try:
            async with asyncio.timeout(seconds):
                ready = self._ready.result() if self._ready.done() else await asyncio.shield(self._ready)
                if isinstance(ready, Refusal):
                    raise Refusal(ready.code, ready.reason)
                wire = ready
                return await wire.call(message.method, message.params)
        except TimeoutError:
            self._log.note(late := f"The plugin {self._id} did not answer {message.method[:100]} in {seconds:.3g} s.")
            if wire and not self._pinging:
                self.spawn(self._ping(wire))
            raise Refusal("timeout", late) from None
        finally:
            self._calls -= 1

    async def _ping(self, wire: Wire) -> None:
        """Tells a slow call from a server that hangs. Any answer will do, also an error."""
        self._pinging = True
        try:
            with suppress(Refusal):
                await asyncio.wait_for(wire.call("ping"), PING_SECONDS)
        except TimeoutError:
            self._fail(wire, f"It hung: after a call that it missed, it answered no ping in {PING_SECONDS:g} s.")
        finally:
            self._pinging = False

    def _serve(self, wire: Wire, request: Incoming) -> None:
        if self._requests >= MAX_REQUESTS:
            return wire.refuse(request, Refusal("busy", f"{MAX_REQUESTS} of its requests are under way already."))
        self._requests += 1
        passed = PluginCalls(self._id, str(request.method), request.params)
        return self.ask(self._gateway, passed, partial(self._served, wire, request))

    def _served(self, wire: Wire, request: Incoming, done: Future[Any]) -> None:
        self._requests -= 1
        try:
            wire.answer(request, done.result())
        except Refusal as refusal:
            wire.refuse(request, refusal)

    # The process

    def _follow_shelf(self) -> None:
        before, plugin = self._plugin, self._shelf.installed.get(self._id)
        self._plugin = plugin = plugin if plugin and plugin.enabled and plugin.here and plugin.manifest.server else None
        if plugin is before:
            return
        if not plugin:
            self._stop_server("It was disabled or removed.")
            return
        settings = plugin.settings
        self._log.hide(str(settings[each.id]) for each in plugin.manifest.contributes.settings if each.secret)
        if before and before.digest != plugin.digest:
            self._stop_server("It was updated.")
        elif before and before.settings != settings:
            if self._state == "parked":
                self._stop_server("Its settings have changed, so it gets another try.")
            elif self._wire:
                self._wire.notify("settings.changed", {"settings": settings})
        if plugin.manifest.contributes.background and self._state == "inactive":
            self._start_server(plugin)

    def _need_server(self) -> None:
        self._follow_shelf()  # a call may overtake the news of a change
        plugin = self._shelf.find_here(self._id)
        if not plugin.manifest.server:
            raise Refusal("unsupported", f"The plugin {self._id} has no server.")
        if self._state == "parked":
            raise Refusal("plugin_parked", f"The plugin {self._id} is parked on {self.node.name}. {self._reason}")
        if self._state == "inactive":
            self._start_server(plugin)

    def _start_server(self, plugin: Installed) -> None:
        self._state, self._reason, self._launch = "starting", None, object()
        self.spawn(self._keep(plugin, self._launch))

    async def _keep(self, plugin: Installed, this: object) -> None:
        manifest, shelf, environment = plugin.manifest, self._shelf, self._machine.environment
        try:
            folders = await asyncio.to_thread(shelf.checked_folder, plugin), shelf.data(self._id), shelf.root.parent
            launch = Launch(manifest.server or (), manifest.capabilities, *folders, environment)
            walls = await asyncio.to_thread(confinement, environment)
            daemon = await asyncio.to_thread(launch.daemon, self.address, confined=walls.confined)
            await self._ask(self._guard, DropHelper(self._helper))
            if self._launch is this:
                self._kept, self._confinement = True, walls
                await self._ask(self._guard, KeepHelper(self._helper, daemon))
        except (Refusal, OSError) as error:
            if self._launch is this:
                self._stop_server(reason := f"It could not start. {error}")
                self._reason = reason

    def _stop_server(self, reason: str) -> None:
        if self._state != "inactive":
            self._lose("inactive", reason)
            self._reason, self._launch, self._kept, self._confinement = None, None, False, None
            self.tell(self._guard, DropHelper(self._helper))

    @handler
    def helper_started(self, message: HelperStarted) -> None:
        if not (self._kept and self._confinement and self._plugin) or self._wire:
            return
        with suppress(FileNotFoundError):  # it has ended already, as the guard is about to say
            wire = self._wire = Wire(Path(message.run), self._log, self._serve, self._broken)
            self._state, self._log.last_words = "starting", ""
            walls = "confined." if self._confinement.confined else f"not confined: {self._confinement.reason}"
            self._log.note(f"Started version {self._plugin.manifest.version}, {walls}")
            self.spawn(self._initialize(wire))

    async def _initialize(self, wire: Wire) -> None:
        if wire is not self._wire or not self._plugin:
            return
        facts = {
            "protocol": PROTOCOL,
            "plugin": self._id,
            "host": self.node.name,
            "data": str(self._shelf.data(self._id)),
            "settings": self._plugin.settings,
        }
        try:
            async with asyncio.timeout(START_SECONDS):
                await wire.call("initialize", facts)
        except TimeoutError:
            self._fail(wire, f"It did not answer initialize in {START_SECONDS:g} s.")
        except Refusal as refusal:
            if refusal.code != "unknown_method":
                self._fail(wire, f"It refused initialize: {refusal.reason}")
        if wire is self._wire:
            self._state, self._reason = "running", None
            self._ready.set_result(wire)

    def _broken(self, wire: Wire, reason: str) -> None:
        """The wire is in the middle of a read or a write, so it is closed after that."""
        self.later(0, partial(self._fail, wire, reason))

    def _fail(self, wire: Wire, reason: str) -> None:
        if wire is self._wire:
            self._lose("restarting", reason)
            self.tell(self._guard, FailHelper(self._helper, reason))

    @handler
    def helper_changed(self, message: HelperChanged) -> None:
        helper = message.helper
        if not self._kept or helper.state == "running":
            return
        if self._wire:
            self._wire.drain()
            self._lose(helper.state, f"{helper.reason} {self._log.redacted(self._log.last_words)}".strip())
        elif helper.state == "parked":
            self._lose("parked", str(helper.reason))
        else:
            self._state = "restarting"

    def _lose(self, state: ServerState, reason: str) -> None:
        """Fail the calls in flight, and those that wait for a start. Later ones wait for the next."""
        self._log.note(f"{'Parked' if state == 'parked' else 'Stopped'}. {reason}")
        refusal = Refusal("plugin_stopped", f"The server of the plugin {self._id} stopped before it answered. {reason}")
        if self._wire:
            self._wire.close(refusal)
            self.tell(self._gateway, ForgetPluginReport(self._id))
        if not self._ready.done():
            self._ready.set_result(refusal)
        self._wire, self._ready = None, self.node.loop.create_future()
        self._state, self._reason = state, reason
