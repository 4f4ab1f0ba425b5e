"""CURVE keys as Z85 text, and the sockets that use them."""

import secrets
from typing import NamedTuple

import zmq

from bus.net.frames import MAX_FRAME

HANDSHAKE_MS = 5_000
HEARTBEAT_MS, HEARTBEAT_TIMEOUT_MS = 10_000, 30_000
"""ZeroMQ's own heartbeats clear away connections that never became links."""
SEND_BACKLOG = 50_000
"""Frames. Far more than the channel's window lets out, so only a peer that breaks the rules fills it."""


class Ticket(NamedTuple):
    """All that is needed to dial a hub."""

    address: str
    hub_key: str
    secret_key: str


def new_secret_key() -> str:
    return zmq.curve_keypair()[1].decode()


def public_key(secret_key: str) -> str:
    return zmq.curve_public(secret_key.encode()).decode()


def secured(context: zmq.Context[zmq.Socket[bytes]], kind: int, secret_key: str, address: str) -> zmq.Socket[bytes]:
    socket = context.socket(kind)
    socket.curve_secretkey = secret_key.encode()
    socket.ipv6 = address.startswith("[")
    socket.maxmsgsize = MAX_FRAME
    socket.sndhwm = SEND_BACKLOG
    socket.handshake_ivl = HANDSHAKE_MS
    socket.heartbeat_ivl, socket.heartbeat_timeout = HEARTBEAT_MS, HEARTBEAT_TIMEOUT_MS
    return socket


def dial(context: zmq.Context[zmq.Socket[bytes]], ticket: Ticket) -> tuple[zmq.Socket[bytes], zmq.Socket[bytes]]:
    """Return a socket that makes one attempt to connect, and another that reports how that goes."""
    socket = secured(context, zmq.DEALER, ticket.secret_key, ticket.address)
    socket.curve_publickey = public_key(ticket.secret_key).encode()
    socket.curve_serverkey = ticket.hub_key.encode()
    # The hub sends by routing id, which a peer may choose. Nobody can take over one that they cannot guess.
    socket.routing_id = b"h" + secrets.token_bytes(16)
    socket.reconnect_ivl = -1
    socket.connect_timeout = HANDSHAKE_MS
    monitor = socket.get_monitor_socket(sum(TROUBLES), f"inproc://monitor-{secrets.token_hex(8)}")
    socket.connect(f"tcp://{ticket.address}")
    return socket, monitor


TROUBLES: dict[int, str] = {
    zmq.EVENT_CLOSED: "cannot be reached",
    zmq.EVENT_DISCONNECTED: "closed the connection",
    zmq.EVENT_HANDSHAKE_FAILED_AUTH: "does not accept this key",
    zmq.EVENT_HANDSHAKE_FAILED_PROTOCOL: "is not the hub that was expected",
    zmq.EVENT_HANDSHAKE_FAILED_NO_DETAIL: "did not complete the handshake, or is not the hub that was expected",
}
