"""A host's end of its link. It dials out, and dials again whenever the link is lost."""

import logging
import random
import time
from contextlib import suppress

import zmq
from zmq.utils.monitor import recv_monitor_message

from bus.address import host_of
from bus.codec import BadFrame, Envelope
from bus.messages import Refusal
from bus.net.frames import Frame, Hello, Ping, Pong, Welcome, read_frame, version_conflict, write_frame
from bus.net.keys import TROUBLES, Ticket, dial
from bus.net.link import PING_SECONDS, Link
from bus.node import Node
from bus.sockets import Reader

log = logging.getLogger(__name__)

FIRST_RETRY, LAST_RETRY = 0.1, 1.5
RETRY_WHEN_REFUSED = 30.0


class Spoke:
    """Used on the loop only."""

    def __init__(self, node: Node, ticket: Ticket, hello: Hello) -> None:
        self.address = ticket.address
        self.hub: str | None = None
        """The hub's name, while the link is up."""
        self.problem: str | None = "The hub has not answered yet."
        self._node = node
        self._ticket = ticket
        self._hello = hello
        self._retry = FIRST_RETRY
        self._readers: list[Reader] = []
        self._timer = node.loop.call_later(0, self._dial)
        self._socket: zmq.Socket[bytes]
        self._link: Link

    def forward(self, envelope: Envelope, frame: bytes) -> None:
        if self.hub:
            self._link.send(envelope, frame)
        else:
            self._node.bounce(envelope, Refusal("unreachable", self.problem or ""))

    def is_busy(self, host: str) -> bool:
        return bool(self.hub) and self._link.channel.is_busy

    def close(self) -> None:
        self._timer.cancel()
        if self._readers:
            self._socket.disable_monitor()
        for reader in self._readers:
            reader.close()
        self._readers = []

    def _dial(self) -> None:
        try:
            self._socket, monitor = dial(self._node.context, self._ticket)
        except zmq.ZMQError as error:
            return self._lose(f"cannot be dialled: {error}")
        loop = self._node.loop
        self._readers = [Reader(loop, self._socket, self._take), Reader(loop, monitor, lambda: self._trouble(monitor))]
        self._link = Link(self._node, self._transmit)
        self._timer = loop.call_later(PING_SECONDS, self._tick)
        return self._transmit(self._hello)

    def _transmit(self, frame: Frame) -> None:
        with suppress(zmq.Again):  # the connection has ended, and the monitor is about to say so
            self._socket.send(write_frame(frame), zmq.DONTWAIT)
        self._readers[0].recheck()

    def _take(self) -> None:
        try:
            frame = read_frame(self._socket.recv(zmq.DONTWAIT))
            arrived = self._link.receive(frame)
        except BadFrame as error:
            return self._lose(f"sent a bad frame ({error})")
        if arrived and host_of(arrived[0].to) == self._node.name != host_of(arrived[0].sender):
            self._node.route(*arrived)
        elif isinstance(frame, Ping):
            self._transmit(Pong(frame.sent, time.time()))
        elif isinstance(frame, Welcome):
            self._welcomed(frame)
        return None

    def _welcomed(self, welcome: Welcome) -> None:
        self.hub, self._retry = welcome.hub, FIRST_RETRY
        self.problem = version_conflict(welcome, self._hello)
        if self.problem:  # the link stays, for an upgrade and nothing else
            log.error("The hub refuses this host. %s Run `outrider hosts upgrade` on the hub.", self.problem)
        else:
            log.info("Linked to %s at %s.", self.hub, self.address)
            self._node.link_changed(self.hub, up=True)

    def _trouble(self, monitor: zmq.Socket[bytes]) -> None:
        event = recv_monitor_message(monitor)["event"]
        if event == zmq.EVENT_HANDSHAKE_FAILED_AUTH:
            self._retry = RETRY_WHEN_REFUSED
            self._lose("does not accept this host's key: it was revoked. Join again with a new invitation")
        else:
            self._lose(TROUBLES[event])

    def _tick(self) -> None:
        if self._link.has_gone_silent():
            self._lose("does not answer")
        else:
            self._timer = self._node.loop.call_later(PING_SECONDS, self._tick)

    def _lose(self, what: str) -> None:
        self.close()
        hub, self.hub = self.hub, None
        if self.problem != (problem := f"The hub at {self.address} {what}."):
            self.problem = problem
            log.warning("%s", problem)
        if hub:
            self._node.link_changed(hub, up=False)
        self._timer = self._node.loop.call_later(self._retry * random.uniform(0.5, 1), self._dial)
        self._retry = min(2 * self._retry, LAST_RETRY)
