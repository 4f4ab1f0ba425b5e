"""Routes for an agent's settings. Catalogues can be large, so a session's summary holds none."""

import asyncio
from typing import Annotated

from msgspec import Meta

from actors.session.settings import Configure, ReadSettings, SessionSettings
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body

PAUSES = (0.02, 0.05, 0.1, *[0.25] * 40)
Word = Annotated[str, Meta(pattern=r"^[^\x00-\x1f\x7f]+$(?!\n)", max_length=200)]


class SettingBody(Body, frozen=True):
    id: Word
    value: Word


@route("GET", "/sessions/{session}/settings")
async def read_settings(services: Services, session: Session) -> SessionSettings:
    """List the settings that the agent offers, with the person's choices and the effective values."""
    return await services.ask_session(session, ReadSettings())


@route("PATCH", "/sessions/{session}/settings")
async def change_setting(services: Services, session: Session, body: SettingBody) -> SessionSettings:
    """Choose a value, which need not be in the catalogue. If it is sent at once, wait about 10 s for the answer."""
    found = await services.ask_session(session, Configure(body.id, body.value))
    for pause in PAUSES:
        if not found.applying:
            break
        await asyncio.sleep(pause)
        found = await services.ask_session(session, ReadSettings())
    for setting in found.settings:
        if setting.id == body.id and setting.refusal and not setting.pending:
            raise Refusal("agent_refused", setting.refusal)
    return found
