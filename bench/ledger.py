"""Summing a ledger of ``$BENCH_LEDGER_ROWS`` rows, of which each million falls in one month."""

import os
import random
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from actors.journal.charges import as_batch, record_charges, sightings
from actors.journal.messages import Payer
from actors.journal.schema import connect
from bench.footprint import median_ms
from bench.rig import running_host
from wrappers.timeline.charges import Charge

MILLION, MONTH = 1_000_000, 30 * 86_400_000
BEGINNING = 1_767_225_600_000 - 20_700_000
"""The start of 2026 in Kathmandu, whose days fit the rollups worst."""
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
