"""Deletes the scrollback of terminals that ended long ago."""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from wrappers.terminal.scrollback import segments

KEPT_DAYS = 30


def expire_scrollbacks(terminals: Path, runs: Path) -> None:
    """The age is that of the last output, so looking at a terminal does not renew it."""
    living = {run.stem for run in runs.iterdir()}
    for folder in terminals.glob("*/"):
        with suppress(OSError):  # it is tried again with the next sweep
            kept = segments(str(folder))
            written = (folder / str(kept[-1]) if kept else folder).stat().st_mtime
            if folder.name not in living and time.time() - written > KEPT_DAYS * 86_400:
                shutil.rmtree(folder)
