import asyncio
import json
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import httpx
import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect
from websockets.sync.server import serve

from actors import ports
from bus.messages import Refusal
from bus.node import Node
from tests.support.fleet import Fleet
from tests.support.forwarding import accept, forwarding, listen, receive_all, send_megabytes
from tests.support.waiting import PATIENCE, until

pytestmark = pytest.mark.xdist_group("forward")


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    with Fleet(tmp_path_factory.mktemp("forward")) as fleet:
        fleet.far = fleet.add("far")
        yield fleet


@pytest.fixture
def server():
    with listen() as server:
        yield server


@pytest.fixture
def forward(fleet, server):
    with forwarding(fleet.hub, "far", server.getsockname()[1]) as forward:
        yield forward


@contextmanager
def serving(server):
    threading.Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield server.socket.getsockname()[1]
    finally:
        server.shutdown()
        server.socket.close()


def port_socket(hub, path, **options):
    url = f"{hub.url.replace('http', 'ws')}/api/v1/hosts/{path}"
    return connect(url, **{"additional_headers": hub.headers, "proxy": None, **options})


def refusal_of(hub, path, **options):
    with pytest.raises(InvalidStatus) as refused, port_socket(hub, path, **options):
        pass
    return json.loads(refused.value.response.body)["code"]


def expect_reset(connection):
    with pytest.raises(ConnectionResetError):
        receive_all(connection)


@pytest.mark.parametrize("name", ["far", "hub"])
def test_a_web_server_is_reached(fleet, tmp_path, name):
    (tmp_path / "index.html").write_text("hello")
    web = HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    with serving(web) as port, forwarding(fleet.hub, name, port) as forward:
        assert [httpx.get(f"http://{forward.address}", trust_env=False).text for _ in range(3)] == ["hello"] * 3
        listening = [each.laddr for each in psutil.Process(forward.pid).net_connections() if each.status == "LISTEN"]
        assert [address.ip for address in listening] == ["127.0.0.1"]
        assert forward.interrupt() == (0, "")


def test_a_websocket_on_ipv6_is_reached_with_a_token_until_that_is_revoked(fleet):
    def echo(peer):
        with suppress(ConnectionClosed):
            for message in peer:
                peer.send(message)

    hub, token = fleet.hub, fleet.hub.post("/logins", name="forward")
    with (
        serving(serve(echo, sock=listen("::1"))) as port,
        forwarding(hub, "far", port, "--url", hub.url, OUTRIDER_TOKEN=token["secret"]) as forward,
        connect(f"ws://{forward.address}", proxy=None) as client,
    ):
        client.send("hello")
        assert client.recv(PATIENCE) == "hello"
        hub.api.delete(f"/logins/{token['login']['id']}").raise_for_status()
        assert (forward.wait(PATIENCE), forward.complaint()) == (1, "Error: The token was revoked.")
        with pytest.raises(ConnectionClosed):
            client.recv(PATIENCE)


def test_100_mb_go_each_way_and_the_second_after_a_half_close(forward, server):
    with forward.connect() as near, accept(server) as far, ThreadPoolExecutor() as pool:
        for sender, receiver in [(near, far), (far, near)]:
            sent = pool.submit(send_megabytes, sender, 100)
            assert receive_all(receiver) == (100 * 2**20, sent.result())


def test_stalled_readers_hold_little_memory_and_a_client_that_vanishes_is_noticed(fleet, forward, server):
    processes = [psutil.Process(each.pid) for each in (forward, fleet.hub.process, fleet.far.process)]
    with forward.connect() as near, accept(server) as far:
        before = sum(process.memory_info().rss for process in processes)
        for end in (near, far):
            end.settimeout(0.5)
            with pytest.raises(TimeoutError):
                send_megabytes(end, 200)
        assert sum(process.memory_info().rss for process in processes) - before < 30 * 2**20
        forward.kill()
        until(lambda: far.getsockopt(socket.SOL_SOCKET, socket.SO_ERROR), "a reset", patience=ports.LEASE_SECONDS / 2)


def test_a_connection_outlasts_its_link(fleet, forward, server):
    with forward.connect() as near, accept(server) as far, ThreadPoolExecutor() as pool:
        directions = [(pool.submit(send_megabytes, a, 20), b) for a, b in [(near, far), (far, near)]]
        near.recv(1, socket.MSG_PEEK)
        host = psutil.Process(fleet.far.process.pid)
        host.suspend()
        try:
            fleet.hub.until_host("far", "unreachable")
        finally:
            host.resume()
        for sent, receiver in directions:
            assert receive_all(receiver) == (20 * 2**20, sent.result())


def test_a_host_that_restarts_resets_the_connection_and_takes_new_ones(fleet, forward, server):
    with forward.connect() as near, accept(server) as far:
        far.sendall(b"x")
        near.recv(1)
        fleet.far.restart()
        expect_reset(near)
    assert forward.complaint() == "far no longer has this connection."
    with forward.connect() as near, accept(server) as far:
        far.sendall(b"again")
        assert near.recv(5) == b"again"


def test_failures_name_their_cause(fleet, forward, server):
    hub, port = fleet.hub, server.getsockname()[1]
    assert f"127.0.0.1:{port}: Address already in use" in hub.cli("forward", "far", port, status=1).stderr
    assert "would lead to itself" in hub.cli("forward", "hub", port, status=1).stderr
    assert "no host called 'near'" in hub.cli("forward", "near", port, status=1).stderr
    server.close()
    with pytest.raises(ConnectionResetError), forward.connect() as near:
        near.recv(1)
    assert forward.complaint() == f"Nothing listens on port {port} of far, at 127.0.0.1 or ::1."


def test_the_socket_needs_a_login_and_keeps_its_limits(fleet, server):
    hub, path = fleet.hub, f"far/ports/{server.getsockname()[1]}"
    assert refusal_of(hub, path, additional_headers={}) == "unauthorized"
    assert refusal_of(hub, "far/ports/65536") == "bad_request"
    assert refusal_of(hub, path.replace("far", "near")) == "no_host"
    with port_socket(hub, path) as client, accept(server) as far:
        client.send("7")
        with pytest.raises(ConnectionClosed, match="must count frames"):
            client.recv(PATIENCE)
        expect_reset(far)
    with ExitStack() as stack:
        for _ in range(ports.MAX_CONNECTIONS):
            stack.enter_context(port_socket(hub, path))
            stack.enter_context(accept(server))
        assert refusal_of(hub, path) == "too_many"


def test_an_agent_is_refused(fleet, server):
    script = f"""
import os, websockets.sync.client as client
try:
    with client.unix_connect(
        os.path.realpath(os.environ["OUTRIDER_HOME"] + "/host.sock"),
        "ws://local/api/v1/hosts/far/ports/{server.getsockname()[1]}",
    ):
        print("admitted")
except Exception as error:
    print(error)
"""
    command = [sys.executable, "-I", "-c", script]
    session = fleet.hub.run("claude", f"python import subprocess; say(subprocess.check_output({command!r}, text=True))")
    fleet.hub.wait(session)
    assert "HTTP 403" in fleet.hub.texts(session)[0]


def test_an_ask_that_comes_again_runs_once_and_an_abandoned_connection_is_reset(server, monkeypatch):
    async def scenario():
        node = Node("far")
        node.supervisor.start(ports.PORTS, ports.PortsActor.start)

        async def twice(message):
            ask = partial(node.ask, "far/test", "far/ports", message)
            return [await asyncio.wrap_future(ask()) for _ in range(2)]

        try:
            await twice(ports.OpenPort("c", server.getsockname()[1]))
            with accept(server) as far:
                for number, data in enumerate([b"a", b"b"]):
                    await twice(ports.WritePort("c", number, data))
                    far.sendall(far.recv(10).upper())
                    assert await twice(ports.ReadPort("c", number)) == [data.upper()] * 2
                with pytest.raises(Refusal, match="out of order"):
                    await twice(ports.WritePort("c", 0, b"a"))
                monkeypatch.setattr(ports, "LEASE_SECONDS", 0.01)
                node.ask("far/test", "far/ports", ports.RenewPort("c"))
                await asyncio.to_thread(expect_reset, far)
        finally:
            await node.close()

    asyncio.run(scenario())
