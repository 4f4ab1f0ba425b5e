"""Asks the person before a tool starts work or runs a command, as the session's own permission mode would."""

import asyncio
import secrets
from typing import cast

import msgspec

from actors.session.frames import Page
from actors.session.messages import Describe, ReadPage, session_address
from actors.session.own_requests import OpenApproval, WithdrawApproval
from bus.codec import Envelope
from bus.messages import Refusal
from gateway.tools.registry import Call
from wrappers.timeline.items import Request


async def approve(call: Call, tool: str, title: str, text: str) -> None:
    """Return once this is allowed, and refuse otherwise. ``text`` is exactly what would be done.

    Nobody is asked in a mode that runs any command unasked and unconfined, or after "always" for ``tool``.
    """
    services, session, key = call.services, call.session, secrets.token_hex(8)
    try:
        item = await services.ask_session(session, OpenApproval(tool, key, title, text))
        if item is None:
            return
        request = await _settled(call, item)
    except BaseException:
        address = session_address(session.host, session.id)
        services.node.send(Envelope(address, services.address, WithdrawApproval(tool, key)))
        raise
    if request.status != "allowed":
        reason = request.answer.reason if request.answer else ""
        raise Refusal("denied", f"The person did not allow this, and nothing was started. {reason}".strip())


async def _settled(call: Call, item: int) -> Request:
    services, session, changed = call.services, call.session, asyncio.Event()

    def notice(*_: object) -> None:
        listed = services.directory.get(session.id)
        if listed is None or item not in listed.requests:
            changed.set()

    services.directory.listeners.add(notice)
    try:
        while item in (await services.ask_session(session, Describe())).requests:
            await changed.wait()
            changed.clear()
    finally:
        services.directory.listeners.discard(notice)
    page = await services.ask_session(session, ReadPage(1, None, item - 1))
    return cast(Request, msgspec.json.decode(page, type=Page).items[0])
