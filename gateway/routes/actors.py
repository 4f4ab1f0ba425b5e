"""Routes that look into actors, on any host."""

import msgspec
from starlette.websockets import WebSocket

from bus.messages import Refusal
from bus.office import OFFICE, ListActors, ListDeadLetters, RestartActor, ShowActor, office_of
from bus.reports import ActorDetail, ActorReport, DeadLetters
from gateway.operations import HostActors, survey_fleet
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body, OnHost
from gateway.socket_routing import socket_route
from gateway.tapping import Tapping, TapQuery

PATIENCE = 10.0


class OneActor(Body, frozen=True):
    address: str


class ActorQuery(OneActor, frozen=True):
    contents: bool = False


@route("GET", "/actors")
async def list_actors(services: Services, query: OnHost) -> list[ActorReport]:
    """List a host's actors with their mailboxes."""
    return await services.ask_host(query.host, OFFICE, ListActors())


@route("GET", "/dead-letters")
async def list_dead_letters(services: Services, query: OnHost) -> list[DeadLetters]:
    """Count the messages that a host could not deliver."""
    return await services.ask_host(query.host, OFFICE, ListDeadLetters())


@route("GET", "/actors/tree")
async def read_actor_tree(services: Services, query: OnHost) -> list[HostActors]:
    """List every host, or one, with its actors, dead letters and unknown agent records."""
    return await survey_fleet(services, query.host)


@route("GET", "/actors/detail")
async def show_actor(services: Services, query: ActorQuery) -> ActorDetail:
    """Peek at an actor's messages and its stack, also if it is stuck. `contents` never includes secrets."""
    return await services.ask(office_of(query.address), ShowActor(query.address, query.contents), PATIENCE)


@route("POST", "/actors/restart")
async def restart_actor(services: Services, body: OneActor) -> ActorReport:
    """Replace an actor, also a parked or a stuck one. The new one gets the messages that wait."""
    return await services.ask(office_of(body.address), RestartActor(body.address), PATIENCE)


@socket_route("/tap")
async def tap(services: Services, socket: WebSocket) -> None:
    try:
        query = msgspec.convert(dict(socket.query_params), TapQuery, strict=False)
    except msgspec.ValidationError as error:
        raise Refusal("bad_request", f"The request is malformed: {error}") from None
    await socket.accept()
    await Tapping(services, socket, query).serve()
