"""The time and memory of a backup and a restore, and how long a prompt takes meanwhile."""

import os
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

import psutil

from bench.files import seconds
from tests.support.fleet import faulty_host
from tests.support.host import OUTRIDER

ITEM_BYTES, ITEMS = 2_000, 500_000
FIRST_KEY = 1 << 48  # beyond those of any real session


def backup() -> Iterator[tuple[str, str]]:
    with tempfile.TemporaryDirectory(prefix="outrider-bench-") as name, faulty_host(Path(name)) as host:
        with closing(sqlite3.connect(host.home / "journal.db")) as journal, journal:
            rows = ((FIRST_KEY + number, os.urandom(ITEM_BYTES // 2).hex()) for number in range(ITEMS))
            journal.executemany("INSERT INTO items VALUES (?, ?)", rows)
        session, archive, waits = host.run("claude", "hello"), f"{name}/backup.tar.gz", []

        def prompt() -> None:
            waits.append(seconds(partial(host.send, session, "hello")))

        yield "Backup of a 1 GB journal: time, peak memory", _watch(["backup", archive], host.environment, prompt)
        yield "Backup of a 1 GB journal: slowest prompt meanwhile", f"{max(waits) * 1000:.0f} ms"
        elsewhere = {**host.environment, "OUTRIDER_HOME": f"{name}/restored"}
        yield "Restore of a 1 GB journal: time, peak memory", _watch(["restore", archive], elsewhere, lambda: None)


def _watch(arguments: list[str], environment: dict[str, str], meanwhile: Callable[[], None]) -> str:
    began, peak = time.monotonic(), 0
    command = psutil.Popen([OUTRIDER, *arguments], env=environment, stdout=subprocess.DEVNULL)
    while command.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, command.memory_info().rss)
        meanwhile()
        time.sleep(0.25)
    assert command.returncode == 0
    return f"{time.monotonic() - began:.0f} s, {peak >> 20} MiB"
