"""A hub with real host processes on loopback."""

import base64
import os
import statistics
import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import psutil

from bench.footprint import median_ms
from bench.relay import measure
from bench.rig import MIB, cpu_seconds, idle_sessions, scratch
from tests.support.host import Host

HOSTS, SESSIONS_EACH = 50, 40
STAND_IN_MIB = 7


@contextmanager
def hub_with(count: int) -> Iterator[tuple[Host, list[Host]]]:
    with scratch() as (folder, environment), ExitStack() as stack:
        hub = stack.push(Host(folder / "hub", environment, "hub")).open_bus()
        hosts = [stack.push(Host(folder / f"h{n}", environment, f"h{n}")) for n in range(count)]
        for host in hosts:
            hub.enrol(host).start()
            hub.until_host(host.name)
        yield hub, hosts


def link() -> Iterator[tuple[str, str]]:
    with hub_with(1) as (hub, [host]):
        local, remote = idle_sessions(hub, 20), idle_sessions(hub, 20, host=host.name)
        near, far = (measure(hub, sessions, 1, "records 250 50") for sessions in (local, remote))
        yield "20 remote sessions at 50 a second: delay p50 / p99", f"{far.p50_ms:.2f} / {far.p99_ms:.2f} ms"
        yield "The link adds, at the median", f"{far.p50_ms - near.p50_ms:.2f} ms"
        yield "The same: the hub's CPU", f"{far.cpu_us:.0f} µs a record"
        flood = measure(hub, remote[:8], 1, "records 2000 0", also=(host,))
        yield "8 remote sessions flat out: CPU of hub and host", f"{flood.cpu_us:.1f} µs a record"
        yield "A remote prompt, until it is on disk", median_ms(lambda: hub.send(remote[0], "hello"))
        yield from _under_bulk(hub, remote)


def _under_bulk(hub: Host, sessions: list[str]) -> Iterator[tuple[str, str]]:
    """The same session's link carries incompressible data from the host, in a loop."""
    image = {"media_type": "image/png", "data": base64.b64encode(os.urandom(20 * MIB)).decode()}
    hub.send(sessions[0], "look", id="image", images=[image])
    moved, done = [], threading.Event()

    def download() -> None:
        while not done.is_set():
            with hub.api.stream("GET", f"/sessions/{sessions[0]}/prompts/image/images/0") as response:
                moved.append(sum(map(len, response.iter_raw())))

    with ThreadPoolExecutor(1) as pool:
        began, downloading = time.perf_counter(), pool.submit(download)
        tokens = measure(hub, sessions[1:5], 1, "records 100 50")
        stop = median_ms(lambda: hub.post(f"/sessions/{sessions[1]}/stop"), 51)
        done.set()
        downloading.result()
    yield "Messages of 20 MiB on the link", f"{sum(moved) / MIB / (time.perf_counter() - began):.0f} MiB a second"
    yield "Meanwhile: token delay p50 / p99", f"{tokens.p50_ms:.2f} / {tokens.p99_ms:.2f} ms"
    yield "Meanwhile: Stop", stop


def fleet() -> Iterator[tuple[str, str]]:
    each = min(SESSIONS_EACH, (psutil.virtual_memory().available // MIB // HOSTS - 60) // STAND_IN_MIB)
    total = HOSTS * each
    with hub_with(0) as (alone, _):
        alone.get("/hosts")
        bare = _private_kb(alone)
    with hub_with(HOSTS) as (hub, hosts):
        with_hosts = _private_kb(hub)
        yield f"The hub's memory for each of {HOSTS} hosts", f"{(with_hosts - bare) / HOSTS:.0f} KB"
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda host: idle_sessions(hub, each, host=host.name), hosts))
        yield (
            f"The hub's memory for each of {total:,} remote sessions",
            f"{(_private_kb(hub) - with_hosts) / total:.1f} KB",
        )
        yield "GET /hosts", median_ms(lambda: hub.api.get("/hosts"))
        yield "GET /sessions, all", median_ms(lambda: hub.api.get("/sessions"))
        yield "outrider ls, all, as a whole process", median_ms(lambda: hub.cli("ls"))
        yield "Rating every host for --host auto", median_ms(lambda: hub.post("/placements", harness="claude", cwd="/"))
        before = cpu_seconds(hub)
        time.sleep(15)
        yield "The hub's CPU while idle", f"{(cpu_seconds(hub) - before) / 15:.2%} of a core"
        whole = [_restart(hub, total, down) for down in (0, 0, 5)]
        yield (
            "From the hub's start until the view is whole",
            f"{statistics.median(whole):.2f} s, at worst {max(whole):.2f} s",
        )


def _private_kb(host: Host) -> float:
    return psutil.Process(host.process.pid).memory_full_info().uss / 1000


def _restart(hub: Host, total: int, seconds_down: float) -> float:
    hub.kill()
    time.sleep(seconds_down)
    began = time.perf_counter()
    hub.start()
    while hub.api.get("/sessions").content.count(b'"state":"idle"') < total:
        time.sleep(0.05)
    return time.perf_counter() - began
