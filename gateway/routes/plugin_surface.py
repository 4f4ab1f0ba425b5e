"""Routes by which a plugin's frames call the host, and by which its server is reached. ``host`` says which server."""

from typing import Any

from msgspec import Struct
from starlette.requests import Request
from starlette.responses import Response

from gateway.access import Caller
from gateway.plugins.serving import ask_server, check_declared
from gateway.routing import never, route
from gateway.services import Services
from gateway.shapes import HostName, OnHost

Json = dict[str, Any]


class PluginResult(Struct, frozen=True):
    result: Any


class RouteQuery(Struct, frozen=True):
    """Any other parameter is the plugin's."""

    host: HostName | None = None


@route("POST", "/plugins/{plugin}/calls/{method}", audited=never)
async def call_as_plugin(services: Services, caller: Caller, plugin: str, method: str, body: Json) -> PluginResult:
    """Make a call for a plugin's frame or module, within the plugin's capabilities. The body holds its parameters."""
    from gateway.plugins.calls import answer

    return PluginResult(await answer(services, plugin, method, body, caller))


@route("POST", "/plugins/{plugin}/operations/{id}")
async def run_plugin_operation(services: Services, plugin: str, id: str, query: OnHost, body: Json) -> PluginResult:
    """Have a plugin's server carry out one of its operations. The body holds the arguments."""
    found = services.plugins.find_enabled(plugin)
    check_declared(found, "operation", id, [each.id for each in found.manifest.contributes.operations])
    return PluginResult(await ask_server(services, found, query.host, "operations.run", {"id": id, "arguments": body}))


def _forward(method: str) -> None:
    async def serve(services: Services, request: Request, plugin: str, path: str, query: RouteQuery) -> Response:
        """Use a route that a plugin declares."""
        from gateway.plugins.http import forward

        return await forward(services, services.plugins.find_enabled(plugin), query.host, f"/{path}", request)

    serve.__name__ = f"{method.lower()}_plugin_route"
    route(method, "/plugins/{plugin}/routes/{path:path}")(serve)


for _method in ("GET", "POST", "PUT", "PATCH", "DELETE"):
    _forward(_method)
