"""What delegation adds to the time that a child takes by itself."""

import statistics
import time
from collections.abc import Iterator

from bench.rig import scratch
from tests.support.fleet import Fleet
from tests.support.host import Host
from tests.support.runs import UNASKED, reports

ROUNDS = 9
TASK = reports()


def runs() -> Iterator[tuple[str, str]]:
    """Alone, the same stand-in is started through the API on the same task, and waited for."""
    with scratch() as (folder, _), Fleet(folder) as fleet:
        laptop, server = fleet.add("laptop"), fleet.add("server", '[runs]\ntrusted_hosts = ["laptop"]')
        for where, target in ("the same host", laptop), ("another host, through the hub", server):
            pairs = [(_alone(target), _delegated(laptop, target)) for _ in range(ROUNDS + 1)][1:]
            alone, delegated = (statistics.median(times) * 1000 for times in zip(*pairs, strict=True))
            yield f"Delegation to {where}: added, p50", f"{delegated - alone:.1f} ms on top of {alone:.1f} ms"


def _alone(host: Host) -> float:
    start = time.perf_counter()
    host.wait(session := host.run("claude", TASK))
    taken = time.perf_counter() - start
    host.post(f"/sessions/{session}/close")
    return taken


def _delegated(host: Host, target: Host) -> float:
    """As the parent's agent sees it, from its call to the result."""
    spec = {"harness": "claude", "prompt": TASK, "host": target.name}
    timed = f"start = time.time(); result = outrider('delegate', {spec!r}); say(str(time.time() - start))"
    parent = host.run("claude", f"python import http.client; {timed}; say(result)", settings=UNASKED)
    host.wait(parent)
    taken, result = host.texts(parent)
    assert "ended: completed" in result, result
    host.post(f"/sessions/{parent}/close")
    return float(taken)
