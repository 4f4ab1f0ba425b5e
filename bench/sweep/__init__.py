"""Times every route and command: on a small and a large home, each asked directly and through a hub.

``SWEEP_ROWS=all`` prints every row, and not only the worst.
"""

import os
import statistics
import time
from collections.abc import Iterator

from bench.rig import cpu_seconds, scratch
from bench.sweep import homes, hosts, sessions, work
from bench.sweep.stopwatch import Call, Cost, Stopwatch
from bench.sweep.surface import BULK, LEFT_OUT, every_name
from tests.support.host import Host
from tests.support.waiting import until

SIZES = {"Small": (20, 2), "Large": (10_000, 1_000)}
"""The number of sessions, and of those that have a live agent."""
RECIPES = (*hosts.RECIPES, *sessions.RECIPES, *work.RECIPES)
ROUNDS = 3
ROUTE_MS, COMMAND_MS = 50, 150
WORST = 10
IDLE_SECONDS = 10

Rows = Iterator[tuple[str, str]]


def sweep() -> Rows:
    for size, (count, live) in SIZES.items():
        with scratch() as (folder, environment), Host(folder / "far", environment, "far").open_bus() as host:
            homes.fill(host, count, live)
            yield from _as_a_whole(f"{size} home", host, live)
            yield from _summarise(f"{size}, local", _time_all(host, host))
            with Host(folder / "hub", environment, "hub").open_bus() as hub:
                homes.move_to(hub, host)
                homes.until_attached(host, live)
                yield f"{size} home: a restarted hub lists it all after", _refill(hub, count)
                yield from _summarise(f"{size}, remote", _time_all(hub, host))


def _as_a_whole(title: str, host: Host, live: int) -> Rows:
    host.kill()
    began = time.perf_counter()
    host.start().get("/sessions", limit=1)
    yield f"{title}: after kill -9, sessions are listed after", f"{time.perf_counter() - began:.2f} s"
    homes.until_attached(host, live)
    yield f"{title}: its {live:,} agents are attached after", f"{time.perf_counter() - began:.2f} s"
    homes.until_indexed(host)
    before = cpu_seconds(host)
    time.sleep(IDLE_SECONDS)
    yield f"{title}: CPU while idle", f"{(cpu_seconds(host) - before) / IDLE_SECONDS:.2%} of a core"


def _refill(hub: Host, count: int) -> str:
    hub.kill()
    began = time.perf_counter()
    hub.start()
    until(lambda: hub.get("/hosts")[1]["sessions"] >= count and hub.get("/sessions", limit=1)[0]["state"] != "stale")
    return f"{time.perf_counter() - began:.2f} s"


def _time_all(hub: Host, host: Host) -> dict[Call, Cost]:
    """Return each call's median. A first call also imports what it needs, which the median leaves out."""
    watch, at_first = Stopwatch(hub, host), _live(host)
    hosts.archiving(watch)  # once, since it is all bulk work
    for _ in range(ROUNDS):
        for recipe in RECIPES:
            recipe(watch)
        for session in _live(host) - at_first:
            host.post(f"/sessions/{session}/close")
        _check_complete({call.name for call in watch.costs})
    return {call: Cost(*map(statistics.median, zip(*costs, strict=True))) for call, costs in watch.costs.items()}


def _live(host: Host) -> set[str]:
    return {session["id"] for session in host.get("/sessions") if session["pid"]}


def _check_complete(timed: set[str]) -> None:
    if missed := every_name() - timed - LEFT_OUT:
        raise SystemExit(f"These have neither a recipe nor a reason to be left out: {', '.join(sorted(missed))}.")
    if gone := LEFT_OUT - every_name():
        raise SystemExit(f"These are left out, but do not exist: {', '.join(sorted(gone))}.")


def _summarise(title: str, costs: dict[Call, Cost]) -> Rows:
    slowest_first = sorted(costs, key=lambda call: -costs[call].wall)
    bulk = [call for call in slowest_first if str(call) in BULK]
    for kind, target in (("routes", ROUTE_MS), ("commands", COMMAND_MS)):
        calls = [call for call in slowest_first if call.is_command == (kind == "commands") and call not in bulk]
        over = sum(costs[call].wall > target for call in calls)
        median = statistics.median(costs[call].wall for call in calls)
        yield f"{title}: {len(calls)} {kind}", f"median {median:.1f} ms, {over} over {target} ms"
        shown = calls if os.environ.get("SWEEP_ROWS") == "all" else calls[: max(WORST, over)]
        yield from (_row(call, costs[call]) for call in shown)
    yield f"{title}: bulk work", f"{len(bulk)} calls"
    yield from (_row(call, costs[call]) for call in bulk)


def _row(call: Call, cost: Cost) -> tuple[str, str]:
    own = f", the command {cost.command_cpu:.0f}" if call.is_command else ""
    return f"  {call}", f"{cost.wall:6.1f} ms (CPU: hosts {cost.host_cpu:.1f}{own})"
