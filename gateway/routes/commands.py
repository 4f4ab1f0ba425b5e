"""The route for an agent's slash commands."""

from actors.session.messages import ListCommands
from actors.session.summary import Session
from gateway.plugins.commands import beside
from gateway.routing import route
from gateway.services import Services
from wrappers.timeline.commands import SlashCommand


@route("GET", "/sessions/{session}/commands")
async def list_commands(services: Services, session: Session) -> list[SlashCommand]:
    """List the agent's slash commands, then those of plugins. `agent.commands_revision` changes with the agent's."""
    return beside(services, await services.ask_session(session, ListCommands()))
