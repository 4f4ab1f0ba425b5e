"""Carries an ask from one host to another. The hub grants each by itself and keeps nothing, so a restart loses none."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, TypeVar

import msgspec

from actors.fleet.messages import FLEET, FindHost
from actors.relay import HUB, Relay
from actors.session.messages import GATEWAY
from bus.address import Address, host_of, path_of
from bus.codec import typed
from bus.messages import KINDS, Refusal

if TYPE_CHECKING:
    from gateway.services import Services

Grant = Callable[["Services", str, Address, Any], Awaitable[bool]]
Judge = TypeVar("Judge", bound=Grant)
_GRANTS: dict[type, Grant] = {}


def grant(judge: Judge) -> Judge:
    """Let hosts send the type of ``message``, whenever ``await judge(services, origin, to, message)`` is true.

    ``origin`` is the host that the link proves. The receiver sees the hub as the sender, so a judge holds
    whatever the message says of its source against ``origin``. It may also raise a refusal of its own.
    """
    _GRANTS[judge.__annotations__["message"]] = judge
    return judge


async def pass_on(services: "Services", origin: str, wrapped: Relay, timeout: float) -> Any:
    here = services.node.name
    if origin == here and (uplink := (await services.ask_host(None, FLEET, FindHost(here))).hub):
        if uplink.problem:
            raise Refusal("unreachable", uplink.problem)
        return await services.ask_host(uplink.name, GATEWAY, wrapped, timeout)
    to = f"{here}/{path_of(wrapped.to)}" if host_of(wrapped.to) == HUB else wrapped.to
    try:
        message = typed(wrapped.body, KINDS[wrapped.kind])
    except (KeyError, msgspec.ValidationError) as error:
        raise Refusal("bad_request", f"The hub cannot read this message: {error}"[:200]) from None
    judge = _GRANTS.get(type(message))
    if origin != here and not (judge and await judge(services, origin, to, message)):
        raise Refusal("forbidden", f"{origin} has no grant to send {wrapped.kind} to {to[:200]}.")
    return await services.ask(to, message, timeout)
