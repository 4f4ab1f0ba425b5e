import base64
import json
import os
import socket
import threading
import zlib
from contextlib import suppress

import pytest

from tests.support.timeline_copy import TimelineCopy
from tests.support.waiting import PATIENCE, until


class Meter:
    """Relays a host's link, and counts its bytes."""

    def __init__(self, hub_address):
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.address = f"127.0.0.1:{self.listener.getsockname()[1]}"
        self.counts = {"up": 0, "down": 0}
        self.hub = ("127.0.0.1", int(hub_address.rpartition(":")[2]))
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while host := self.listener.accept()[0]:
                hub = socket.create_connection(self.hub)
                for way in ((host, hub, "up"), (hub, host, "down")):
                    threading.Thread(target=self.relay, args=way, daemon=True).start()

    def relay(self, source, target, way):
        with suppress(OSError), source:
            while data := source.recv(65536):
                self.counts[way] += len(data)
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)


@pytest.fixture
def metered(fleet):
    meter = Meter(fleet.hub.bus)
    with meter.listener:
        yield fleet.add("far", address=meter.address), meter.counts


def test_only_a_watched_session_streams_to_the_hub(fleet, metered):
    hub, (host, counts) = fleet.hub, metered
    noise = "python [say(os.urandom(500).hex()) for _ in range(2000)]"
    session = fleet.run(host, noise)
    hub.wait(session)
    assert counts["up"] < 50_000
    with hub.socket() as client:
        copy = TimelineCopy(session).watch(client).follow(client, lambda: True)
        hub.send(session, noise)
        copy.follow_turns(client, 2)
    assert counts["up"] > 1_000_000
    before = counts["up"]
    hub.send(session, noise)
    hub.wait(session)
    assert counts["up"] - before < 50_000


def test_large_things_cross_the_link_whole_and_compressed(fleet, metered):
    hub, (host, counts) = fleet.hub, metered
    text = "a line of a log\n" * 3_000_000
    session = fleet.run(host, text)
    assert hub.wait(session) == "idle"
    assert hub.texts(session) == [f"{len(text)} {zlib.crc32(text.encode())}"]
    assert hub.texts(session, "user") == [text]
    assert sum(counts.values()) < 3_000_000
    image = os.urandom(5_000_000)
    hub.send(session, "look", id="p", images=[{"media_type": "image/png", "data": base64.b64encode(image).decode()}])
    assert hub.api.get(f"/sessions/{session}/prompts/p/images/0").content == image


def test_a_session_that_a_killed_hub_had_not_saved_is_unreachable_and_its_watch_resumes(fleet):
    hub, host = fleet.hub, fleet.add("far")
    hub.kill()
    session = host.run("claude", "hello")
    host.kill()
    hub.start()
    assert hub.api.get(f"/sessions/{session}").json()["code"] == "unreachable"
    with hub.socket() as socket:
        copy = TimelineCopy(session).watch(socket)
        assert json.loads(socket.recv(PATIENCE))["code"] == "unreachable"
        host.start()
        copy.follow_turns(socket, 1)
    assert hub.api.get("/sessions/other").json()["code"] == "not_found"


def test_a_hub_that_cannot_save_when_a_host_was_last_seen_goes_on(fleet):
    hub = fleet.hub
    fleet.add("far")
    hub.kill()
    (hub.home / "fleet.json.new").unlink(missing_ok=True)
    (hub.home / "fleet.json.new").mkdir()
    hub.start()
    until(lambda: "could not be saved" in hub.log.read_text())
    assert hub.get("/actors/detail", address="hub/fleet")["actor"]["restarts"] == 0


def test_a_restarted_hub_lists_an_absent_hosts_sessions_as_stale(fleet):
    hub, host = fleet.hub, fleet.add("far")
    session = fleet.run(host, "hello")
    hub.wait(session)
    host.kill()
    hub.until_host("far", "unreachable")
    hub.stop()
    hub.start()
    assert "stale (last seen 20" in hub.cli("ls").stdout
    assert "far is unreachable" in hub.cli("wait", session, "--timeout", 0.1, status=1).stderr
    host.start()
    assert hub.cli("wait", session).stdout == "idle\n"
