"""What the plugins actor is asked and told, and what it publishes."""

from typing import ClassVar

from msgspec import Struct

from actors.plugins.shapes import Confinement, Plugin, PluginOffer
from actors.plugins.shelf import Installed
from bus.messages import Ask, Message, Secret
from wrappers.plugin.contributions import Value

PLUGINS = "plugins"


class PluginChanged(Message, frozen=True):
    """Published once the shelf shows that a plugin was installed, switched, set, updated or removed."""

    plugin: str


class PluginListChanged(Message, frozen=True):
    """Tells the gateway that ``ListPlugins`` may be answered differently."""


class ListPlugins(Ask[list[Plugin]], frozen=True):
    pass


class ReadConfinement(Ask[Confinement], frozen=True):
    pass


class OfferPlugin(Ask[PluginOffer], frozen=True):
    """Fetch ``source``, unless its zip comes as ``upload``."""

    source: str
    upload: bytes | None = None


class OfferUpdate(Ask[PluginOffer], frozen=True):
    plugin: str


class InstallPlugin(Ask[Plugin], frozen=True):
    source: str
    digest: str
    hosts: tuple[str, ...] | None = None
    trust_module: bool = False


class ChangePlugin(Ask[Plugin], frozen=True):
    """What is None stays. Trusting the module takes the ``digest`` that the person saw."""

    plugin: str
    enabled: bool | None = None
    hosts: tuple[str, ...] | None = None
    trust_module: bool | None = None
    digest: str | None = None


class ChangePluginSettings(Ask[Plugin], frozen=True):
    """A value of None goes back to the default."""

    plugin: str
    values: Secret[dict[str, Value | None]]


class RemovePlugin(Ask[Plugin], frozen=True):
    plugin: str


class PluginAltered(Message, frozen=True):
    """The files of this host's copy no longer have this digest."""

    digest: str


# Between a hub and its hosts


class Stock(Struct, frozen=True):
    """A host's answer: the ids whose files it lacks, why it refuses others, and whether it confines servers."""

    lacking: tuple[str, ...]
    problems: dict[str, str]
    confines: bool


class SupplyPlugins(Ask[Stock], frozen=True):
    """All that the host is to have from its hub, with at most one zip that it lacked."""

    plugins: tuple[Installed, ...]
    package: bytes | None = None


class SupplyHost(Message, frozen=True):
    """A host has come or gone, or was revoked."""

    host: str
    revoked: bool = False


class SupplyMe(Message, frozen=True):
    from_hosts: ClassVar[str] = PLUGINS
