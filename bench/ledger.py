"""Summing a ledger of ``$BENCH_LEDGER_ROWS`` rows, a million to the month, and filling one from a store."""

import os
import random
import statistics
import time
import uuid
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from actors.journal.charges import as_batch, record_charges, sightings
from actors.journal.messages import Payer
from actors.journal.schema import connect
from bench.footprint import median_ms
from bench.forward import stop_ms
from bench.relay import measure
from bench.rig import idle_sessions, running_host, scratch
from bench.stores import real_transcript, write_long
from tests.support.host import Host
from tests.support.waiting import until
from wrappers.timeline.charges import Charge

MILLION, MONTH = 1_000_000, 30 * 86_400_000
BEGINNING = 1_767_225_600_000 - 20_700_000
"""The start of 2026 in Kathmandu, whose days fit the rollups worst."""
TRANSCRIPTS, TRANSCRIPT_MB = 200, 5
MODELS = {
    "claude": ("claude-opus-4-5", "claude-haiku-4-5"),
    "codex": ("gpt-5.5", "gpt-5.4-mini"),
    "opencode": ("own/large", "own/small"),
    "gemini": ("gemini-2.5-pro", "gemini-2.5-flash"),
}


def ledger() -> Iterator[tuple[str, str]]:
    rows = int(os.environ.get("BENCH_LEDGER_ROWS", MILLION))
    with running_host() as host:
        began = time.process_time()
        sessions = _write_charges(journal := host.home / "journal.db", rows)
        cost = f"{(time.process_time() - began) / rows * 1e6:.0f} µs, {journal.stat().st_size / rows:.0f} bytes a row"
        yield f"Recording {rows:,} charges of {sessions:,} sessions", cost
        month = {"since": BEGINNING, "until": BEGINNING + MONTH, "zone": "Asia/Kathmandu"}
        queries = {
            "A month by harness and model": month | {"by": "harness,model"},
            "A month by project": month | {"by": "project"},
            "A month by day": month | {"by": "day"},
            "A month by day and model": month | {"by": "day,model"},
            "A month by session": month | {"by": "session"},
            "All time by month": {"by": "month", "zone": "Asia/Kathmandu"},
            "One session": {"session": f"{0:016x}"},
        }
        for name, query in queries.items():
            report = host.get("/usage", wait=True, **query)
            found = f"{report['total']['charges']:,} rows in {len(report['groups']):,} groups"
            yield name, f"{median_ms(lambda: host.get('/usage', **query))}, {found}"  # noqa: B023
        yield "A page of 5,000 rows", median_ms(lambda: host.get("/usage/rows", limit=5_000))
        yield from _budgets(host)


def _budgets(host: Host) -> Iterator[tuple[str, str]]:
    [session] = idle_sessions(host, 1)

    def turn() -> None:
        host.send(session, "deltas 1 0 1")
        host.wait(session)

    yield "A turn with no budget", median_ms(turn)
    for scope, *rest in (("day",), ("session",), ("project", host.project)):
        host.cli("budget", "set", scope, *rest, "--tokens", "1b")
        yield f"A turn with a {scope} budget too", median_ms(turn)


def intake() -> Iterator[tuple[str, str]]:
    opening, turn = real_transcript()
    with scratch() as (folder, environment):
        (project := folder / "claude/projects/one").mkdir(parents=True)
        for _ in range(TRANSCRIPTS):
            write_long(project / f"{uuid.uuid4()}.jsonl", opening, turn, TRANSCRIPT_MB * 10**6)
        with Host(folder, environment | {"CLAUDE_CONFIG_DIR": str(folder / "claude")}) as host:
            sessions = idle_sessions(host, 4)
            yield "Token p50 / p99, Stop p50", _delays(host, sessions)
            began = time.monotonic()
            host.get("/usage")
            figures = _delays(host, sessions)
            overlapped = host.get("/usage")["ingesting"]
            yield "The same, while the ledger reads a store", figures if overlapped else "the reading ended first"
            until(lambda: not host.get("/usage")["ingesting"], patience=600)
            found = f"{host.get('/usage')['total']['charges']:,} charges in {time.monotonic() - began:.1f} s"
            yield f"Reading {TRANSCRIPTS * TRANSCRIPT_MB:,} MB of transcripts", found


def _delays(host: Host, sessions: list[str]) -> str:
    """Short enough to end before the reading does."""
    tokens = measure(host, sessions, 1, "records 50 50")
    stop = statistics.median(stop_ms(host, sessions[0]) for _ in range(5))
    return f"{tokens.p50_ms:.1f} / {tokens.p99_ms:.1f} ms, {stop:.0f} ms"


def _write_charges(journal: Path, rows: int) -> int:
    """Sessions use two models, make a request every 20 s, and rest for hours now and then. Return their number."""
    chance, written, sessions = random.Random(1), 0, 0
    with closing(connect(journal)) as database:
        database.execute("PRAGMA synchronous = OFF")
        while written < rows:
            harness, id = chance.choice(list(MODELS)), f"{sessions:016x}"
            payer = Payer(harness, id, f"/home/person/code/project-{chance.randrange(40)}", chance.choice("ab"))
            moment, charges = BEGINNING + written * MONTH // MILLION, []
            for _ in range(min(1 + round(chance.expovariate(1 / 300)), rows - written)):
                moment += round(chance.expovariate(1 / (10_800_000 if chance.random() < 0.005 else 20_000)))
                counts = [chance.randrange(most) for most in (2_000, 150_000, 5_000, 2_000, 1_000)]
                model = MODELS[harness][chance.random() < 0.1]
                charges.append(Charge(chance.randbytes(14).hex(), moment, id * 2, model, "high", *counts))
            with database:
                record_charges(database, as_batch(sightings(payer, charges)))
            written, sessions = written + len(charges), sessions + 1
    return sessions
