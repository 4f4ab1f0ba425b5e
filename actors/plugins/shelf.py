"""The plugins that this host has. Any thread may read it, and only the plugins actor changes it."""

from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from actors import storage
from bus.messages import Refusal, Secret
from wrappers.plugin.contributions import Value
from wrappers.plugin.manifest import Manifest


class Installed(Struct, frozen=True):
    """The person consented to this content from this source."""

    manifest: Manifest
    source: str
    digest: str
    enabled: bool = True
    hosts: tuple[str, ...] = ()
    chosen: Secret[dict[str, Value]] = {}

    @property
    def settings(self) -> dict[str, Value]:
        return {each.id: self.chosen.get(each.id, each.default) for each in self.manifest.contributes.settings}


class Shelf:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._index = root / "installed.json"
        self.installed: Mapping[str, Installed] = storage.load(self._index, dict[str, Installed]) or {}

    def enabled(self) -> list[Installed]:
        return [plugin for plugin in self.installed.values() if plugin.enabled]

    def find_enabled(self, plugin_id: str) -> Installed:
        if not (plugin := self.installed.get(plugin_id)):
            raise Refusal("not_found", f"There is no plugin {plugin_id[:100]!r} on this host.")
        if not plugin.enabled:
            raise Refusal("plugin_disabled", f"The plugin {plugin_id} is disabled.")
        return plugin

    def folder(self, plugin: Installed) -> Path:
        return self.root / "packages" / plugin.digest

    def data(self, plugin_id: str) -> Path:
        """The plugin's own files, which outlast an update."""
        return self.root / "data" / plugin_id

    def storage(self, plugin_id: str) -> Path:
        """The plugin's keys and values. Its server could turn a file in its own folder into a link."""
        return self.root / "storage" / f"{plugin_id}.json"

    def save(self, installed: Mapping[str, Installed]) -> None:
        self.root.mkdir(exist_ok=True)
        storage.save(self._index, installed)
        self.installed = installed
