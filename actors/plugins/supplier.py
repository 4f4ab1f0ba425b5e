"""The hub's side of plugins that run on hosts. It sends a host its whole list, so any message may be sent again."""

import asyncio
from collections import defaultdict
from collections.abc import Callable

from actors.plugins.messages import PLUGINS, Stock, SupplyPlugins
from actors.plugins.shapes import PluginHost
from actors.plugins.shelf import Installed, Shelf
from bus.messages import Refusal
from bus.node import Node
from wrappers.plugin.package import read_package

SUPPLY_SECONDS = 300


class Supplier:
    def __init__(self, node: Node, shelf: Shelf, on_news: Callable[[], None]) -> None:
        self._node = node
        self._shelf = shelf
        self._on_news = on_news
        self._turns = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self._outcomes: dict[str, dict[str, tuple[Installed, PluginHost]]] = {}
        """For each host and plugin, what was last sent and what came of it."""

    def state(self, host: str, plugin: Installed) -> PluginHost:
        sent, outcome = self._outcomes.get(host, {}).get(plugin.manifest.id, (None, None))
        return outcome if outcome and sent == plugin else PluginHost(host, "pending")

    def has_failed(self, host: str) -> bool:
        return any(outcome.state == "failed" for _, outcome in self._outcomes.get(host, {}).values())

    async def supply(self, host: str) -> None:
        if self._shelf.damage:  # an empty list would have the host remove them all
            return
        async with self._turns[host]:
            plugins = {id: plugin for id, plugin in self._shelf.installed.items() if plugin.goes_to(host)}
            try:
                stock = await self._send(host, plugins)
            except Refusal as refusal:
                stock = Stock((), dict.fromkeys(plugins, refusal.reason), confines=False)
            outcomes = {id: (plugin, _outcome(host, plugin, stock)) for id, plugin in plugins.items()}
            if outcomes != self._outcomes.get(host, {}):
                self._outcomes[host] = outcomes
                self._on_news()

    async def _send(self, host: str, plugins: dict[str, Installed]) -> Stock:
        async def ask(package: bytes | None) -> Stock:
            message = SupplyPlugins(tuple(plugins.values()), package)
            own = self._node.address(PLUGINS)
            return await asyncio.wrap_future(self._node.ask(own, f"{host}/{PLUGINS}", message, SUPPLY_SECONDS))

        stock = await ask(None)
        for id in plugins.keys() & stock.lacking:
            try:
                after = await ask(await asyncio.to_thread(self._pack, plugins[id]))
            except Refusal as refusal:
                stock.problems[id] = refusal.reason
                continue
            stock.problems.update(after.problems)
            if id in after.lacking:
                stock.problems[id] = "Its disk does not keep the files as they were sent, with their names and modes."
        return stock

    def _pack(self, plugin: Installed) -> bytes:
        return read_package(self._shelf.checked_folder(plugin)).pack()


def _outcome(host: str, plugin: Installed, stock: Stock) -> PluginHost:
    if problem := stock.problems.get(plugin.manifest.id):
        return PluginHost(host, "failed", problem)
    return PluginHost(host, "installed", confined=stock.confines if plugin.manifest.server else None)
