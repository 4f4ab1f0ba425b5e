"""How long a snapshot of a repository takes."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from os import environ
from pathlib import Path

from actors.changes.store import Store
from actors.changes.stores import Stores
from bench.files import seconds

SIZES = (50, 50_000, 500_000)
PER_FOLDER = 25
ROUNDS = 9
NAP = 0.001


def changes() -> Iterator[tuple[str, str]]:
    for size in SIZES:
        with tempfile.TemporaryDirectory(prefix="outrider-bench-") as name:
            yield from _measure(Path(name).resolve(), size)


def _measure(scratch: Path, size: int) -> Iterator[tuple[str, str]]:
    folder, environment = scratch / "project", {"PATH": environ["PATH"], "HOME": str(scratch / "home")}
    files = [folder / f"part{number // 1000}/unit{number // PER_FOLDER}/file{number}.py" for number in range(size)]
    for number, file in enumerate(files):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"value = {number}\n" * 50)
    (folder / ".gitignore").write_text("*.pyc\n/build/\n")
    tracking = "git init -q && git ls-files -oz | git update-index --add --info-only -z --stdin"
    subprocess.run(["sh", "-c", tracking], cwd=folder, env=environment, check=True)
    store = Stores(scratch / "changes", environment).of(str(folder))

    def after_edits(mark: int) -> float:
        for file in files[:: size // 5]:
            file.write_text(f"edit = {mark}\n")
        return seconds(store.snapshot)

    yield f"Snapshot of {size:,} files: the first", f"{seconds(store.snapshot):.2f} s"
    for row, times in (
        ("5 changed", [after_edits(mark) for mark in range(ROUNDS)]),
        ("none changed", [seconds(store.snapshot) for _ in range(ROUNDS)]),
    ):
        yield f"Snapshot of {size:,} files: {row}, p50", f"{statistics.median(times) * 1000:.0f} ms"
    yield f"Snapshot of {size:,} files: longest pause of another thread", f"{_longest_pause(store) * 1000:.0f} ms"


def _longest_pause(store: Store) -> float:
    with ThreadPoolExecutor(1) as beside:
        snapshot, pauses = beside.submit(store.snapshot), [0.0]
        while not snapshot.done():
            pauses.append(seconds(partial(time.sleep, NAP)) - NAP)
    return max(pauses)
