"""What clients are shown of plugins."""

from typing import Literal

from msgspec import Struct

from wrappers.plugin.contributions import Value
from wrappers.plugin.manifest import Manifest, Permit, Trust


class Confinement(Struct, frozen=True):
    """Whether a host confines the servers of plugins. ``reason`` says why not."""

    confined: bool
    reason: str | None = None


class PluginHost(Struct, frozen=True):
    """A chosen host. One that is `away` or `pending` is brought up to date as soon as it can be.

    `confined` says whether it confines the plugin's server, and is null if that is unknown or there is none.
    """

    name: str
    state: Literal["installed", "pending", "away", "failed"]
    problem: str | None = None
    confined: bool | None = None


class Plugin(Struct, frozen=True, kw_only=True):
    """An installed plugin. `problem` says why it was disabled, unless the person did that.

    `settings` has every value but the secrets, and `secrets_set` names those of them that have one. The `source` of an
    `uploaded` plugin is only a label, so it is updated by another upload. One that is `from_hub` is changed there.
    """

    id: str
    manifest: Manifest
    source: str
    digest: str
    trust: tuple[Trust, ...]
    enabled: bool
    problem: str | None
    module_trusted: bool
    built_in: bool
    uploaded: bool
    from_hub: bool
    every_host: bool
    hosts: tuple[PluginHost, ...]
    settings: dict[str, Value]
    secrets_set: tuple[str, ...]


class PluginChanges(Struct, frozen=True, kw_only=True):
    """How an offer differs from the installed plugin, which has this `version` and `source`.

    The lists hold what is new, and `files` the first paths that were added, changed or removed.
    """

    version: str
    source: str
    unchanged: bool
    capabilities: tuple[Permit, ...]
    trust: tuple[Trust, ...]
    commands: tuple[tuple[str, ...], ...]
    files: tuple[str, ...]


class PluginOffer(Struct, frozen=True, kw_only=True):
    """What the person is asked to consent to. Nothing of it has run or been installed.

    `commands` are those that it would run. `confined` says whether the host that answers would confine its server, and
    is null if it has none. `changes` is null unless the plugin is installed already.
    """

    id: str
    manifest: Manifest
    source: str
    digest: str
    trust: tuple[Trust, ...]
    capabilities: tuple[Permit, ...]
    commands: tuple[tuple[str, ...], ...]
    confined: bool | None
    changes: PluginChanges | None
