"""Routes for an agent's settings. Catalogues can be large, so a session's summary holds none."""

import asyncio
from contextlib import suppress

from actors.session.messages import Restart, Resume
from actors.session.rules import ReadRules, Rules
from actors.session.settings import Configure, ReadSettings, SessionSettings
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body, Word

PAUSES = (0.02, 0.05, 0.1, *[0.25] * 40)
WAKING_SECONDS = 30


class SettingBody(Body, frozen=True):
    id: Word
    value: Word | None


@route("GET", "/sessions/{session}/settings")
async def read_settings(services: Services, session: Session) -> SessionSettings:
    """List the settings that the agent offers, with the person's choices and the effective values."""
    return await services.ask_session(session, ReadSettings())


@route("PATCH", "/sessions/{session}/settings")
async def change_setting(services: Services, session: Session, body: SettingBody) -> SessionSettings:
    """Choose a value, in the catalogue or not, or unset with null. If it is sent at once, wait about 10 s."""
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


@route("POST", "/sessions/{session}/restart")
async def restart_agent(services: Services, session: Session) -> Session:
    """Replace an agent at rest by a new one in the same conversation, so that settings which need that apply."""
    return await services.update_session(session.host, session.id, Restart())


@route("GET", "/sessions/{session}/rules")
async def read_rules(services: Services, session: Session) -> Rules:
    """Ask the running agent for its permission rules, each with its layer. Credentials in them are redacted."""
    if session.asleep:
        await services.update_session(session.host, session.id, Resume("chat"))
        with suppress(TimeoutError):
            await asyncio.wait_for(services.directory.wait_until_settled(session.id), WAKING_SECONDS)
    for attempt, pause in enumerate(PAUSES):
        if found := await services.ask_session(session, ReadRules(afresh=attempt == 0)):
            return found
        await asyncio.sleep(pause)
    raise Refusal("agent_refused", "The agent did not report its rules in time.")
