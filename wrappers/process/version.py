"""Asks an agent's program for its version."""

import os
import re
import subprocess
import tempfile
from collections.abc import Mapping

PATIENCE = 15.0
READ_BYTES = 4096

_known: dict[tuple[str, int], str | None] = {}


def version_of(program: str, environment: Mapping[str, str]) -> str | None:
    """Runs the program once for as long as its file is unchanged. Returns None if it does not say."""
    try:
        identity = (os.path.realpath(program), os.stat(program).st_ctime_ns)
        if identity not in _known:
            with tempfile.TemporaryFile() as output:
                command, none = [program, "--version"], subprocess.DEVNULL
                subprocess.call(
                    command, stdin=none, stdout=output, stderr=none, env=environment, cwd="/", timeout=PATIENCE
                )
                found = re.search(rb"\d+\.\d+[\w.+-]*", os.pread(output.fileno(), READ_BYTES, 0))
            _known[identity] = found[0].decode() if found else None
    except (OSError, subprocess.TimeoutExpired):
        return None
    return _known[identity]
