"""Plugins' slash commands, which the gateway expands before a session gets the prompt."""

import re
from operator import attrgetter

from actors.session.messages import ListCommands
from actors.session.summary import Session
from bus.messages import Refusal
from gateway.services import Services
from gateway.version import MAX_BODY
from wrappers.plugin.contributions import PluginSlashCommand
from wrappers.timeline.commands import SlashCommand, tidied

ARGUMENTS = "$ARGUMENTS"
_COMMAND = re.compile(r"/([a-z0-9_-]+)(?:\s(.*))?", re.DOTALL)


def beside(services: Services, own: list[SlashCommand]) -> list[SlashCommand]:
    added = (SlashCommand(each.name, each.description) for each in _contributed(services))
    return list(tidied([*own, *added]))


async def expand(services: Services, text: str, host: str, harness: str, session: Session | None = None) -> str:
    if not (match := _COMMAND.fullmatch(text)):
        return text
    name, rest = match[1], (match[2] or "").strip()
    command = next((each for each in _contributed(services) if each.name == name), None)
    if command is None or name in await _agents_own(services, host, harness, session):
        return text
    if places := command.prompt.count(ARGUMENTS):
        if places * len(rest) > MAX_BODY:
            raise Refusal("too_large", f"/{name} would make a prompt of over {MAX_BODY >> 20} MiB from this text.")
        return command.prompt.replace(ARGUMENTS, rest)
    return f"{command.prompt}\n\n{rest}".rstrip()


def _contributed(services: Services) -> list[PluginSlashCommand]:
    plugins = sorted(services.plugins.enabled(), key=attrgetter("manifest.id"))
    return [command for plugin in plugins for command in plugin.manifest.contributes.slash_commands]


async def _agents_own(services: Services, host: str, harness: str, session: Session | None) -> set[str]:
    """An agent lists its commands only once it runs. Until then, the latest of its kind on that host stands in."""
    if not (session and session.agent.commands_revision):
        alike = (each for each in services.directory.of_host(host) if each.harness == harness)
        session = max(
            (each for each in alike if each.agent.commands_revision), key=attrgetter("updated"), default=session
        )
    return {each.name for each in await services.ask_session(session, ListCommands())} if session else set()
