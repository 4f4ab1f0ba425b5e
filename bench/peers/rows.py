"""Each group of rows measures one contender. Less is better in every row."""

import asyncio
import gzip
import statistics
import time
import uuid
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager
from itertools import count
from pathlib import Path
from typing import Any

from playwright.async_api import async_playwright

from bench.peers.agent import Transcript, text_message, tool_messages
from bench.peers.contender import Contender, Unsupported
from bench.peers.listener import Listener, until
from bench.rig import MARK
from tests.frontend.web.driver import CHROMIUM

Fresh = Callable[[], AbstractAsyncContextManager[Contender]]
Rows = AsyncIterator[tuple[str, float]]

SILENCE = 10
"""Seconds after which the rest of a round counts as lost."""
AFTERMATH = 1
"""Seconds after a round's last record that still count, since a contender may save it later."""
PAST_START_UP = 70
"""Seconds, by which each has done what it put off at its start."""
SHORT_ROUNDS = 3
"""A flood is over in a second and varies much, so its row is the median of several."""
LAST_WORDS = "These are the last words."


async def start(fresh: Fresh) -> Rows:
    times = []
    for _ in range(9):
        async with fresh() as contender:
            times.append(await contender.start())
    yield "Start to first HTTP 200, ms", statistics.median(times)


async def memory(fresh: Fresh) -> Rows:
    async with fresh() as contender:
        client, _ = await _serving(contender, 0)
        await asyncio.sleep(PAST_START_UP)
        yield "Idle memory, PSS MiB", contender.memory_mib()
        sizes = []
        for more in (1, 19):
            await _add_sessions(contender, client, more)
            await asyncio.sleep(15)
            sizes.append(contender.memory_mib())
        yield "Each idle session, PSS MiB", (sizes[1] - sizes[0]) / 19


async def relay(fresh: Fresh) -> Rows:
    for clients, name in (1, "Relay, 8 sessions flat out, 1 client"), (10, "The same, 10 clients"):
        cpu_us, _ = await _load(fresh, 8, clients, "records", 2_000, rate=0)
        yield f"{name}: CPU µs a record", cpu_us


async def aftermath(fresh: Fresh) -> Rows:
    cpu_us, _ = await _load(fresh, 8, 1, "records", 2_000, rate=0, afterwards=PAST_START_UP)
    yield f"Relay to 1 client, with all work of the next {PAST_START_UP} s: CPU µs a record", cpu_us


async def deltas(fresh: Fresh) -> Rows:
    cpu_us, _ = await _load(fresh, 8, 1, "deltas", 2_000, rate=0)
    yield "Token deltas, 400 KB messages: CPU µs each", cpu_us


async def delay(fresh: Fresh) -> Rows:
    cpu_us, delays = await _load(fresh, 20, 1, "records", 750, rate=50)
    percentiles = statistics.quantiles(delays, n=100)
    yield "20 sessions at 50 records a second: delay p50, ms", percentiles[49]
    yield "The same: delay p99, ms", percentiles[98]
    yield "The same: CPU µs a record", cpu_us


async def listing(fresh: Fresh) -> Rows:
    async with fresh() as contender:
        for number in range(5_000):
            _store(contender, contender.home / f"project-{number % 50}", size=15_000)
        await contender.start()
        await contender.log_in()
        times = []
        for _ in range(4):
            took, listed = await _timed(contender.list_stored())
            assert listed >= 50
            times.append(took)
            await asyncio.sleep(6)  # longer than any of them caches an answer
        yield "5,000 stored conversations, the first answer: cold, ms", times[0]
        yield "The same: warm, ms", statistics.median(times[1:])


async def reading(fresh: Fresh) -> Rows:
    async with fresh() as contender:
        conversation = _store(contender, contender.project, size=100_000_000)
        client, _ = await _serving(contender, 0)
        await asyncio.sleep(5)
        took, page = await _timed(contender.last_page(client, conversation))
        assert LAST_WORDS in page
        yield "Last page of a 100 MB transcript, cold, ms", took


async def scripts(fresh: Fresh) -> Rows:
    async with fresh() as contender, async_playwright() as playwright:
        _, [session] = await _serving(contender, 1)
        tab = await (await playwright.chromium.launch(executable_path=CHROMIUM)).new_page()
        await contender.show_chat(tab, session)
        loaded = await tab.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
        bodies = [await (await tab.request.get(url)).body() for url in loaded if url.partition("?")[0].endswith(".js")]
        yield "JavaScript to show a chat, gzip KB", sum(len(gzip.compress(body)) for body in bodies) / 1000


async def crash(fresh: Fresh) -> Rows:
    records, rate = 1_000, 50
    async with fresh() as contender:
        before, [session] = await _serving(contender, 1)
        first = before.delays_ms.popitem()[0]
        await contender.prompt(before, session, f"steps {records} {rate}")
        await until(lambda: len(before.delays_ms) > records / 5)
        contender.kill_server()
        await asyncio.sleep(3)
        await contender.start()
        after = await contender.listen([session])
        await until(lambda: time.monotonic() - after.heard > SILENCE)
        kept = set(MARK.findall((await contender.history(after, session)).encode())) - {first}
        yield "Server killed mid-turn: of 1,000 records, missing from the history", records - len(kept)


GROUPS = (start, memory, relay, aftermath, deltas, delay, listing, reading, scripts, crash)


async def _serving(contender: Contender, sessions: int) -> tuple[Listener, list[str]]:
    await contender.start()
    await contender.log_in()
    client = await contender.listen([])
    return client, await _add_sessions(contender, client, sessions)


async def _add_sessions(contender: Contender, client: Listener, number: int) -> list[str]:
    """Each has answered one prompt, so that its agent is up."""
    sessions, wanted = [], len(client.delays_ms) + number
    for _ in range(number):
        sessions.append(await contender.create(client))
        await contender.prompt(client, sessions[-1], "records 1 0")
    await until(lambda: len(client.delays_ms) == wanted)
    return sessions


async def _load(
    fresh: Fresh, agents: int, clients: int, verb: str, each: int, rate: int, afterwards: float = AFTERMATH
) -> tuple[float, list[float]]:
    """Return the CPU for each record that arrived, and the delays, after a round to warm up."""
    async with fresh() as contender:
        if verb == "deltas" and not contender.relays_deltas:
            raise Unsupported
        first, sessions = await _serving(contender, agents)
        listeners = [first, *[await contender.listen(sessions) for _ in range(clients - 1)]]
        await asyncio.sleep(4)

        async def play(records: int, rate: int, rest: float) -> tuple[float, list[float]]:
            for listener in listeners:
                listener.delays_ms, listener.heard = {}, time.monotonic()
            before, prompt = contender.cpu_seconds(), f"{verb} {records} {rate}"
            await asyncio.gather(*(contender.prompt(first, session, prompt) for session in sessions))
            for listener in listeners:
                while len(listener.delays_ms) < agents * records and time.monotonic() - listener.heard < SILENCE:
                    await asyncio.sleep(0.1)
            await asyncio.sleep(rest)
            delays = [delay for listener in listeners for delay in listener.delays_ms.values()]
            return (contender.cpu_seconds() - before) / (len(delays) / clients) * 1e6, delays

        await play(50, 50, AFTERMATH)
        rounds = SHORT_ROUNDS if not rate and afterwards == AFTERMATH else 1
        return statistics.median_low([await play(each, rate, afterwards) for _ in range(rounds)])


def _store(contender: Contender, cwd: Path, size: int) -> str:
    """Write a conversation whose turns have a tool result of 2 KB, and return its id."""
    transcript = Transcript(contender.home, str(cwd), str(uuid.uuid4()))
    with transcript.file as file:
        for turn in count():
            prompt = {"role": "user", "content": f"Build part {turn}."}
            for said in (prompt, *tool_messages("compiling a file\n" * 120), text_message("It builds. " * 20)):
                transcript.add(said)
            if file.tell() > size:
                break
        transcript.add(text_message(LAST_WORDS))
    return transcript.path.stem


async def _timed(work: Awaitable[Any]) -> tuple[float, Any]:
    began = time.perf_counter()
    result = await work
    return (time.perf_counter() - began) * 1000, result
