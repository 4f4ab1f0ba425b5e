"""The one way in which a host reaches an actor of another host, or of the hub: ``await relay(...)``.

The hub passes on only the kinds of ask that have a ``@grant`` in ``gateway/relay.py``, and judges each one.
"""

import asyncio
from typing import Any, ClassVar, cast

import msgspec

from actors.session.messages import GATEWAY
from bus.address import Address
from bus.codec import typed
from bus.messages import Ask, Refusal, Result, Secret, result_type
from bus.node import Node
from bus.requests import DEFAULT_TIMEOUT

HUB = "@hub"
"""Stands for the hub in an address, or for this host if it has joined none."""
PASSING = frozenset({"unreachable", "outcome_unknown", "timeout", "crashed", "busy", "unavailable"})
"""The codes of refusals after which the same ask is worth making again."""
UNDECIDED = frozenset({"outcome_unknown", "timeout", "crashed"})
"""Those after which it may have been carried out."""


class Relay(Ask[Any], frozen=True):
    from_hosts: ClassVar[str] = GATEWAY
    to: Address
    kind: str
    body: Secret[dict[str, Any]]


async def relay(
    node: Node, sender: Address, to: Address, message: Ask[Result], timeout: float = DEFAULT_TIMEOUT
) -> Result:
    """Ask an actor of any host, this one included. The ask must be one that may be repeated."""
    if to.startswith(node.address("")):
        return await asyncio.wrap_future(node.ask(sender, to, message, timeout))
    wrapped = Relay(to, type(message).__name__, msgspec.to_builtins(message, builtin_types=(bytes,)))
    result = await asyncio.wrap_future(node.ask(sender, node.address(GATEWAY), wrapped, timeout))
    try:
        return cast(Result, typed(result, result_type(type(message))))
    except msgspec.ValidationError as error:
        raise Refusal("bad_reply", f"{to} answered wrongly: {error}") from None
