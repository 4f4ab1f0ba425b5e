"""How fast files cross a link, how much they hold up tokens on it, and how long a large folder takes to list."""

import multiprocessing
import os
import time
from collections.abc import Callable, Iterator
from functools import partial

import httpx

from bench.forward import MEGABYTES, delays
from bench.rig import MIB, idle_sessions, memory_mib, scratch
from tests.support.fleet import Fleet
from tests.support.host import Host

ENTRIES = 50_000


def files() -> Iterator[tuple[str, str]]:
    with scratch() as (folder, _), Fleet(folder) as fleet:
        hub, host = fleet.hub, fleet.add("far")
        sessions = idle_sessions(hub, 4, host=host.name, cwd=str(host.project))
        route = f"/sessions/{sessions[0]}/files"
        yield "Beside no transfer: token p50 / p99, Stop p50", delays(hub, sessions)
        before = memory_mib(hub) + memory_mib(host)
        for direction, transfer in (("up", upload), ("down", download)):
            once = partial(transfer, f"{hub.url}/api/v1{route}/content?path=large", hub.headers)
            yield f"A file of {MEGABYTES} MiB, {direction}", f"{MEGABYTES / seconds(once):.0f} MiB/s"
            yield "Beside that, flat out: token p50 / p99, Stop p50", delays_beside(once, hub, sessions)
        yield "Growth of the hub and the host", f"{memory_mib(hub) + memory_mib(host) - before:.0f} MiB"
        for number in range(ENTRIES):
            (host.project / f"entry-{number}").touch()
        listing = seconds(lambda: hub.get(route, limit=500))
        yield f"The first 500 entries of a folder of {ENTRIES:,}", f"{listing * 1000:.0f} ms"


def upload(url: str, headers: dict[str, str]) -> None:
    noise = os.urandom(MIB)  # the link compresses
    content = (noise for _ in range(MEGABYTES))
    httpx.put(f"{url}&overwrite=true", content=content, headers=headers, timeout=60).raise_for_status()


def download(url: str, headers: dict[str, str]) -> None:
    with httpx.stream("GET", url, headers=headers, timeout=60) as response:
        assert sum(map(len, response.iter_raw())) == MEGABYTES * MIB


def seconds(work: Callable[[], object]) -> float:
    began = time.monotonic()
    work()
    return time.monotonic() - began


def delays_beside(transfer: Callable[[], None], hub: Host, sessions: list[str]) -> str:
    """The transfers run in a process of their own, so that they do not hold up the client that measures."""

    def repeat() -> None:
        while True:
            transfer()

    process = multiprocessing.get_context("fork").Process(target=repeat)
    process.start()
    try:
        measured = delays(hub, sessions)
        assert process.is_alive()
        return measured
    finally:
        process.kill()
        process.join()
