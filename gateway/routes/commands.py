"""The route for an agent's slash commands."""

from actors.session.messages import ListCommands
from actors.session.summary import Session
from gateway.routing import route
from gateway.services import Services
from wrappers.timeline.commands import SlashCommand


@route("GET", "/sessions/{session}/commands")
async def list_commands(services: Services, session: Session) -> list[SlashCommand]:
    """List the slash commands that the agent last offered. `agent.commands_revision` changes when they do."""
    return await services.ask_session(session, ListCommands())
