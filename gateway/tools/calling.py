"""Carries out a call, whichever way it came."""

import asyncio
import logging
from typing import Any

import msgspec

import gateway.tools.catalogue  # noqa: F401
from bus.messages import Refusal
from gateway.tools.channel import Flight
from gateway.tools.contributed import find_any_tool
from gateway.tools.help import usage
from gateway.tools.registry import Call

log = logging.getLogger(__name__)


def begin(call: Call, tool: str, arguments: object, name: object = None) -> Flight:
    """Start the tool. Whoever waits for it must ``land`` it."""
    traffic = call.services.channel.traffic(call.session.id)
    traffic.admit()
    flight = Flight(call, name, traffic, asyncio.create_task(_perform(call, tool, arguments)))
    traffic.flights.add(flight)
    return flight


async def _perform(call: Call, name: str, arguments: object) -> Any:
    tool = await find_any_tool(call.services, name)
    try:
        checked = msgspec.convert(arguments, tool.arguments, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("bad_request", f"The arguments do not fit {name}: {str(error)[:300]}\n\n{usage(tool)}") from None
    try:
        return await tool.function(call, checked)
    except Refusal:
        raise
    except Exception as error:
        log.exception("the tool %s failed", name)
        raise Refusal("internal", f"Outrider failed to do this: {error}") from None
