"""Routes for the life cycle of plugins."""

from typing import Annotated

from msgspec import Meta
from starlette.requests import Request

from actors.plugins.messages import (
    PLUGINS,
    ChangePlugin,
    ChangePluginSettings,
    InstallPlugin,
    ListPlugins,
    OfferPlugin,
    OfferUpdate,
    ReadConfinement,
    RemovePlugin,
)
from actors.plugins.shapes import Confinement, Plugin, PluginOffer
from bus.messages import Ask, Result
from gateway.routing import read_body, route
from gateway.services import Services
from gateway.shapes import Body, OnHost
from wrappers.plugin.manifest import MAX_BYTES

PATIENCE = 180

Hosts = Annotated[tuple[Annotated[str, Meta(pattern=r"^(\*|[\w.-]{1,63})$(?!\n)")], ...], Meta(max_length=1000)]
Integer = Annotated[int, Meta(ge=-(2**53), le=2**53)]
Digest = Annotated[str, Meta(max_length=64)]


class PluginSource(Body, frozen=True):
    source: Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f]+$(?!\n)", max_length=2000)]


class PluginUpload(PluginSource, frozen=True):
    pass


class PluginConsent(PluginSource, frozen=True):
    """The `source` and `digest` of an offer. A page module stays off without `trust_module`.

    `hosts` is for a plugin that runs on hosts: their names, or `*` for all, also those that join later. By default
    they are the host that answers, or those that were chosen before.
    """

    digest: Digest
    hosts: Hosts | None = None
    trust_module: bool = False


class PluginChange(Body, frozen=True):
    """What is left out stays as it is. Turning `trust_module` on takes the plugin's `digest`."""

    enabled: bool | None = None
    hosts: Hosts | None = None
    trust_module: bool | None = None
    digest: Digest | None = None


class PluginSettings(Body, frozen=True):
    """By each setting's id, or its whole name `plugin.PLUGIN.ID`. Null goes back to the default."""

    values: dict[str, bool | Integer | float | str | None]


@route("GET", "/plugins")
async def list_plugins(services: Services) -> list[Plugin]:
    """List the installed and the built-in plugins."""
    return await _ask(services, ListPlugins())


@route("GET", "/confinement")
async def read_confinement(services: Services, query: OnHost) -> Confinement:
    """Say whether a host would confine a plugin's server, before it has one."""
    return await services.ask_host(query.host, PLUGINS, ReadConfinement())


@route("POST", "/plugin-offers")
async def offer_plugin(services: Services, body: PluginSource) -> PluginOffer:
    """Fetch a plugin for consent: a folder or zip on this host, a git URL with an optional `#REF`, or a zip's URL."""
    return await _ask(services, OfferPlugin(body.source))


@route("POST", "/plugin-offers/upload")
async def upload_plugin(services: Services, query: PluginUpload, request: Request) -> PluginOffer:
    """Take the body, a zip of up to 32 MiB, for consent. `source` says where it came from."""
    return await _ask(services, OfferPlugin(query.source, bytes(await read_body(request, MAX_BYTES))))


@route("POST", "/plugins/{plugin}/update")
async def offer_plugin_update(services: Services, plugin: str) -> PluginOffer:
    """Fetch a plugin's source again, for consent."""
    return await _ask(services, OfferUpdate(plugin))


@route("POST", "/plugins")
async def install_plugin(services: Services, body: PluginConsent) -> Plugin:
    """Consent to an offer, which installs the plugin or updates it."""
    return await _ask(services, InstallPlugin(body.source, body.digest, body.hosts, body.trust_module))


@route("PATCH", "/plugins/{plugin}")
async def change_plugin(services: Services, plugin: str, body: PluginChange) -> Plugin:
    """Enable or disable a plugin, choose its hosts, or trust its page module."""
    return await _ask(services, ChangePlugin(plugin, body.enabled, body.hosts, body.trust_module, body.digest))


@route("PATCH", "/plugins/{plugin}/settings")
async def change_plugin_settings(services: Services, plugin: str, body: PluginSettings) -> Plugin:
    """Change some of a plugin's settings, on all its hosts."""
    return await _ask(services, ChangePluginSettings(plugin, body.values))


@route("DELETE", "/plugins/{plugin}")
async def remove_plugin(services: Services, plugin: str) -> Plugin:
    """Remove a plugin from all its hosts, with its settings and its data."""
    return await _ask(services, RemovePlugin(plugin))


async def _ask(services: Services, message: Ask[Result]) -> Result:
    return await services.ask_host(None, PLUGINS, message, PATIENCE)
