"""Runs a command beside a test."""

import os
import select
import subprocess
from contextlib import contextmanager

from tests.support.host import OUTRIDER
from tests.support.waiting import PATIENCE


@contextmanager
def started(host, *arguments, **options):
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "text": True, **options}
    with subprocess.Popen([OUTRIDER, *arguments], env=host.environment, cwd=host.project, **options) as process:
        try:
            yield process
        finally:
            process.kill()


def read_until(descriptor, wanted):
    seen = b""
    while wanted not in seen:
        assert select.select([descriptor], [], [], PATIENCE)[0], seen
        seen += os.read(descriptor, 4096)
    return seen
