"""What the person is shown before a plugin is installed, and what their choices make of its record."""

from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from actors.machine import Machine
from actors.plugins.confinement import confinement
from actors.plugins.keeping import check_fits
from actors.plugins.shapes import PluginChanges, PluginOffer
from actors.plugins.shelf import EVERY_HOST, Installed, Shelf
from bus.messages import Refusal
from wrappers.plugin.checks import check_publisher, setting_problem
from wrappers.plugin.contributions import Value
from wrappers.plugin.manifest import BadPlugin, Manifest
from wrappers.plugin.package import File, Package, read_package

MAX_FILES_SHOWN = 100


@dataclass(frozen=True)
class Staged:
    """A fetched plugin that waits for consent."""

    package: Package
    source: str
    uploaded: bool
    made: float

    def offer(self, machine: Machine) -> PluginOffer:
        manifest, shelf = self.package.manifest, machine.plugins
        check_publisher(manifest)
        check_fits(machine, manifest)
        present = shelf.installed.get(manifest.id)
        return PluginOffer(
            id=manifest.id,
            manifest=manifest,
            source=self.source,
            digest=self.package.digest,
            trust=manifest.trust,
            capabilities=manifest.capabilities,
            commands=_commands(manifest),
            confined=confinement(machine.environment).confined if manifest.server else None,
            changes=self._changes(shelf, present) if present else None,
        )

    def record(self, shelf: Shelf) -> Installed:
        """An update keeps the person's choices as far as they still fit, but not their trust in other code."""
        manifest = self.package.manifest
        plugin = Installed(
            manifest, self.source, self.package.digest, uploaded=self.uploaded, checked_with=shelf.version
        )
        if not (present := shelf.installed.get(manifest.id)):
            return plugin
        if manifest.runs_on == "hosts":
            plugin = replace(plugin, here=present.here, hosts=present.hosts)
        kept = {
            setting.id: present.chosen[setting.id]
            for setting in manifest.contributes.settings
            if setting.id in present.chosen
            and not setting_problem(setting, present.chosen[setting.id])
            and (setting.id not in present.secrets or (setting.secret and present.source == self.source))
        }
        is_trusted = present.module_trusted and self._is_same(present)
        return replace(plugin, enabled=present.enabled or bool(present.problem), chosen=kept, module_trusted=is_trusted)

    def _is_same(self, present: Installed) -> bool:
        return (present.digest, present.source) == (self.package.digest, self.source)

    def _changes(self, shelf: Shelf, present: Installed) -> PluginChanges:
        old, new = present.manifest, self.package.manifest
        files: dict[str, File] = {}
        with suppress(BadPlugin):
            files |= read_package(shelf.folder(present)).files
        changed = sorted({path for path, _ in files.items() ^ self.package.files.items()})
        return PluginChanges(
            version=old.version,
            source=present.source,
            unchanged=self._is_same(present) and not changed and not present.problem,
            capabilities=tuple(each for each in new.capabilities if each not in old.capabilities),
            trust=tuple(each for each in new.trust if each not in old.trust),
            commands=tuple(each for each in _commands(new) if each not in _commands(old)),
            files=tuple(changed[:MAX_FILES_SHOWN]),
        )


def with_hosts(plugin: Installed, hosts: tuple[str, ...], own_name: str) -> Installed:
    if plugin.manifest.runs_on == "hub":
        raise Refusal("bad_request", f"The plugin {plugin.manifest.id} runs on the hub, so it has no hosts to choose.")
    if EVERY_HOST in hosts:
        return replace(plugin, here=True, hosts=(EVERY_HOST,))
    return replace(plugin, here=own_name in hosts, hosts=tuple(sorted(set(hosts) - {own_name})))


def with_module_trusted(plugin: Installed, digest: str | None) -> Installed:
    if not plugin.manifest.module:
        raise Refusal("bad_request", f"The plugin {plugin.manifest.id} has no page module.")
    if digest != plugin.digest:
        raise Refusal("plugin_changed", "Trusting a page module takes the `digest` that the plugin has now.")
    return replace(plugin, module_trusted=True)


def with_settings(plugin: Installed, values: dict[str, Value | None]) -> Installed:
    """A setting goes by its id, or by its whole name."""
    prefix, chosen = f"plugin.{plugin.manifest.id}.", dict(plugin.chosen)
    declared = {setting.id: setting for setting in plugin.manifest.contributes.settings}
    for name, value in values.items():
        if not (setting := declared.get(name := name.removeprefix(prefix))):
            known = ", ".join(declared) or "none"
            raise Refusal("bad_request", f"There is no setting {prefix}{name[:100]}. The plugin has: {known}.")
        if value is None:
            chosen.pop(name, None)
        elif problem := setting_problem(setting, value):
            raise Refusal("bad_request", f"{prefix}{name}: {problem}.")
        else:
            chosen[name] = value
    return replace(plugin, chosen=chosen)


def _commands(manifest: Manifest) -> tuple[tuple[str, ...], ...]:
    commands = (manifest.server, *(harness.command for harness in manifest.contributes.harnesses))
    return tuple(command for command in commands if command)
