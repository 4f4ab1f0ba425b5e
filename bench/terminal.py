"""How soon a key is echoed, and what a flood of output costs."""

import statistics
import time
from collections.abc import Iterator

import psutil

from bench.rig import MIB, memory_mib, scratch
from tests.support.fleet import Fleet
from tests.support.host import Host
from tests.support.screens import Viewer
from tests.support.waiting import PATIENCE

KEYS = 300
FLOOD_SECONDS = 5


def terminal() -> Iterator[tuple[str, str]]:
    with scratch() as (folder, _), Fleet(folder) as fleet:
        for place, host in (("local", fleet.hub), ("remote", fleet.add("far"))):
            session = fleet.run(host, "echo ready$((1+1))", harness="shell")
            with Viewer(fleet.hub, session) as viewer:
                viewer.until_output(b"ready2")
                yield f"Terminal echo, {place}: p50 / p99", echo(viewer)
                yield from ((f"{row}, {place}", figure) for row, figure in flood(host, session, viewer))


def echo(viewer: Viewer) -> str:
    delays = []
    for _ in range(KEYS):
        viewer.output.clear()
        began = time.monotonic()
        viewer.type("x")
        viewer.until_output(b"x")
        delays.append((time.monotonic() - began) * 1000)
    viewer.type("\x15")
    return f"{statistics.median(delays):.1f} / {statistics.quantiles(delays, n=100)[98]:.1f} ms"


def flood(host: Host, session: str, viewer: Viewer) -> Iterator[tuple[str, str]]:
    before, start, deadline = memory_mib(host), viewer.offset, time.monotonic() + FLOOD_SECONDS
    viewer.type("yes 'a line of a flood, about as long as one of a build log is'\r")
    while time.monotonic() < deadline:
        viewer.read(PATIENCE)
        viewer.output.clear()
    rate = (viewer.offset - start) / MIB / FLOOD_SECONDS
    holder = psutil.Process(host.summary(session)["pid"]).children()[0].memory_full_info().uss / MIB
    growth = memory_mib(host) - before
    began = time.monotonic()
    viewer.type("\x03")
    viewer.until_output(b"^C")
    yield "Flood: rate, Ctrl-C until shown", f"{rate:.0f} MiB/s, {(time.monotonic() - began) * 1000:.0f} ms"
    disk = sum(file.stat().st_size for file in (host.home / "terminals" / session).iterdir()) / MIB
    yield "Flood: host's growth, holder, disk", f"{growth:+.1f} / {holder:.1f} / {disk:.1f} MiB"
