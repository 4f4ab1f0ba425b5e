"""Routes for links between sessions, and the hub's grant for a message."""

import asyncio
from contextlib import suppress

from msgspec import Struct

from actors.peers.messages import DeliverMessage, LinkTo, UnlinkFrom
from actors.peers.shapes import Peer
from actors.runs.messages import RUNS, ReadRun
from actors.session.messages import session_address
from actors.session.summary import Session
from bus.address import Address
from bus.messages import Refusal
from gateway.relay import grant
from gateway.routing import route
from gateway.services import Services


class SessionLink(Struct, frozen=True):
    """Two sessions whose agents may send each other messages."""

    one: Peer
    other: Peer


@route("GET", "/links")
async def list_links(services: Services) -> list[SessionLink]:
    """List the links between sessions, each once."""
    links = []
    for session in services.directory.newest():
        for peer in session.links:
            if (other := services.directory.get(peer.session)) is None:
                links.append(SessionLink(_as_peer(session), peer))
            elif session.id < other.id and _has_link(other, session):
                links.append(SessionLink(_as_peer(session), _as_peer(other)))
    return links


@route("PUT", "/sessions/{session}/links/{peer}")
async def link_sessions(services: Services, session: Session, peer: str) -> Session:
    """Let two sessions' agents message each other. Each acts on a message with its own permissions."""
    other = await services.conversations.resolve(peer)
    if other.id == session.id:
        raise Refusal("bad_request", "A session cannot be linked to itself.")
    linked = await services.update_session(session.host, session.id, LinkTo(_as_peer(other)))
    try:
        await services.update_session(other.host, other.id, LinkTo(_as_peer(session)))
    except Refusal:
        if not _has_link(session, other):
            with suppress(Refusal):  # one half alone lets nothing pass
                await services.update_session(session.host, session.id, UnlinkFrom(other.id))
        raise
    return linked


@route("DELETE", "/sessions/{session}/links/{peer}")
async def unlink_sessions(services: Services, session: Session, peer: str) -> Session:
    """End a link. That holds both ways as soon as either host has it, so the other may be away."""
    known = next((each for each in session.links if each.session == peer), None)
    other = known or _as_peer(await services.conversations.resolve(peer))
    halves = await asyncio.gather(
        services.update_session(session.host, session.id, UnlinkFrom(other.session)),
        services.update_session(other.host, other.session, UnlinkFrom(session.id)),
        return_exceptions=True,
    )
    if isinstance(halves[0], BaseException) and isinstance(halves[1], BaseException):
        raise halves[0]
    return services.directory.get(session.id) or session


@grant
async def may_deliver(services: Services, origin: str, to: Address, message: DeliverMessage) -> bool:
    """The recipient knows its own peers and its parent. Its children are in the records of its runs."""
    sender = message.message.sender
    if sender.host != origin or sender.relation != "child":
        return sender.host == origin
    child = services.directory.get(sender.session)
    if child is None:
        raise Refusal("unavailable", "The hub has yet to hear of the sender.")
    if not (child.run and child.run.parent and to == session_address(child.run.owner, child.run.parent)):
        return False
    run = await services.ask_host(child.run.owner, RUNS, ReadRun(child.run.id))
    return run.parent == child.run.parent and (child.id, origin) in [(each.session, each.host) for each in run.attempts]


def _as_peer(session: Session) -> Peer:
    return Peer(session.id, session.host, session.title)


def _has_link(session: Session, other: Session) -> bool:
    return any(peer.session == other.id for peer in session.links)
