"""How much the machine has left, or the container that the host runs in."""

import os
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from actors.guard.shapes import MachineUsage

CGROUPS, MEMBERSHIP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")
VERSION_2 = ("", "memory.max", "memory.current", ("active_file", "inactive_file"))
VERSION_1 = ("memory", "memory.limit_in_bytes", "memory.usage_in_bytes", ("total_active_file", "total_inactive_file"))


def measure_machine(disk: Path) -> MachineUsage:
    memory, cpus = psutil.virtual_memory(), os.cpu_count() or 1
    sizes = [(memory.total, memory.available), *cgroup_memory(memory.total)]
    total, free = min(sizes, key=lambda size: size[1] / size[0])
    busy = round(psutil.cpu_percent() * cpus, 1)
    return MachineUsage(total >> 20, free >> 20, cpus, busy, shutil.disk_usage(disk).free >> 20)


def cgroup_memory(physical: int, root: Path = CGROUPS, membership: Path = MEMBERSHIP) -> Iterator[tuple[int, int]]:
    """Yield the limit and the free bytes of each cgroup above us that has less than the machine. Cache is free."""
    lines = membership.read_text().splitlines() if membership.exists() else []
    own = {controller: Path(path) for _, controller, path in (line.split(":", 2) for line in lines)}
    for controller, limit_file, usage_file, cache in (VERSION_2, VERSION_1):
        for group in (own[controller], *own[controller].parents) if controller in own else ():
            folder = root / controller / group.relative_to("/")
            with suppress(OSError, ValueError):  # it is not mounted here, or its limit is "max"
                if 0 < (limit := int((folder / limit_file).read_text())) < physical:
                    stat = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
                    used = int((folder / usage_file).read_text()) - sum(int(stat.get(key, 0)) for key in cache)
                    yield limit, max(0, limit - used)
