"""How fast a forwarded port is, and how much it holds up tokens and Stop on the same link."""

import multiprocessing
import socket
import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from bench.relay import measure
from bench.rig import idle_sessions, scratch
from tests.support.fleet import Fleet
from tests.support.forwarding import accept, forwarding, listen, receive_all, send_megabytes
from tests.support.host import Host
from tests.support.waiting import until

MEGABYTES = 100
UNTIL_STOPPED = "python say('ready'); sys.stdin.buffer.readline()"


def forward() -> Iterator[tuple[str, str]]:
    with scratch() as (folder, _), Fleet(folder) as fleet, listen() as server:
        hub, host = fleet.hub, fleet.add("far")
        sessions = idle_sessions(hub, 4, host=host.name, cwd=str(host.project))
        yield "Beside no transfer: token p50 / p99, Stop p50", delays(hub, sessions)
        with forwarding(hub, host.name, server.getsockname()[1]) as command:
            for direction, order in (("to the host", 1), ("from the host", -1)):
                with command.connect() as near, accept(server) as far:
                    yield f"Forwarded port, {direction}", f"{throughput(*(near, far)[::order]):.0f} MiB/s"
                with command.connect() as near, accept(server) as far, flood(*(near, far)[::order]):
                    yield "Beside that, flat out: token p50 / p99, Stop p50", delays(hub, sessions)


def throughput(sender: socket.socket, receiver: socket.socket) -> float:
    began = time.monotonic()
    with ThreadPoolExecutor() as pool:
        pool.submit(send_megabytes, sender, MEGABYTES)
        receive_all(receiver)
    return MEGABYTES / (time.monotonic() - began)


@contextmanager
def flood(sender: socket.socket, receiver: socket.socket) -> Iterator[None]:
    """In processes of their own, so that they do not hold up the client that measures."""
    start = multiprocessing.get_context("fork").Process
    ends = [start(target=send_megabytes, args=(sender, 10**6)), start(target=receive_all, args=(receiver,))]
    for end in ends:
        end.start()
    try:
        yield
        assert all(end.is_alive() for end in ends)
    finally:
        for end in ends:
            end.kill()
            end.join()


def delays(hub: Host, sessions: list[str]) -> str:
    tokens = measure(hub, sessions, 1, "records 75 50")
    stop = statistics.median(stop_ms(hub, sessions[0]) for _ in range(15))
    return f"{tokens.p50_ms:.1f} / {tokens.p99_ms:.1f} ms, {stop:.0f} ms"


def stop_ms(hub: Host, session: str) -> float:
    """From the request until the hub knows that the turn has ended."""
    said = len(hub.texts(session))
    hub.send(session, UNTIL_STOPPED)
    until(lambda: len(hub.texts(session)) > said)
    began = time.monotonic()
    hub.post(f"/sessions/{session}/stop")
    hub.wait(session)
    return (time.monotonic() - began) * 1000
