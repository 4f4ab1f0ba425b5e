"""Routes about hosts, and what is on them."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from actors.host import HOST, CompleteFolder, HarnessInfo, ListHarnesses
from bus.office import OFFICE, ActorReport, DeadLetters, ListActors, ListDeadLetters
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body, HostName
from gateway.version import VERSION


class Host(Struct, frozen=True):
    """A machine. ``home`` is its user's home folder."""

    name: str
    state: Literal["online"]
    version: str
    home: str


class OnHost(Body, frozen=True):
    host: HostName | None = None


class FolderQuery(OnHost, frozen=True):
    prefix: str = ""


@route("GET", "/hosts")
async def list_hosts(services: Services) -> list[Host]:
    """List the hosts."""
    return [Host(services.node.name, "online", VERSION, str(Path.home()))]


@route("GET", "/harnesses")
async def list_harnesses(services: Services, query: OnHost) -> list[HarnessInfo]:
    """List the kinds of agent that a host knows, and whether each is installed."""
    return await services.ask_host(query.host, HOST, ListHarnesses())


@route("GET", "/folders")
async def complete_folder(services: Services, query: FolderQuery) -> list[str]:
    """Complete the path of a folder."""
    return await services.ask_host(query.host, HOST, CompleteFolder(query.prefix))


@route("GET", "/actors")
async def list_actors(services: Services, query: OnHost) -> list[ActorReport]:
    """List a host's actors with their mailboxes."""
    return await services.ask_host(query.host, OFFICE, ListActors())


@route("GET", "/dead-letters")
async def list_dead_letters(services: Services, query: OnHost) -> list[DeadLetters]:
    """Count the messages that a host could not deliver."""
    return await services.ask_host(query.host, OFFICE, ListDeadLetters())
