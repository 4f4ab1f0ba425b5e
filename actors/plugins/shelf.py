"""The plugins that this host has. Any thread may read it, and only the plugins actor changes it."""

import logging
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from actors import storage
from bus.messages import Refusal, Secret
from wrappers.plugin.contributions import Value
from wrappers.plugin.manifest import BadPlugin, Manifest

log = logging.getLogger(__name__)

BUILT_IN = "built-in"
"""The source and the digest of a plugin that comes with Outrider."""
BUILT_INS = Path(__file__).with_name("built_in")
"""The folder that those share, with a manifest for each."""
EVERY_HOST = "*"
ALTERED = "Its files have changed since you consented to them. Update it, or install it again."


class Installed(Struct, frozen=True, omit_defaults=True):
    """The person consented to this content from this source."""

    manifest: Manifest
    source: str
    digest: str
    enabled: bool = True
    hosts: tuple[str, ...] = ()
    """The other hosts that are chosen for it, or ``EVERY_HOST``."""
    chosen: Secret[dict[str, Value]] = {}
    here: bool = True
    """Whether this host runs its server and its harnesses. A hub may hold it only for its page and for others."""
    module_trusted: bool = False
    uploaded: bool = False
    """Then ``source`` is only a label, from the machine that sent it."""
    from_hub: bool = False
    problem: str | None = None
    """Why it was disabled, unless the person did that."""
    checked_with: str = ""
    """The version of Outrider that ``engines`` was last held against."""

    @property
    def settings(self) -> dict[str, Value]:
        return {each.id: self.chosen.get(each.id, each.default) for each in self.manifest.contributes.settings}

    @property
    def secrets(self) -> dict[str, Value]:
        names = (each.id for each in self.manifest.contributes.settings if each.secret)
        return {name: self.chosen[name] for name in names if self.chosen.get(name)}

    @property
    def public_settings(self) -> dict[str, Value]:
        """What may go to a client."""
        return {each.id: self.settings[each.id] for each in self.manifest.contributes.settings if not each.secret}

    @property
    def built_in(self) -> bool:
        return self.digest == BUILT_IN

    def goes_to(self, other_host: str) -> bool:
        return other_host in self.hosts or EVERY_HOST in self.hosts


class Shelf:
    def __init__(self, root: Path, secrets: Path, version: str) -> None:
        """``secrets`` is a file apart, so that backups can leave it out."""
        self.root = root
        self.version = version
        self.index = root / "installed.json"
        self._secrets = secrets
        self.installed: Mapping[str, Installed] = {}
        self.damage: str | None = None
        """Why the shelf is empty and cannot be changed."""
        self.on_altered: Callable[[Installed], None] = lambda plugin: None
        try:
            self._load()
        except OSError as error:
            self.damage = f"All plugins are off. {error} Mend or delete that file, and restart the host."
            log.error(self.damage)

    def enabled(self) -> list[Installed]:
        return [plugin for plugin in self.installed.values() if plugin.enabled]

    def enabled_here(self) -> list[Installed]:
        """Those whose servers, tools and harnesses this host offers."""
        return [plugin for plugin in self.enabled() if plugin.here]

    def find(self, plugin_id: str) -> Installed:
        if not (plugin := self.installed.get(plugin_id)):
            raise Refusal("not_found", self.damage or f"There is no plugin {plugin_id[:100]!r} on this host.")
        return plugin

    def find_enabled(self, plugin_id: str) -> Installed:
        if not (plugin := self.find(plugin_id)).enabled:
            raise Refusal("plugin_disabled", f"The plugin {plugin_id} is disabled. {plugin.problem or ''}".strip())
        return plugin

    def find_here(self, plugin_id: str) -> Installed:
        if not (plugin := self.find_enabled(plugin_id)).here:
            raise Refusal("plugin_disabled", f"This host is not among those chosen for the plugin {plugin_id}.")
        return plugin

    def folder(self, plugin: Installed) -> Path:
        return BUILT_INS if plugin.built_in else self.root / "packages" / plugin.digest

    def checked_folder(self, plugin: Installed) -> Path:
        """Call this before any of a plugin's files is run or served, off the loop, since it reads them all.

        If they are not what the person consented to, it refuses and has the plugin disabled.
        """
        if not self.is_intact(plugin):
            self.on_altered(plugin)
            raise Refusal("plugin_changed", f"The plugin {plugin.manifest.id} is disabled. {ALTERED}")
        return self.folder(plugin)

    def is_intact(self, plugin: Installed) -> bool:
        from wrappers.plugin.package import read_package

        try:
            return plugin.built_in or read_package(self.folder(plugin)).digest == plugin.digest
        except BadPlugin:
            return False

    def data(self, plugin_id: str) -> Path:
        """The plugin's own files, which outlast an update."""
        return self.root / "data" / plugin_id

    def storage(self, plugin_id: str) -> Path:
        """The plugin's keys and values. Its server could turn a file in its own folder into a link."""
        return self.root / "storage" / f"{plugin_id}.json"

    def check_usable(self) -> None:
        if self.damage:
            raise Refusal("plugins_damaged", self.damage)

    def save(self, installed: Mapping[str, Installed]) -> None:
        self.check_usable()
        self.root.mkdir(exist_ok=True)
        secrets = {id: plugin.secrets for id, plugin in installed.items() if plugin.secrets}
        if secrets or self._secrets.exists():
            storage.save(self._secrets, secrets)
        storage.save(self.index, {id: _without_secrets(plugin) for id, plugin in installed.items()})
        self.installed = installed

    def _load(self) -> None:
        stored = storage.load(self.index, dict[str, Installed]) or {}
        secrets = storage.load(self._secrets, dict[str, dict[str, Value]]) or {}
        plugins = {id: self._fitted(plugin) for id, plugin in stored.items() if not plugin.built_in}
        for path in sorted(BUILT_INS.glob("*.json")):
            manifest = replace(msgspec.json.decode(path.read_bytes(), type=Manifest), version=self.version)
            plugin = stored.get(manifest.id) or Installed(manifest, BUILT_IN, BUILT_IN, enabled=False)
            plugins[manifest.id] = replace(plugin, manifest=manifest)
        self.installed = {id: _with_secrets(plugin, secrets.get(id, {})) for id, plugin in plugins.items()}
        if any(plugin.checked_with != self.version for plugin in stored.values() if not plugin.built_in):
            with suppress(OSError):  # it only spares the next start the check
                self.save(self.installed)

    def _fitted(self, plugin: Installed) -> Installed:
        if plugin.checked_with == self.version:
            return plugin
        from wrappers.plugin.checks import misfit

        problem = misfit(plugin.manifest, self.version)
        plugin = replace(plugin, checked_with=self.version)
        return replace(plugin, enabled=False, problem=problem) if problem else plugin


def _with_secrets(plugin: Installed, stored: dict[str, Value]) -> Installed:
    """After a restore, a name may belong to a setting that is no secret."""
    return replace(plugin, chosen=plugin.chosen | replace(plugin, chosen=stored).secrets)


def _without_secrets(plugin: Installed) -> Installed:
    return replace(plugin, chosen={name: value for name, value in plugin.chosen.items() if name not in plugin.secrets})
