"""Carries out a call, whichever way it came."""

import asyncio
from typing import Any

import msgspec
from starlette.requests import ClientDisconnect, Request

import gateway.tools.catalogue  # noqa: F401
from bus.messages import Refusal
from gateway.tools.help import usage
from gateway.tools.registry import Call, find_tool


async def perform(call: Call, name: str, arguments: object) -> Any:
    tool = find_tool(name)
    try:
        checked = msgspec.convert(arguments, tool.arguments, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("bad_request", f"The arguments do not fit {name}: {str(error)[:300]}\n\n{usage(tool)}") from None
    return await tool.function(call, checked)


async def perform_while_connected(request: Request, call: Call, name: str, arguments: object) -> Any:
    """The request's body has been read, so all that can still come from it is its end."""
    work, gone = asyncio.create_task(perform(call, name, arguments)), asyncio.ensure_future(request.receive())
    try:
        await asyncio.wait([work, gone], return_when=asyncio.FIRST_COMPLETED)
        if not work.done():
            raise ClientDisconnect
        return work.result()
    finally:
        work.cancel()
        gone.cancel()
