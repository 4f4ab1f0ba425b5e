"""A connection that breaks the rules gets nothing, and the hub goes on serving."""

import json
import random
import socket
from contextlib import contextmanager, suppress

import msgspec
import pytest
import zmq
from msgspec.structs import replace
from zmq.utils.monitor import recv_monitor_message

from actors.fleet.messages import Invite, ReportSessions
from actors.session.frames import Cursor
from actors.session.messages import CatchUp, CaughtUp, Close
from actors.session.summary import Session
from bus.codec import Envelope, decode, encode
from bus.messages import Refusal, Reply
from bus.net.enrolment import enrol, read_code
from bus.net.frames import BUS_VERSION, Ack, Enrol, Hello, Welcome, Whole, read_frame, write_frame
from bus.net.keys import dial, new_secret_key, public_key
from bus.office import Subscribe
from bus.sockets import new_context
from tests.support.waiting import PATIENCE, until


class RawHost:
    """Speaks frames, and follows no rule."""

    def __init__(self, context, ticket):
        self.socket, self.monitor = dial(context, ticket)
        self.socket.rcvtimeo = self.monitor.rcvtimeo = PATIENCE * 1000

    def greet(self, bus_version=BUS_VERSION):
        self.socket.send(write_frame(Hello(bus_version, "9.9")))
        assert isinstance(read_frame(self.socket.recv()), Welcome)
        return self

    def send(self, *fields):
        self.socket.send(write_frame(Whole(encode(Envelope(*fields)))))

    def receive(self):
        while not isinstance(frame := read_frame(self.socket.recv()), Whole):
            pass
        return decode(frame.envelope)

    def ask(self, to, message):
        self.send(to, "rogue/test", message, 1, 30)
        return self.receive().message

    def trouble(self):
        return recv_monitor_message(self.monitor)["event"]


@contextmanager
def raw_host(ticket):
    context = new_context()
    try:
        yield RawHost(context, ticket)
    finally:
        context.destroy()


@pytest.fixture
def invitation(fleet):
    return read_code(fleet.hub.post("/invitations")["code"])


@pytest.fixture
def ticket(invitation):
    """Of an enrolled host called rogue."""
    secret = new_secret_key()
    enrol(invitation, Enrol(BUS_VERSION, "9.9", "rogue", public_key(secret)))
    return invitation._replace(secret_key=secret)


@pytest.fixture
def victim(fleet):
    """A session on an honest host, which must still work afterwards."""
    session = fleet.run(fleet.add("honest"), "hello")
    fleet.hub.wait(session)
    yield session
    fleet.hub.send(session, "again")
    assert (fleet.hub.wait(session), len(fleet.hub.texts(session))) == ("idle", 2)
    assert not any(actor["restarts"] for actor in fleet.hub.get("/actors"))


def dead_letters(hub):
    return {(each["kind"], each["reason"]) for each in hub.get("/dead-letters")}


def test_an_unknown_key_and_a_false_hub_fail_the_handshake(invitation, victim):
    with raw_host(invitation._replace(secret_key=new_secret_key())) as stranger:
        assert stranger.trouble() == zmq.EVENT_HANDSHAKE_FAILED_AUTH
    with pytest.raises(Refusal, match="not the hub that was expected"):
        enrol(invitation._replace(hub_key=public_key(new_secret_key())), Enrol(BUS_VERSION, "9.9", "x", "key"))


def test_an_invitations_key_can_only_enrol(invitation, victim):
    with raw_host(invitation) as guest:
        guest.socket.send(write_frame(Hello(BUS_VERSION, "9.9")))
        assert guest.trouble() == zmq.EVENT_DISCONNECTED


def test_garbage_and_oversized_frames_cut_only_their_own_connection(fleet, ticket, victim):
    chance, (address, _, port) = random.Random(1), ticket.address.partition(":")
    greeting = b"\xff" + bytes(8) + b"\x7f\x03\x01"
    for noise in (
        chance.randbytes(100_000),
        b"GET / HTTP/1.1\r\n\r\n",
        greeting + b"NULL".ljust(52, b"\0") + b"\x02" + b"\xff" * 8,
    ):
        with socket.create_connection((address, int(port))) as plain, suppress(ConnectionError):
            plain.sendall(noise)
    for frames in ([chance.randbytes(200)], [b""], [bytes(1_000_000)], [b"a", b"b"], [write_frame(Ack(10**9))]):
        with raw_host(ticket) as rogue:
            rogue.greet().socket.send_multipart(frames)
            assert rogue.trouble() == zmq.EVENT_DISCONNECTED
    with raw_host(ticket) as rogue:
        rogue.greet().socket.send(write_frame(Whole(chance.randbytes(50))))
        assert rogue.ask("hub/fleet", Invite(60)).code == "forbidden"
    assert ("(frame)", "bad_frame") in dead_letters(fleet.hub)


def test_a_host_cannot_speak_as_another_or_command_anyone(fleet, ticket, victim):
    hub = fleet.hub
    stolen = msgspec.convert(hub.summary(victim), Session)
    with raw_host(ticket) as rogue:
        rogue.greet()
        for sender in ("honest/uplink", "hub/gateway"):
            rogue.send("hub/gateway", sender, ReportSessions(b"[]", whole=True), 1, 30)
        for to, message in [
            (f"honest/session/{victim}", Close()),
            ("hub/fleet", Invite(60)),
            ("hub/session/x", ReportSessions(b"[]", True)),
        ]:
            assert rogue.ask(to, message).code == "forbidden"
        assert rogue.ask("hub/gateway", ReportSessions(b'[{"id": 1}]', whole=True)).code == "bad_request"
        claims = [
            replace(stolen, title="taken", revision=99),
            replace(stolen, host="rogue", revision=99),
            replace(stolen, id="planted"),
        ]
        assert rogue.ask("hub/gateway", ReportSessions(msgspec.json.encode(claims), whole=True)) == Reply(None)
    assert [(each["id"], each["host"], each["title"]) for each in hub.get("/sessions")] == [(victim, "honest", "hello")]
    assert ("ReportSessions", "forged") in dead_letters(hub)


def test_a_host_cannot_put_frames_into_another_sessions_stream(fleet, ticket, victim):
    hub = fleet.hub
    own = replace(msgspec.convert(hub.summary(victim), Session), id="own", host="rogue")
    honest = {"type": "ops", "session": "own", "epoch": "e", "seq": 0, "ops": []}
    forged = [honest | {"session": victim}, honest | {"ops": [{"op": "meta", "session": hub.summary(victim)}]}]
    with raw_host(ticket) as rogue, hub.socket() as client:
        rogue.greet().ask("hub/gateway", ReportSessions(msgspec.json.encode([own]), whole=True))
        client.send('{"type":"watch","session":"own"}')
        subscription, ask = rogue.receive(), rogue.receive()
        assert (type(subscription.message), type(ask.message)) == (Subscribe, CatchUp)
        frames = [json.dumps(frame).encode() for frame in (*forged, honest)]
        rogue.send(ask.sender, ask.to, Reply(CaughtUp(frames, Cursor("e", 0))), ask.request)
        assert json.loads(client.recv(PATIENCE)) == honest


def test_another_bus_version_is_refused_with_both_named(fleet, ticket):
    hub = fleet.hub
    both = f"bus version {BUS_VERSION}, and the host runs Outrider 9.9 with bus version 99"
    with pytest.raises(Refusal, match=both):
        enrol(read_code(hub.post("/invitations")["code"]), Enrol(99, "9.9", "new", "key"))
    with raw_host(ticket) as rogue:
        rogue.greet(bus_version=99)
        until(lambda: hub.state_of("rogue") == "incompatible")
        assert both in hub.cli("run", "claude", "x", "--host", "rogue", status=1).stderr
        rogue.send("hub/gateway", "rogue/uplink", ReportSessions(b"[]", whole=True))
        until(lambda: ("ReportSessions", "forbidden") in dead_letters(hub))
