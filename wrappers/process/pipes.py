"""Named pipes in a run's folder, which take the place of its files where a process must not outrun its reader."""

import os
from collections.abc import Sequence
from pathlib import Path

PIPES = ("in", "out", "err")
CONNECT = 'exec "$@" <"$0/in" >"$0/out" 2>"$0/err"'


def lay_pipes(folder: Path, command: Sequence[str]) -> list[str]:
    """Return a command line that waits for ``open_pipes``, and then becomes ``command``."""
    for name in PIPES:
        os.mkfifo(folder / name, 0o600)
    return ["/bin/sh", "-c", CONNECT, str(folder), *command]


def open_pipes(folder: Path) -> list[int]:
    """Each is open both ways, so that it neither waits for the process nor ends before that has begun."""
    descriptors: list[int] = []
    try:
        descriptors.extend(os.open(folder / name, os.O_RDWR | os.O_NONBLOCK) for name in PIPES)
    except OSError:
        for descriptor in descriptors:
            os.close(descriptor)
        raise
    return descriptors
