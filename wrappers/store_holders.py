"""Evidence of who uses a store, found without touching it."""

from collections.abc import Collection, Iterator
from contextlib import suppress

import psutil


def holders(program: str, files: Collection[str]) -> Iterator[tuple[psutil.Process, str]]:
    """Yield each process named after ``program`` with those of ``files``, which are real paths, that it has open."""
    for pid in psutil.pids() if files else ():
        with suppress(psutil.Error):
            if program in (process := psutil.Process(pid)).name():
                yield from ((process, path) for path in {file.path for file in process.open_files()} if path in files)
