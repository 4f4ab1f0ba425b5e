"""The hub's end of every link. It decides what each host may say, and to whom."""

import logging
import time
from dataclasses import dataclass
from typing import Protocol

from bus.address import host_of
from bus.codec import BadFrame, Envelope
from bus.messages import Refusal, RefusedReply, Reply
from bus.net.frames import (
    Enrol,
    Frame,
    Hello,
    Ping,
    Pong,
    Rejected,
    Welcome,
    read_frame,
    version_conflict,
    write_frame,
)
from bus.net.link import PING_SECONDS, Link
from bus.net.listener import Listener, Sender
from bus.node import Node

log = logging.getLogger(__name__)


class Roster(Protocol):
    """Who belongs to the fleet. The hub keeps none of this itself."""

    def name_of(self, key: str) -> str | None: ...

    def is_invited(self, key: str) -> bool: ...

    def enrol(self, invitation: str, name: str, key: str) -> None:
        """Raises a ``Refusal``."""

    def why_absent(self, name: str) -> Refusal: ...


@dataclass
class Peer:
    """A host that is connected. With a ``conflict`` of versions, only messages for ``any_version`` reach it."""

    name: str
    sender: Sender
    link: Link
    version: str
    conflict: str | None
    round_trip_ms: float | None = None
    clock_ahead_ms: float | None = None


class Hub:
    """Used on the loop only. Hosts may send the hub replies, and messages marked ``from_hosts``."""

    def __init__(self, node: Node, address: str, secret_key: str, welcome: Welcome, roster: Roster) -> None:
        self.peers: dict[str, Peer] = {}
        self._node = node
        self._welcome = welcome
        self._roster = roster
        self._listener = Listener(node.context, address, secret_key, self._admits, self._take, self._disconnected)
        self.port = self._listener.port
        self._timer = node.loop.call_later(PING_SECONDS, self._tick)

    def forward(self, envelope: Envelope, frame: bytes) -> None:
        name = host_of(envelope.to)
        peer = self.peers.get(name)
        if peer is None:
            self._node.bounce(envelope, self._roster.why_absent(name))
        elif peer.conflict and not envelope.message.any_version:
            self._node.bounce(envelope, Refusal("unreachable", f"{name} is refused. {peer.conflict}"))
        else:
            peer.link.send(envelope, frame)

    def is_busy(self, host: str) -> bool:
        return host in self.peers and self.peers[host].link.channel.is_busy

    def drop(self, name: str, why: str) -> None:
        """End a host's link, if it has one."""
        if peer := self.peers.get(name):
            self._listener.cut(peer.sender)
            self._forget(peer, why)

    def close(self) -> None:
        self._timer.cancel()
        self._listener.close()

    def _admits(self, key: str) -> bool:
        return bool(self._roster.name_of(key)) or self._roster.is_invited(key)

    def _take(self, sender: Sender, data: bytes) -> None:
        name = self._roster.name_of(sender.key)
        peer = self.peers.get(name or "")
        if peer and peer.sender.route != sender.route:
            peer = None
        try:
            frame = read_frame(data)
            if peer:
                self._from_peer(peer, frame)
            elif name and isinstance(frame, Hello):
                self._greet(name, sender, frame)
            elif isinstance(frame, Enrol) and self._roster.is_invited(sender.key):
                self._enrol(sender, frame)
            else:
                self._listener.cut(sender)
        except BadFrame as error:
            self._node.drop_frame(error)
            self._listener.cut(sender)
            if peer:
                self._forget(peer, "it sent a bad frame")

    def _enrol(self, sender: Sender, request: Enrol) -> None:
        answer: Frame = self._welcome
        try:
            if conflict := version_conflict(self._welcome, request):
                raise Refusal("rejected", f"{conflict} Install the hub's version here.")
            self._roster.enrol(sender.key, request.name, request.key)
        except Refusal as refusal:
            answer = Rejected(refusal.reason)
        self._listener.send(sender, write_frame(answer))

    def _greet(self, name: str, sender: Sender, hello: Hello) -> None:
        def transmit(frame: Frame) -> None:
            if not self._listener.send(sender, write_frame(frame)):
                self._node.loop.call_soon(self._forget, peer, "its connection is gone")

        if earlier := self.peers.get(name):  # half-open, or from an address that the host no longer has
            if earlier.sender.descriptor != sender.descriptor:
                self._listener.cut(earlier.sender)
            self._forget(earlier, "it dialled anew")
        peer = Peer(name, sender, Link(self._node, transmit), hello.version, version_conflict(self._welcome, hello))
        self.peers[name] = peer
        transmit(self._welcome)
        transmit(Ping(time.monotonic()))
        if peer.conflict:
            log.warning("%s is refused. %s `outrider hosts upgrade` mends that.", name, peer.conflict)
        else:
            self._node.link_changed(name, up=True)

    def _from_peer(self, peer: Peer, frame: Frame) -> None:
        if arrived := peer.link.receive(frame):
            envelope = arrived[0]
            if host_of(envelope.sender) != peer.name:  # no answer, since that would go to the one imitated
                self._node.dead_letters[type(envelope.message).__name__, "forged"] += 1
            elif self._permits(peer, envelope):
                self._node.route(*arrived)
            else:
                self._node.bounce(envelope, Refusal("forbidden", f"{peer.name} has no grant to reach {envelope.to}."))
        elif isinstance(frame, Pong) and 0 <= (round_trip := time.monotonic() - frame.sent) < 3600:
            peer.round_trip_ms = round(round_trip * 1000, 2)
            peer.clock_ahead_ms = round((frame.clock + round_trip / 2 - time.time()) * 1000)

    def _permits(self, peer: Peer, envelope: Envelope) -> bool:
        message = envelope.message
        if host_of(envelope.to) != self._node.name:
            return False
        if isinstance(message, Reply | RefusedReply):
            return True
        return not peer.conflict and message.from_hosts == envelope.to.partition("/")[2]

    def _tick(self) -> None:
        self._timer = self._node.loop.call_later(PING_SECONDS, self._tick)
        for peer in list(self.peers.values()):
            if peer.link.has_gone_silent():
                self.drop(peer.name, "it has gone silent")
            else:
                peer.link.transmit(Ping(time.monotonic()))

    def _disconnected(self, descriptor: int) -> None:
        # If the descriptor already serves a new link, that one is forgotten wrongly, and is cut at its next frame.
        for peer in [peer for peer in self.peers.values() if peer.sender.descriptor == descriptor]:
            self._forget(peer, "its connection closed")

    def _forget(self, peer: Peer, why: str) -> None:
        if self.peers.get(peer.name) is peer:
            del self.peers[peer.name]
            log.info("The link to %s ended: %s.", peer.name, why)
            self._node.link_changed(peer.name, up=False, silent_for=peer.link.silent_for)
