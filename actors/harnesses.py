"""A host's one registry of harnesses. Those of plugins come and go with the shelf, and any thread may read it."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from actors.plugins.shelf import Installed, Shelf
from bus.messages import Refusal
from wrappers.harness import Harness, Launch, Start
from wrappers.plugin.contributions import PluginHarness
from wrappers.plugin.harness import plugin_harness
from wrappers.plugin.manifest import Manifest


class Harnesses:
    def __init__(self, own: Mapping[str, Harness], shelf: Shelf) -> None:
        """``own`` are those that are built in or configured."""
        self._own, self._shelf = own, shelf
        self._described: dict[tuple[str, str], Harness] = {}

    def offered(self) -> dict[str, Harness]:
        """Those that may start now. Each stays the same object until its plugin is updated."""
        return {**self._own, **self._added_by(self._shelf.enabled_here())}

    def installed(self, harness_id: str) -> Harness | None:
        """Also that of a disabled plugin, whose agent may still run."""
        return self._own.get(harness_id) or self._added_by(self._shelf.installed.values()).get(harness_id)

    def find(self, harness_id: str, plugin: str | None = None) -> Harness:
        """Refuse unless it may start. ``plugin`` is the one from which a session had it."""
        if harness := self.installed(harness_id):
            if harness.plugin and harness_id not in self.offered():
                origin = f"The harness {harness_id} is from the plugin {harness.plugin}"
                if self._shelf.find(harness.plugin).enabled:
                    raise Refusal("plugin_disabled", f"{origin}, for which this host is not chosen.")
                raise Refusal("plugin_disabled", f"{origin}, which is disabled. Enable it to go on.")
            return harness
        if plugin:
            fate = "no longer supplies it" if plugin in self._shelf.installed else "was removed from this host"
            raise Refusal("unknown_harness", f"The harness {harness_id} was from the plugin {plugin}, which {fate}.")
        raise Refusal("unknown_harness", f"There is no harness {harness_id!r}. Known: {', '.join(self.offered())}.")

    def check_free(self, manifest: Manifest) -> None:
        """Refuse a plugin that would take the id of another harness."""
        for place, declared in enumerate(manifest.contributes.harnesses):
            if (holder := self.installed(declared.id)) and holder.plugin != manifest.id:
                whose = f"belongs to the plugin {holder.plugin}" if holder.plugin else "is built in or in config.toml"
                raise Refusal("conflict", f"contributes.harnesses[{place}].id: the harness {declared.id} {whose}.")

    def _added_by(self, plugins: Iterable[Installed]) -> dict[str, Harness]:
        added = {}
        for plugin in plugins:
            for declared in plugin.manifest.contributes.harnesses:
                if (key := (plugin.digest, declared.id)) not in self._described:
                    self._described[key] = self._describe(plugin, declared)
                added[declared.id] = self._described[key]
        return {id: harness for id, harness in added.items() if id not in self._own}  # config.toml may have changed

    def _describe(self, plugin: Installed, declared: PluginHarness) -> Harness:
        harness = plugin_harness(plugin.manifest, declared, self._shelf.folder(plugin))

        def launch(start: Start, environment: Mapping[str, str]) -> Launch:
            self._shelf.checked_folder(plugin)  # a store starts the agent too
            return harness.launch(start, environment)

        return replace(harness, launch=launch)
