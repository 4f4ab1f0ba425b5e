"""Passes the news of a plugin to its server's actor, so that a plugin at rest needs none."""

from actors.plugins.calls import PLUGIN
from actors.plugins.messages import PluginChanged
from actors.plugins.shelf import Shelf
from bus.actor import LoopActor, handler
from bus.supervisor import Cell


class WakerActor(LoopActor):
    def __init__(self, cell: Cell, shelf: Shelf) -> None:
        super().__init__(cell)
        self._shelf = shelf

    @handler
    def plugin_changed(self, message: PluginChanged) -> None:
        server, plugin = self.node.address(f"{PLUGIN}/{message.plugin}"), self._shelf.installed.get(message.plugin)
        if server in self.node.supervisor.cells or (plugin and plugin.manifest.contributes.background):
            self.tell(server, message)
