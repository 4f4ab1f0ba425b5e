"""What comes from another process is refused with the documented error, or else can be sent on unchanged."""

from contextlib import suppress

import zmq

from actors.plugins import wire
from actors.session.messages import Send
from bus.codec import BadFrame, Envelope, decode, encode
from bus.messages import LinkChanged, Refusal, Reply
from bus.net import frames
from bus.net.channel import CHUNK, Channel
from bus.net.enrolment import read_code, write_code
from bus.net.keys import Ticket
from tests.fuzz.mutation import mutator
from tests.fuzz.target import Target, as_text, through_json
from wrappers.prompt import Image, Prompt


def envelope_target(_):
    def check(data):
        try:
            envelope = decode(data)
        except BadFrame:
            return
        if not isinstance(envelope.message, Reply):  # whose type the asker checks
            assert encode(decode(frame := encode(envelope))) == frame

    prompt = Prompt("p", "hello", (Image("image/png", b"\x89PNG"),))
    messages = [Reply({"a": [1, 2.5, None, b"x"]}), LinkChanged("far", True, 1.0), Send(prompt)]
    return Target(check, [encode(Envelope("hub/a", "far/b", message, 7, 1.5, 9)) for message in messages])


def frame_target(_):
    def check(data):
        try:
            frame = frames.read_frame(data)
        except BadFrame:
            return
        assert repr(frames.read_frame(frames.write_frame(frame))) == repr(frame)
        if isinstance(frame, frames.Whole | frames.Chunk | frames.Ack):
            with suppress(BadFrame):
                assert len(Channel(lambda _: None).receive(frame) or b"") <= max(CHUNK, len(data))

    seeds = [frames.Enrol(2, "1.0", "far", "k"), frames.Welcome(2, "1.0", "hub"), frames.Pong(1.0, 2.0), frames.Ack(9)]
    channel = Channel(seeds.append)
    for envelope in (b"small", b"large" * CHUNK):
        channel.send("lane", envelope)
    return Target(check, [frames.write_frame(frame) for frame in seeds])


def code_target(_):
    key = zmq.utils.z85.encode(bytes(range(32))).decode()
    ticket = Ticket("hub.example:7434", key, key)

    def check(data):
        with suppress(Refusal):
            assert read_code(as_text(data)) == ticket, "a damaged code was taken for another"

    return Target(check, [write_code(ticket).encode()])


def rpc_target(_):
    messages = [
        {"jsonrpc": "2.0", "id": 1, "method": "storage.set", "params": {"key": "a", "value": [1, "b"]}},
        {"jsonrpc": "2.0", "id": "a", "result": {"text": "x"}},
        {"jsonrpc": "2.0", "id": 2, "error": {"code": -32601, "message": "no"}},
    ]
    mutate = mutator(messages, ["id", "method", "params", "result", "error"])

    def check(data):
        for line in (data, *mutate(data)):
            message = wire.read_message(line)
            heading = wire.Incoming(id=message.id, method=message.method, error=message.error)
            assert through_json(heading, wire.Incoming) == heading
            for value in (message.params, message.result):
                if not wire.unfit(value):
                    assert through_json(value, object) == value
                    decode(encode(Envelope("hub/a", "far/b", Reply(value))))

    return Target(check, mutate(b""))
