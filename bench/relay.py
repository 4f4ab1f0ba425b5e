"""The cost and the delay of getting an agent's records to clients."""

import asyncio
import statistics
from collections.abc import Iterator
from dataclasses import dataclass

import uvloop

from bench.rig import Watcher, cpu_seconds, idle_sessions, running_host
from tests.support.host import Host

TEXT_BYTES = 200
ROUNDS = 3


@dataclass
class Round:
    cpu_us: float
    p50_ms: float
    p99_ms: float


async def play(host: Host, sessions: list[str], watchers: list[Watcher], prompt: str, measured: list[Host]) -> Round:
    """A round ends when every client has every record, and the turns' ends are saved."""
    total = len(sessions) * int(prompt.split()[1])
    for watcher in watchers:
        watcher.expect(total)
    before = sum(map(cpu_seconds, measured))
    await asyncio.gather(*(asyncio.to_thread(host.send, session, prompt) for session in sessions))
    await asyncio.wait_for(asyncio.gather(*(watcher.done.wait() for watcher in watchers)), 120)
    for session in sessions:
        host.wait(session)
    spent = sum(map(cpu_seconds, measured)) - before
    percentiles = statistics.quantiles([delay for watcher in watchers for delay in watcher.delays_ms.values()], n=100)
    return Round(spent / total * 1e6, percentiles[49], percentiles[98])


def measure(host: Host, sessions: list[str], clients: int, prompt: str, also: tuple[Host, ...] = ()) -> Round:
    """The median of some rounds, after one to warm up."""

    async def rounds() -> list[Round]:
        watchers = [await Watcher().start(host, sessions) for _ in range(clients)]
        prompts = [f"records 50 50 {TEXT_BYTES}", *[f"{prompt} {TEXT_BYTES}"] * ROUNDS]
        results = [await play(host, sessions, watchers, each, [host, *also]) for each in prompts]
        for watcher in watchers:
            await watcher.close()
        return results[1:]

    return Round(*map(statistics.median, zip(*(vars(result).values() for result in uvloop.run(rounds())), strict=True)))


def relay() -> Iterator[tuple[str, str]]:
    for clients, count in ((1, 2_000), (10, 2_000), (1, 20_000)):
        with running_host() as host:
            result = measure(host, idle_sessions(host, 8), clients, f"records {count} 0")
        yield (
            f"Relay, 8 sessions of {count:,} records flat out, {clients} watching",
            f"{result.cpu_us:.1f} µs CPU a record",
        )


def deltas() -> Iterator[tuple[str, str]]:
    for count in (2_000, 20_000):
        with running_host() as host:
            result = measure(host, idle_sessions(host, 8), 1, f"deltas {count} 0")
        yield f"Token deltas, {count * TEXT_BYTES // 1000:,} KB messages", f"{result.cpu_us:.1f} µs CPU each"


def delay() -> Iterator[tuple[str, str]]:
    with running_host() as host:
        result = measure(host, idle_sessions(host, 20), 1, "records 750 50")
    yield "20 sessions at 50 records a second: delay p50 / p99", f"{result.p50_ms:.2f} / {result.p99_ms:.2f} ms"
    yield "The same: CPU", f"{result.cpu_us:.0f} µs a record"
