"""The readers of Codex's and OpenCode's stores, on copies of one real turn of each."""

import shutil
import sqlite3
import subprocess
import tempfile
import tracemalloc
import uuid
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path

import zstandard

from bench.files import seconds
from tests.model.server import ScriptedModel
from tests.support.agents import agent_environment
from wrappers.codex import CODEX
from wrappers.opencode import OPENCODE
from wrappers.store import StoreReader, take

SCRIPT = b"[[think hm]][[run seq 1000]][[stream 100 0]]"
SIZES, COUNTS, PAGE = (100, 1000), (5_000, 50_000), 100
Rows = Iterator[tuple[str, str]]


def readers() -> Rows:
    with tempfile.TemporaryDirectory(prefix="outrider-bench-") as name, ScriptedModel() as model:
        environment = agent_environment(Path(name), model.port)
        for command in (["codex", "exec", "--skip-git-repo-check", "-"], ["opencode", "run"]):
            subprocess.run(command, input=SCRIPT, env=environment, cwd=name, check=True, capture_output=True)
        yield from _codex(Path(name), lambda: CODEX.store_reader(environment))
        yield from _opencode(Path(name), lambda: OPENCODE.store_reader(environment))


def _codex(home: Path, reader: Callable[[], StoreReader]) -> Rows:
    [source] = home.glob(".codex/sessions/*/*/*/*.jsonl")
    rollout = source.read_bytes()
    turn, packed = rollout.partition(b"\n")[2], Path(f"{source}.zst")
    for size in SIZES:
        with source.open("wb") as file:
            file.writelines([rollout, *[turn] * (size * 10**6 // len(turn))])
        yield f"Codex: last page of {size} MB", _last_page(reader(), str(source))
        with source.open("rb") as plain, zstandard.open(packed, "wb") as file:
            shutil.copyfileobj(plain, file)
        source.unlink()
        yield f"Codex: last page of {size} MB, compressed", _last_page(reader(), str(source))
    packed.unlink()
    source.write_bytes(rollout)
    for made, count in zip((1, *COUNTS), COUNTS, strict=False):
        for _ in range(count - made):
            source.with_name(f"{source.name[:28]}{uuid.uuid4()}.jsonl").hardlink_to(source)
        yield f"Codex: {count:,} threads", _listing(reader())


def _opencode(home: Path, reader: Callable[[], StoreReader]) -> Rows:
    [entry] = reader().scan()
    with closing(sqlite3.connect(home / ".local/share/opencode/opencode.db")) as database:
        for table in ("session", "message", "part"):
            database.execute(f"CREATE TEMP TABLE one_{table} AS SELECT * FROM {table}")
        [(length,)] = database.execute("SELECT sum(length(data)) FROM part")
        turns = 1
        for size in SIZES:
            _repeat(database, range(turns, turns := size * 10**6 // length), new_sessions=False)
            yield f"OpenCode: last page of {size} MB", _last_page(reader(), entry.key)
        for made, count in zip((1, *COUNTS), COUNTS, strict=False):
            _repeat(database, range(turns + made, turns + count), new_sessions=True)
            yield f"OpenCode: {count:,} sessions", _listing(reader())


def _repeat(database: sqlite3.Connection, copies: range, new_sessions: bool) -> None:
    changes = {"id": "id || ?1", "message_id": "message_id || ?1", "time_created": "time_created + ?1 * 100000"}
    changes |= {"session_id": "session_id || ?1"} if new_sessions else {}
    with database:
        for table in ("session", "message", "part")[0 if new_sessions else 1 :]:
            columns = (changes.get(row[1], row[1]) for row in database.execute(f"PRAGMA table_info({table})"))
            database.executemany(f"INSERT INTO {table} SELECT {', '.join(columns)} FROM one_{table}", zip(copies))
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def _last_page(reader: StoreReader, key: str) -> str:
    def read() -> None:
        assert len(take(reader.backwards(key), PAGE)[0]) == PAGE

    first, again = seconds(read), seconds(read)
    tracemalloc.start()
    read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return f"{first * 1000:.0f} ms; again {again * 1000:.0f} ms, in {peak / 2**20:.1f} MiB"


def _listing(reader: StoreReader) -> str:
    entries = []
    scan = seconds(lambda: entries.extend(reader.scan()))
    each = seconds(lambda: [reader.describe(entry) for entry in entries[:1000]])
    return f"scan {scan * 1000:.0f} ms; describing one {each:.2f} ms"
