import os
from collections import deque
from unittest.mock import patch

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from bus.codec import BadFrame
from bus.net import channel
from bus.net.channel import BULK_WINDOW, CHUNK, MAX_LANE_BACKLOG, Channel
from bus.net.frames import MAX_FRAME, Ack, Chunk, read_frame, write_frame


class Wire:
    """Two channels, with frames in flight until the test moves them."""

    def __init__(self):
        self.outward, self.back, self.arrived = deque(), deque(), []
        self.sender = Channel(lambda frame: self.outward.append(write_frame(frame)))
        self.receiver = Channel(lambda frame: self.back.append(write_frame(frame)))

    def step(self):
        if self.outward and (envelope := self.receiver.receive(read_frame(self.outward.popleft()))):
            self.arrived.append(envelope)
        if self.back:
            self.sender.receive(read_frame(self.back.popleft()))
        return bool(self.outward or self.back)

    def drain(self):
        while self.step():
            pass
        return self.arrived


@given(st.lists(st.tuples(st.integers(0, 11), st.integers(0, 120), st.integers(0, 6))))
def test_every_envelope_arrives_once_and_each_lane_in_order(steps):
    with patch.multiple(channel, CHUNK=8, ACK_EVERY=16, BULK_WINDOW=32, WINDOW=64):
        wire, sent = Wire(), []
        for number, (lane, size, moves) in enumerate(steps):
            sent.append(bytes([lane]) + str(number).encode().ljust(size))
            wire.sender.send(lane, sent[-1])
            for _ in range(moves):
                wire.step()
        assert sorted(wire.drain(), key=lambda each: each[0]) == sorted(sent, key=lambda each: each[0])
        assert not wire.sender.is_busy
        assert not wire.receiver.is_busy


def test_a_small_envelope_waits_behind_the_window_and_not_behind_the_transfer():
    wire, bulk = Wire(), os.urandom(20_000_000)
    wire.sender.send("bulk", bulk)
    assert max(map(len, wire.outward)) < MAX_FRAME
    wire.sender.send("other", b"stop")
    assert len(wire.outward) == BULK_WINDOW // CHUNK + 1
    assert wire.drain() == [b"stop", bulk]


def test_bulk_is_compressed():
    wire = Wire()
    wire.sender.send("bulk", b"the same line again\n" * 10_000)
    assert sum(map(len, wire.outward)) < 2_000


def test_a_lane_that_cannot_keep_up_is_bounded_and_keeps_its_newest():
    wire = Wire()
    dropped = sum(wire.sender.send("lane", bytes([number]) * 1_000_000) for number in range(50))
    assert len(wire.drain()) == 50 - dropped <= MAX_LANE_BACKLOG // 1_000_000 + 2
    assert wire.arrived[-1][0] == 49


@pytest.mark.parametrize(
    "frames",
    [
        [Ack(1)],
        [Chunk(0, True, b"not zstandard")],
        [Chunk(0, True, zstandard.compress(bytes(100_000_000)))],
        [Chunk(number, False, zstandard.compress(b"x")) for number in range(9)],
    ],
)
def test_a_peer_that_breaks_the_rules_is_noticed(frames):
    receiver = Channel(lambda frame: None)
    with pytest.raises(BadFrame):
        list(map(receiver.receive, frames))
