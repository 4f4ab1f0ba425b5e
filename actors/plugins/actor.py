"""The plugins actor: installs, switches and removes a host's plugins, and has a hub's reach the chosen hosts."""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from time import monotonic
from typing import Any, ParamSpec, TypeVar

from msgspec.structs import replace

from actors.fleet.actor import Standing
from actors.git import Git
from actors.machine import Machine
from actors.plugins import keeping
from actors.plugins.confinement import confinement
from actors.plugins.consent import Staged, with_hosts, with_module_trusted, with_settings
from actors.plugins.messages import (
    PLUGINS,
    ChangePlugin,
    ChangePluginSettings,
    InstallPlugin,
    ListPlugins,
    OfferPlugin,
    OfferUpdate,
    PluginAltered,
    PluginChanged,
    PluginListChanged,
    ReadConfinement,
    RemovePlugin,
    Stock,
    SupplyHost,
    SupplyMe,
    SupplyPlugins,
)
from actors.plugins.shapes import Plugin, PluginHost, PluginOffer
from actors.plugins.shelf import ALTERED, EVERY_HOST, Installed
from actors.plugins.supplier import Supplier
from actors.session.messages import GATEWAY
from bus.actor import handler
from bus.address import host_of
from bus.messages import Refusal
from bus.supervisor import Cell
from bus.tasks import TaskActor
from wrappers.plugin.manifest import BadPlugin
from wrappers.plugin.package import read_zip

MAX_OFFERS = 8
OFFER_SECONDS = 30 * 60
HOSTS_SECONDS = 10
"""How long an answer waits for the hosts. Those that take longer are listed as pending."""

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


class PluginsActor(TaskActor):
    def __init__(self, cell: Cell, machine: Machine, standing: Standing) -> None:
        super().__init__(cell)
        self._machine = machine
        self._shelf = machine.plugins
        self._standing = standing
        self._connected = standing.hub.peers if standing.hub else {}
        self._supplier = Supplier(self.node, self._shelf, self._tell_gateway)
        self._offers: dict[tuple[str, str], Staged] = {}
        self._changing = asyncio.Lock()

    def started(self) -> None:
        for host in self._connected:
            self._supply(host)

    # Listing

    @handler
    def list_plugins(self, message: ListPlugins) -> None:
        self._shelf.check_usable()
        self.spawn(self._list(), self.defer())

    async def _list(self) -> list[Plugin]:
        confines = await self._confines()
        return [self._describe(plugin, confines) for _, plugin in sorted(self._shelf.installed.items())]

    async def _confines(self) -> bool:
        return (await asyncio.to_thread(confinement, self._machine.environment)).confined

    def _describe(self, plugin: Installed, confines: bool) -> Plugin:
        every_host = EVERY_HOST in plugin.hosts
        others = sorted(self._standing.roster.members) if every_host else plugin.hosts
        confined = confines if plugin.manifest.server else None
        own = [PluginHost(self.node.name, "installed", confined=confined)] if plugin.here else []
        return Plugin(
            id=plugin.manifest.id,
            manifest=plugin.manifest,
            source=plugin.source,
            digest=plugin.digest,
            trust=plugin.manifest.trust,
            enabled=plugin.enabled,
            problem=plugin.problem,
            module_trusted=plugin.module_trusted,
            built_in=plugin.built_in,
            uploaded=plugin.uploaded,
            from_hub=plugin.from_hub,
            every_host=every_host,
            hosts=(*own, *(self._state(host, plugin) for host in others)),
            settings=plugin.public_settings,
            secrets_set=tuple(plugin.secrets),
        )

    def _state(self, host: str, plugin: Installed) -> PluginHost:
        if host in self._connected:
            return self._supplier.state(host, plugin)
        return PluginHost(host, "away", None if host in self._standing.roster.members else "No such host has joined.")

    @handler
    def read_confinement(self, message: ReadConfinement) -> None:
        self.spawn(asyncio.to_thread(confinement, self._machine.environment), self.defer())

    # Offering

    @handler
    def offer_plugin(self, message: OfferPlugin) -> None:
        self.spawn(self._offer(message.source, message.upload), self.defer())

    @handler
    def offer_update(self, message: OfferUpdate) -> None:
        plugin = self._find_own(message.plugin)
        if plugin.built_in:
            raise Refusal("unsupported", f"{message.plugin} is built in, and is updated with Outrider.")
        if plugin.uploaded:
            raise Refusal("plugin_uploaded", f"{message.plugin} was uploaded from {plugin.source}. Install it again.")
        self.spawn(self._offer(plugin.source, None, message.plugin), self.defer())

    async def _offer(self, source: str, upload: bytes | None, expected: str | None = None) -> PluginOffer:
        from actors.plugins.sources import fetch

        self._shelf.check_usable()
        git = Git.of_person(self._machine.environment)
        package = await (_work(fetch, source, git) if upload is None else _work(read_zip, upload))
        staged = Staged(package, source, uploaded=upload is not None, made=monotonic())
        offer = await _work(staged.offer, self._machine)
        if expected not in (None, offer.id):
            raise Refusal("bad_plugin", f"{source} now holds {offer.id}, which is another plugin than {expected}.")
        key = source, offer.digest
        self._offers.pop(key, None)
        self._offers = dict([*self._offers.items(), (key, staged)][-MAX_OFFERS:])
        self.later(OFFER_SECONDS + 1, self._forget_old_offers)
        return offer

    def _forget_old_offers(self) -> None:
        self._offers = {key: each for key, each in self._offers.items() if monotonic() - each.made < OFFER_SECONDS}

    # Changing

    @handler
    def install_plugin(self, message: InstallPlugin) -> None:
        if not (staged := self._offers.get((message.source, message.digest))):
            raise Refusal("no_offer", "This content from this source is not on offer, or no longer. Start again.")
        self._change(staged.package.manifest.id, self._installed(staged, message))

    async def _installed(self, staged: Staged, consent: InstallPlugin) -> Installed:
        plugin = staged.record(self._shelf)
        if plugin.manifest.id in self._shelf.installed:
            self._find_own(plugin.manifest.id)
        keeping.check_fits(self._machine, plugin.manifest)
        if consent.hosts is not None:
            plugin = with_hosts(plugin, consent.hosts, self.node.name)
        if consent.trust_module:
            plugin = with_module_trusted(plugin, consent.digest)
        await _work(keeping.unpack, self._machine, plugin, staged.package)
        return plugin

    @handler
    def change_plugin(self, message: ChangePlugin) -> None:
        self._change(message.plugin, self._changed(message))

    async def _changed(self, change: ChangePlugin) -> Installed:
        plugin = self._find_own(change.plugin)
        if change.hosts is not None:
            plugin = with_hosts(plugin, change.hosts, self.node.name)
        if change.trust_module is not None:
            trusted = with_module_trusted(plugin, change.digest) if change.trust_module else None
            plugin = trusted or replace(plugin, module_trusted=False)
        if change.enabled:
            keeping.check_fits(self._machine, plugin.manifest)
            await _work(self._shelf.checked_folder, plugin)
        return plugin if change.enabled is None else replace(plugin, enabled=change.enabled, problem=None)

    @handler
    def change_plugin_settings(self, message: ChangePluginSettings) -> None:
        async def changed() -> Installed:
            return with_settings(self._find_own(message.plugin), message.values)

        self._change(message.plugin, changed())

    @handler
    def remove_plugin(self, message: RemovePlugin) -> None:
        async def removed() -> None:
            if self._find_own(message.plugin).built_in:
                raise Refusal("unsupported", f"{message.plugin} is built in. It can be disabled, but not removed.")

        self._change(message.plugin, removed())

    def _find_own(self, plugin_id: str) -> Installed:
        if (plugin := self._shelf.find(plugin_id)).from_hub and self._standing.spoke:
            raise Refusal("unsupported", f"The plugin {plugin_id} belongs to the hub. Change it there.")
        return plugin

    def _change(self, plugin_id: str, outcome: Coroutine[Any, Any, Installed | None]) -> None:
        """Work out a plugin's next record in turn, where None removes it, and answer once the hosts have it too."""

        async def change() -> Plugin:
            async with self._changing:
                new, rest = await outcome, dict(self._shelf.installed)
                old = rest.pop(plugin_id, None)
                supplies = await self._commit(rest | {plugin_id: new} if new else rest)
            if supplies:
                await asyncio.wait(supplies, timeout=HOSTS_SECONDS)
            shown = new or old
            assert shown
            return self._describe(shown, await self._confines())

        self.spawn(change(), self.defer())

    async def _commit(self, installed: Mapping[str, Installed]) -> list[asyncio.Task[None]]:
        """Return the work of bringing the hosts that it concerns up to date."""
        before = self._shelf.installed
        changed = [id for id in {*before, *installed} if before.get(id) != installed.get(id)]
        if changed:
            await _work(keeping.commit, self._machine, installed)
            self._tell_gateway()
        for id in changed:
            self.node.publish(self.address, PluginChanged(id))
        records = [plugins[id] for plugins in (before, installed) for id in changed if id in plugins]
        return [
            self._supply(host)
            for host in self._connected
            if any(plugin.goes_to(host) for plugin in records) or self._supplier.has_failed(host)
        ]

    def _tell_gateway(self) -> None:
        self.tell(self.node.address(GATEWAY), PluginListChanged())

    @handler
    def plugin_altered(self, message: PluginAltered) -> None:
        def disabled(plugin: Installed) -> Installed:
            is_altered = plugin.digest == message.digest and not self._shelf.is_intact(plugin)
            return replace(plugin, enabled=False, problem=ALTERED) if is_altered else plugin

        async def disable() -> None:
            await self._revise(disabled)
            self._ask_hub()

        self.spawn(disable())

    async def _revise(self, revise: Callable[[Installed], Installed]) -> None:
        async with self._changing:
            await self._commit(await _work(lambda: {id: revise(each) for id, each in self._shelf.installed.items()}))

    # Between a hub and its hosts

    def _supply(self, host: str) -> asyncio.Task[None]:
        return self.spawn(self._supplier.supply(host))

    @handler
    def supply_host(self, message: SupplyHost) -> None:
        def unchosen(plugin: Installed) -> Installed:
            return replace(plugin, hosts=tuple(host for host in plugin.hosts if host != message.host))

        if message.revoked:  # another machine may take its name
            self.spawn(self._revise(unchosen))
        elif message.host in self._connected:
            self._supply(message.host)
        self._ask_hub()
        self._tell_gateway()

    def _ask_hub(self) -> None:
        """Also a hub that has lost its index, and so would not speak first."""
        has_any = any(plugin.from_hub for plugin in self._shelf.installed.values())
        if has_any and (spoke := self._standing.spoke) and spoke.hub:
            self.tell(f"{spoke.hub}/{PLUGINS}", SupplyMe())

    @handler
    def supply_me(self, message: SupplyMe) -> None:
        self._supply(host_of(self.sender))

    @handler
    def supply_plugins(self, message: SupplyPlugins) -> None:
        async def take() -> Stock:
            async with self._changing:
                installed, stock = await _work(keeping.take_supply, self._machine, message)
                await self._commit(installed)
                return stock

        self.spawn(take(), self.defer())


async def _work(work: Callable[Arguments, Result], *given: Arguments.args, **named: Arguments.kwargs) -> Result:
    """Run what reads or writes files on a thread."""
    try:
        return await asyncio.to_thread(work, *given, **named)
    except BadPlugin as error:
        raise Refusal("bad_plugin", str(error)) from None
    except OSError as error:
        raise Refusal("unwritable", f"The plugin's files could not be written: {error}.") from None
