"""Turns a typed function into a call that plugins may make, and checks each call against the plugin's manifest."""

import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from actors.plugins.shelf import Installed
from bus.messages import Refusal
from gateway.access import Caller
from gateway.plugins.board import Rate
from gateway.services import Services
from wrappers.plugin.manifest import Permit

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class PluginCall:
    """``page`` is the login of the page whose frame or module calls, and None if the plugin's server does."""

    services: Services
    plugin: Installed
    page: Caller | None

    @property
    def id(self) -> str:
        return self.plugin.manifest.id


Function = TypeVar("Function", bound=Callable[[PluginCall, Any], Awaitable[Any]])


@dataclass(frozen=True)
class Method:
    function: Callable[[PluginCall, Any], Awaitable[Any]]
    needs: Permit | None
    server_only: bool
    rate: Rate | None


METHODS: dict[str, Method] = {}


def method(
    name: str, needs: Permit | None, *, server_only: bool = False, rate: Rate | None = None
) -> Callable[[Function], Function]:
    """Register ``async def f(call: PluginCall, params: SomeStruct)``, which returns what JSON can hold."""

    def register(function: Function) -> Function:
        METHODS[name] = Method(function, needs, server_only, rate)
        return function

    return register


async def perform(call: PluginCall, name: str, params: object) -> Any:
    if not (found := METHODS.get(name)):
        raise Refusal("unknown_method", f"There is no call {name[:100]!r}. There are: {', '.join(METHODS)}.")
    if found.needs and found.needs not in call.plugin.manifest.capabilities:
        raise Refusal("forbidden", f"{name} needs the capability {found.needs}, which {call.id} does not have.")
    if found.server_only and call.page:
        raise Refusal("forbidden", f"Only a plugin's server may call {name}.")
    try:
        checked = msgspec.convert({} if params is None else params, found.function.__annotations__["params"])
    except msgspec.ValidationError as error:
        raise Refusal("bad_request", f"The parameters do not fit {name}: {str(error)[:300]}") from None
    if found.rate:
        call.services.plugin_board.spend(call.id, found.rate)
    try:
        return await found.function(call, checked)
    except Refusal:
        raise
    except Exception as error:  # or it would crash the gateway
        log.exception("the call %s of %s failed", name, call.id)
        raise Refusal("internal", f"Outrider failed to do this: {error}") from None
