"""One connection between a host and the hub, from its greeting to its loss. Both ends use this."""

from collections.abc import Callable

from bus.address import host_of
from bus.codec import BadFrame, Envelope, decode
from bus.messages import Refusal
from bus.net.channel import MAX_ENVELOPE, Channel
from bus.net.frames import Ack, Chunk, Frame, Whole
from bus.node import Node

PING_SECONDS = 1.5
SILENCE_SECONDS = 5.0


class Link:
    """Nothing is carried over from one link to the next, so no stale command can arrive late."""

    def __init__(self, node: Node, transmit: Callable[[Frame], None]) -> None:
        self.transmit = transmit
        self.channel = Channel(transmit)
        self._node = node
        self._quiet_ticks = 0

    def send(self, envelope: Envelope, frame: bytes) -> None:
        if len(frame) > MAX_ENVELOPE:
            limit = f"{MAX_ENVELOPE >> 20} MiB"
            self._node.bounce(
                envelope, Refusal("too_large", f"At most {limit} can go to {host_of(envelope.to)} at once.")
            )
        # Tells between two actors keep their order. An ask or a reply has a lane of its own.
        elif dropped := self.channel.send((envelope.sender, envelope.to, envelope.request), frame):
            self._node.dead_letters[type(envelope.message).__name__, "slow_link"] += dropped

    def receive(self, frame: Frame) -> tuple[Envelope, bytes] | None:
        """Note a frame, and return the envelope that it completes, if any."""
        self._quiet_ticks = 0
        if isinstance(frame, Whole | Chunk | Ack) and (data := self.channel.receive(frame)):
            try:
                return decode(data), data
            except BadFrame as error:  # the framing is sound, so the link goes on
                self._node.drop_frame(error)
        return None

    @property
    def silent_for(self) -> float:
        """Seconds, to within a tick."""
        return self._quiet_ticks * PING_SECONDS

    def has_gone_silent(self) -> bool:
        """Call once every ``PING_SECONDS``. Counting ticks, not time, spares the peer when it was we who stalled."""
        self._quiet_ticks += 1
        return self.silent_for > SILENCE_SECONDS
