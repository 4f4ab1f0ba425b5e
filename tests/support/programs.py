"""Programs that the tests need from the system, or leave behind."""

import os
import shutil
from contextlib import suppress

import psutil


def system_program(name, package):
    path = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin:/sbin")
    assert path, f"This test needs {name}. Install Debian's {package}, as `make system-packages` does."
    return path


def end_detached(home):
    """Kill the host that a test's command left running on a scratch home, if it did."""
    with suppress(FileNotFoundError, psutil.NoSuchProcess):
        host = psutil.Process(int((home / "host.lock").read_text()))
        if host.environ().get("OUTRIDER_HOME") == str(home):
            host.kill()
