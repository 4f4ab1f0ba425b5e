"""How much room a machine has."""

import os
import sys
from typing import Annotated

from msgspec import Meta, Struct

from actors.machine import Machine


class Vitals(Struct, frozen=True):
    """``load`` is the one-minute load average, and ``agents`` counts sessions whose agent lives."""

    system: str
    home: str
    cpus: Annotated[int, Meta(ge=1)]
    load: Annotated[float, Meta(ge=0, le=1e6)]
    memory_mb: int
    memory_free_mb: int
    agents: int
    max_sessions: int


def measure_vitals(machine: Machine) -> Vitals:
    import psutil

    memory = psutil.virtual_memory()
    return Vitals(
        system=sys.platform,
        home=os.path.expanduser("~"),
        cpus=os.cpu_count() or 1,
        load=round(os.getloadavg()[0], 2),
        memory_mb=memory.total >> 20,
        memory_free_mb=memory.available >> 20,
        agents=machine.seats.taken,
        max_sessions=machine.seats.limit,
    )
