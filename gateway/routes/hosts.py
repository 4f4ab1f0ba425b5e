"""Routes about the fleet's hosts, and what is on them."""

from typing import Annotated

from msgspec import Meta
from msgspec.structs import replace

from actors.fleet.messages import FLEET, ChangeHost, Host, Invitation, Invite, Label, ListHosts, RevokeHost
from actors.host import HOST, CompleteFolder, HarnessInfo, ListAddons, ListHarnesses
from bus.address import parse_dialled
from bus.messages import Refusal
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body, OnHost
from wrappers.addons import AgentAddons


class HarnessQuery(OnHost, frozen=True):
    versions: bool = False


class FolderQuery(OnHost, frozen=True):
    prefix: str = ""


class NewInvitation(Body, frozen=True):
    """``address`` is where the new host can reach the bus, if not where it listens. The host gets ``labels``."""

    minutes: Annotated[float, Meta(gt=0, le=7 * 24 * 60)] = 15
    address: Annotated[str, Meta(max_length=260)] | None = None
    labels: Annotated[tuple[Label, ...], Meta(max_length=100)] = ()


class HostChange(Body, frozen=True):
    add_labels: tuple[Label, ...] = ()
    remove_labels: tuple[Label, ...] = ()
    draining: bool | None = None


@route("GET", "/hosts")
async def list_hosts(services: Services) -> list[Host]:
    """List the hosts, the one that answers first."""
    hosts = await services.ask_host(None, FLEET, ListHosts())
    sessions, running = services.directory.counts()
    return [
        replace(
            host,
            sessions=sessions[host.name],
            running=running[host.name],
            parked_helpers=services.parked.get(host.name, ()),
            parked_jobs=services.parked_jobs.get(host.name, ()),
        )
        for host in hosts
    ]


@route("POST", "/invitations")
async def invite_host(services: Services, body: NewInvitation) -> Invitation:
    """Make a code with which one host can join."""
    try:
        address = body.address and parse_dialled(body.address)
    except ValueError as error:
        raise Refusal("bad_request", str(error)) from None
    return await services.ask_host(None, FLEET, Invite(body.minutes * 60, body.labels, address))


@route("PATCH", "/hosts/{host}")
async def change_host(services: Services, host: str, body: HostChange) -> Host:
    """Label a host, or drain it: a draining host takes no new session, and keeps those that it has."""
    return await services.ask_host(None, FLEET, ChangeHost(host, body.add_labels, body.remove_labels, body.draining))


@route("DELETE", "/hosts/{host}")
async def revoke_host(services: Services, host: str) -> Host:
    """Revoke a host's key and cut its link. Its sessions go on there, and leave this list."""
    return await services.ask_host(None, FLEET, RevokeHost(host))


@route("GET", "/harnesses")
async def list_harnesses(services: Services, query: HarnessQuery) -> list[HarnessInfo]:
    """List the kinds of agent that a host knows. With `versions`, each program is run once to ask for its own."""
    return await services.ask_host(query.host, HOST, ListHarnesses(query.versions))


@route("GET", "/addons")
async def list_addons(services: Services, query: OnHost) -> list[AgentAddons]:
    """List the agents' own plugins and skills on a host, from their files. No agent starts."""
    return await services.ask_host(query.host, HOST, ListAddons())


@route("GET", "/folders")
async def complete_folder(services: Services, query: FolderQuery) -> list[str]:
    """Complete the path of a folder."""
    return await services.ask_host(query.host, HOST, CompleteFolder(query.prefix))
