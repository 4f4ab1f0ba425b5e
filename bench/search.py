"""Indexing and searching a long history, of ``$BENCH_SEARCH_MB`` megabytes of text."""

import os
import random
import sqlite3
import sysconfig
import time
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from pydoc_data.topics import topics

import msgspec

from actors.journal.schema import ID_BITS
from bench.footprint import median_ms
from bench.relay import measure
from bench.rig import cpu_seconds, idle_sessions, running_host
from tests.support.host import Host
from wrappers.timeline.items import Assistant, Item, Tool, Turn, User

SESSION_BYTES = 500_000
QUERIES = {
    "a very common word": {"text": "the"},
    "one letter": {"text": "e"},
    "one Chinese character": {"text": "的"},
    "two rare Chinese characters": {"text": "龘靐"},
    "rare punctuation": {"text": "<~>"},
    "two marks that seldom meet": {"text": "?~"},
    "an identifier that occurs once": {"text": "needleIn_haystack"},
    "an absent word made of common parts": {"text": "interestation"},
    "four common words": {"text": "file not found error"},
    "a common word in the oldest folder": {"text": "the", "folder": "/projects/0"},
}


def search() -> Iterator[tuple[str, str]]:
    megabytes = int(os.environ.get("BENCH_SEARCH_MB", "100"))
    with running_host() as host:
        sessions = idle_sessions(host, 20)
        _write_history(host, megabytes * 10**6 // SESSION_BYTES)
        yield "20 sessions at 50 records a second: delay p50 / p99, CPU", _relay(host, sessions)
        began, spent = time.monotonic(), cpu_seconds(host)
        host.get("/search", text="")
        figures = _relay(host, sessions)
        yield "The same, while indexing", figures if _is_indexing(host) else "the indexer ended first"
        while _is_indexing(host):
            time.sleep(1)
        seconds, spent = time.monotonic() - began, cpu_seconds(host) - spent
        size = sum(file.stat().st_size for file in (host.home / "search").iterdir())
        yield f"Indexing {megabytes:,} MB of text", f"{seconds:.0f} s, {spent:.0f} s CPU, {size / 1e6:,.0f} MB"
        for name, query in QUERIES.items():
            page = host.get("/search", **query)
            found = f"{len(page['hits'])} hits" + " so far" * bool(page["next"])
            yield f"Search: {name}", f"{median_ms(lambda: host.get('/search', **query))}, {found}"  # noqa: B023


def _is_indexing(host: Host) -> bool:
    return bool(host.get("/search", text="")["indexing"])


def _relay(host: Host, sessions: list[str]) -> str:
    """This ends before the indexer does, so the CPU is the host's own."""
    result = measure(host, sessions, 1, "records 100 50")
    return f"{result.p50_ms:.2f} / {result.p99_ms:.2f} ms, {result.cpu_us:.0f} µs a record"


def _write_history(host: Host, count: int) -> None:
    words = Words()
    with closing(sqlite3.connect(host.home / "journal.db")) as journal:
        summary, record = journal.execute("SELECT summary, record FROM sessions").fetchone()
        for index in range(count):
            start = 1_700_000_000_000 + index * 7_200_000
            fields = {"id": f"old{index}", "cwd": f"/projects/{index // 10}", "created": start, "updated": start}
            row = [fields["id"], msgspec.json.encode(msgspec.json.decode(summary) | fields), record]
            with journal:
                number = journal.execute("INSERT INTO sessions VALUES (NULL, ?, 'claude', 0, 1, ?, ?)", row).lastrowid
                for id, item in enumerate(words.conversation(with_needle=index == 0), 1):
                    stamped = msgspec.json.encode(msgspec.structs.replace(item, id=id, time=start + id * 4_000))
                    journal.execute("INSERT INTO items VALUES (?, ?)", [((number or 0) << ID_BITS) + id, stamped])


class Words:
    """Passages of Python's manual and library, with fresh hashes, and Chinese characters by Zipf's law."""

    def __init__(self) -> None:
        self._random = random.Random(1)
        library = Path(sysconfig.get_path("stdlib"))
        files = sorted(file for file in library.rglob("*.py") if "site-packages" not in file.parts)
        self._code = b"".join(file.read_bytes() for file in files).decode("ascii", "ignore")
        self._english = "".join(topics.values()).encode("ascii", "ignore").decode()
        characters = ["的", "。", *map(chr, self._random.sample(range(0x4E00, 0x9000), 3_000))]
        weights = [1 / rank for rank in range(1, len(characters) + 1)]
        self._chinese = "".join(self._random.choices(characters, weights, k=1_000_000))

    def conversation(self, *, with_needle: bool) -> Iterator[Item]:
        if with_needle:
            yield Assistant("Call needleIn_haystack() if a <~> b. 龘靐", "done")
        size = 0
        while size < SESSION_BYTES:
            prose, scale = (self._chinese, 3) if self._random.random() < 0.1 else (self._english, 1)
            turn: list[User | Tool | Assistant] = [User(self._passage(prose, 200 // scale), "prompt")]
            for _ in range(4):
                title = f"git show {self._random.randbytes(10).hex()}"
                turn.append(Tool("Bash", title, text=self._passage(self._code, 2_500), status="done"))
            turn.append(Assistant(self._passage(prose, 1_000 // scale), "done"))
            size += sum(len(item.text.encode()) for item in turn)
            yield from (*turn, Turn(1, "completed", 1_000))

    def _passage(self, text: str, mean: int) -> str:
        start = self._random.randrange(len(text))
        return text[start : start + min(16_000, 20 + round(self._random.expovariate(1 / mean)))]
