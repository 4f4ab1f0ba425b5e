"""This host's membership of another's fleet, and the opening of the bus at either end."""

import hashlib
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from actors import storage
from actors.fleet.actor import Standing
from actors.fleet.roster import Roster
from bus.address import Listen, parse_dialled, parse_listen
from bus.messages import Refusal
from bus.node import Node
from gateway.config import Config
from gateway.home import Home, StartupError
from gateway.routes import import_all
from gateway.version import VERSION


class Membership(Struct, frozen=True):
    """Until ``invitation`` holds the hash of the code that the hub accepted, only the key counts."""

    name: str
    address: str
    hub_key: str
    secret_key: str
    invitation: str | None = None
    version: Literal[1] = 1


def load_membership(home: Home) -> Membership | None:
    membership = storage.load(home.membership, Membership)
    return membership if membership and membership.invitation else None


def join_fleet(home: Home, config: Config, code: str, default_name: str) -> Membership:
    """Joining again with the same code does nothing, so a container may do so at every start."""
    from bus.net import frames
    from bus.net.enrolment import enrol, read_code
    from bus.net.keys import new_secret_key, public_key

    if config.bus:
        raise StartupError("A hub cannot join another. Remove `bus` from config.toml, or use another home.")
    try:
        invitation, known = read_code(code), storage.load(home.membership, Membership)
        digest = hashlib.sha256(invitation.secret_key.encode()).hexdigest()
        if known and known.invitation == digest:
            return known
        if known and known.hub_key != invitation.hub_key:
            if known.invitation:
                raise StartupError(
                    f"This home belongs to the hub at {known.address}. Remove {home.membership} to leave it."
                )
            known = None
        name = config.name or (known.name if known and known.invitation else default_name)
        joined = Membership(
            name, invitation.address, invitation.hub_key, known.secret_key if known else new_secret_key()
        )
        if known is None:  # first, so that the key is not lost if the hub's answer is
            storage.save(home.membership, joined)
        request = frames.Enrol(frames.BUS_VERSION, VERSION, name, public_key(joined.secret_key))
        enrol(invitation._replace(address=parse_dialled(config.hub) if config.hub else invitation.address), request)
    except Refusal as refusal:
        raise StartupError(refusal.reason) from None
    joined = replace(joined, invitation=digest)
    storage.save(home.membership, joined)
    return joined


def open_bus(node: Node, home: Home, config: Config, membership: Membership | None) -> Standing:
    """The bus stays closed unless this host is a member, or was asked to be a hub."""
    standing = Standing(VERSION, Roster(home.fleet, node.name))
    if node.name in standing.roster.members:
        raise StartupError(f"The fleet already has a host called {node.name}. Give this one another --name.")
    if membership and config.bus:
        raise StartupError(f"This host belongs to the hub at {membership.address}, so it cannot be a hub itself.")
    if membership or config.bus:
        import_all()  # and with them every kind of message, any of which may come over a link
    if membership:
        return _dial_out(node, standing, membership, parse_dialled(config.hub or membership.address))
    return _listen(node, standing, parse_listen(config.bus)) if config.bus else standing


def _dial_out(node: Node, standing: Standing, membership: Membership, address: str) -> Standing:
    from bus.net import frames
    from bus.net.keys import Ticket
    from bus.net.spoke import Spoke

    ticket = Ticket(address, membership.hub_key, membership.secret_key)
    node.network = spoke = Spoke(node, ticket, frames.Hello(frames.BUS_VERSION, VERSION))
    return Standing(VERSION, standing.roster, spoke=spoke)


def _listen(node: Node, standing: Standing, bus: Listen) -> Standing:
    import socket

    from bus.net import frames
    from bus.net.hub import Hub

    roster, welcome = standing.roster, frames.Welcome(frames.BUS_VERSION, VERSION, node.name)
    try:
        numeric = bus.host if ":" in bus.host else socket.gethostbyname(bus.host)  # ZeroMQ binds no names
        node.network = hub = Hub(node, str(Listen(numeric, bus.port)), roster.secret_key(), welcome, roster)
    except OSError as error:
        raise StartupError(f"The bus cannot listen on {bus}: {error.strerror}.") from None
    return Standing(VERSION, roster, hub, Listen(bus.host, hub.port))
