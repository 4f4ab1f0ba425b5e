"""Shares one connection fairly between envelopes of any size. It does no I/O.

A large envelope goes in compressed chunks, and only a little of it is ever on the wire unacknowledged. So
whatever comes next waits behind that little, and not behind the whole.
"""

from collections import deque
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

import zstandard

from bus.codec import BadFrame
from bus.net.frames import Ack, Chunk, Frame, Whole

CHUNK = 32 * 1024
BULK_WINDOW = 256 * 1024
"""Chunks are sent while fewer bytes than this are unacknowledged."""
WINDOW = 1024 * 1024
"""And small envelopes while fewer than this are."""
ACK_EVERY = 64 * 1024
MAX_TRANSFERS = 8
MAX_ENVELOPE = 256 * 1024 * 1024
MAX_LANE_BACKLOG = 8 * 1024 * 1024


@dataclass(slots=True)
class _Lane:
    """Envelopes that must arrive in order. ``sent`` bytes of the first have left, as the transfer ``transfer``."""

    first: bytes
    rest: deque[bytes] = field(default_factory=deque)
    backlog: int = 0
    sent: int = 0
    transfer: int = 0


class Channel:
    def __init__(self, transmit: Callable[[Frame], None]) -> None:
        self._transmit = transmit
        self._lanes: dict[Hashable, _Lane] = {}
        self._unacknowledged = 0
        self._free_transfers = list(range(MAX_TRANSFERS))
        self._arriving: dict[int, bytearray] = {}
        self._taken = 0

    @property
    def is_busy(self) -> bool:
        return bool(self._lanes or self._arriving)

    def send(self, lane_key: Hashable, envelope: bytes) -> int:
        """Return how many envelopes were dropped. A lane that cannot keep up loses its oldest, never its newest."""
        lane = self._lanes.get(lane_key)
        if lane is None:
            if len(envelope) <= CHUNK and self._unacknowledged < WINDOW:
                self._send_whole(envelope)
            else:
                self._lanes[lane_key] = _Lane(envelope)
                self._pump()
            return 0
        dropped = 0
        while lane.backlog > MAX_LANE_BACKLOG:
            lane.backlog -= len(lane.rest.popleft())
            dropped += 1
        lane.rest.append(envelope)
        lane.backlog += len(envelope)
        return dropped

    def receive(self, frame: Whole | Chunk | Ack) -> bytes | None:
        """Return the envelope that this frame completes, if any."""
        if isinstance(frame, Ack):
            if not 0 < frame.size <= self._unacknowledged:
                raise BadFrame("more was acknowledged than was sent")
            self._unacknowledged -= frame.size
            self._pump()
            return None
        if isinstance(frame, Whole):
            self._acknowledge(len(frame.envelope))
            return frame.envelope
        part = _decompress(frame.data)
        arriving = self._arriving.setdefault(frame.transfer, bytearray())
        arriving += part
        if len(self._arriving) > MAX_TRANSFERS or len(arriving) > MAX_ENVELOPE:
            raise BadFrame("a transfer is past the limits")
        self._acknowledge(len(part))
        return bytes(self._arriving.pop(frame.transfer)) if frame.last else None

    def _acknowledge(self, size: int) -> None:
        self._taken += size
        if self._taken >= ACK_EVERY:
            self._transmit(Ack(self._taken))
            self._taken = 0

    def _pump(self) -> None:
        """Serve the lanes in turn, a frame each, while any has room."""
        progress = True
        while progress:
            progress = False
            for key, lane in list(self._lanes.items()):
                if self._advance(lane):
                    progress = True
                    del self._lanes[key]
                    if lane.sent < len(lane.first) or self._take_next(lane):
                        self._lanes[key] = lane

    def _advance(self, lane: _Lane) -> bool:
        if len(lane.first) <= CHUNK:
            if self._unacknowledged >= WINDOW:
                return False
            self._send_whole(lane.first)
            lane.sent = len(lane.first)
            return True
        if self._unacknowledged >= BULK_WINDOW or not (lane.sent or self._free_transfers):
            return False
        if not lane.sent:
            lane.transfer = self._free_transfers.pop()
        part = lane.first[lane.sent : lane.sent + CHUNK]
        lane.sent += len(part)
        # Counted before compression, which bounds the receiver's work in one go as well as the wire's.
        self._unacknowledged += len(part)
        last = lane.sent == len(lane.first)
        if last:
            self._free_transfers.append(lane.transfer)
        self._transmit(Chunk(lane.transfer, last, _compressor.compress(part)))
        return True

    def _send_whole(self, envelope: bytes) -> None:
        self._unacknowledged += len(envelope)
        self._transmit(Whole(envelope))

    @staticmethod
    def _take_next(lane: _Lane) -> bool:
        if not lane.rest:
            return False
        lane.first, lane.sent = lane.rest.popleft(), 0
        lane.backlog -= len(lane.first)
        return True


_compressor, _decompressor = zstandard.ZstdCompressor(level=1), zstandard.ZstdDecompressor()


def _decompress(data: bytes) -> bytes:
    try:
        if 0 < zstandard.frame_content_size(data) <= CHUNK:  # ``decompress`` would trust any size
            return _decompressor.decompress(data)
    except zstandard.ZstdError as error:
        raise BadFrame(f"a chunk is damaged: {error}") from None
    raise BadFrame("a chunk is too large")
