"""Routes for the processes of plugins."""

from typing import Annotated

from msgspec import Meta

from actors.plugins.calls import (
    PLUGIN,
    PluginLogLine,
    PluginServer,
    ReadPluginLog,
    ReadPluginServer,
    RestartPluginServer,
)
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import OnHost


class PluginLogQuery(OnHost, frozen=True):
    after: Annotated[int, Meta(ge=0, le=2**53)] = 0
    limit: Annotated[int, Meta(ge=1, le=10_000)] = 200


@route("GET", "/plugins/{plugin}/server")
async def read_plugin_server(services: Services, plugin: str, query: OnHost) -> PluginServer:
    """Give the state of a plugin's server on a host, and what it reports. This does not start it."""
    return await services.ask_host(query.host, _actor(plugin), ReadPluginServer())


@route("POST", "/plugins/{plugin}/server/restart")
async def restart_plugin_server(services: Services, plugin: str, query: OnHost) -> PluginServer:
    """Start a plugin's server afresh, also a parked one, and forget its crashes."""
    return await services.ask_host(query.host, _actor(plugin), RestartPluginServer())


@route("GET", "/plugins/{plugin}/logs")
async def read_plugin_log(services: Services, plugin: str, query: PluginLogQuery) -> list[PluginLogLine]:
    """List the last lines of a plugin's log on a host whose numbers are above `after`, the oldest first."""
    return await services.ask_host(query.host, _actor(plugin), ReadPluginLog(query.after, query.limit))


def _actor(plugin: str) -> str:
    return f"{PLUGIN}/{plugin}"
