"""What a host and all that it has started hold at one moment."""

import re
from contextlib import suppress
from pathlib import Path

import psutil

MIB = 2**20
SPOOLS = ("runs/*/*", "jobs/runs/*/*", "guard/helpers/*/run/*")


def read(host):
    own = psutil.Process(host.process.pid)
    others = [process for process in family(host) if process != own]
    return {
        "PSS, MiB": _memory(own, "Pss"),
        "heap, MiB": _memory(own, "Pss_Anon"),
        "threads": own.num_threads(),
        "descriptors": own.num_fds(),
        "children": len(others),
        "children's heap, MiB": _total(lambda process: _memory(process, "Pss_Anon"), others),
        "children's descriptors": _total(psutil.Process.num_fds, others),
        "spools, MiB": _total(_allocated, [file for pattern in SPOOLS for file in host.home.glob(pattern)]),
    }


def family(host):
    """Agents and helpers leave the host's tree, but keep its HOME. A zombie has no environment, but has its parent."""
    everyone = psutil.process_iter(["environ"])
    marked = {each for each in everyone if (each.info["environ"] or {}).get("HOME") == host.environment["HOME"]}
    return marked | set(psutil.Process(host.process.pid).children(recursive=True))


def _memory(process, field):
    rollup = Path(f"/proc/{process.pid}/smaps_rollup").read_text()
    return sum(map(int, re.findall(rf"^(?:{field}|SwapPss): +(\d+)", rollup, re.MULTILINE))) / 1024


def _allocated(file):
    return file.stat().st_blocks * 512 / MIB


def _total(measure, things):
    total = 0
    for thing in things:
        with suppress(psutil.NoSuchProcess, FileNotFoundError, ProcessLookupError):
            total += measure(thing)
    return total
