"""What the runaway guard costs."""

import time
from collections.abc import Iterator

from bench.rig import cpu_seconds, idle_sessions, running_host

SESSIONS = 200
SAMPLES = 6


def guard() -> Iterator[tuple[str, str]]:
    """The figures are of the whole host, which does nothing else meanwhile."""
    with running_host() as host:
        for count in (0, SESSIONS):
            idle_sessions(host, count)
            period = host.get("/guard")["sample_seconds"]
            time.sleep(period)  # the first sample finds out whose each process is
            before = cpu_seconds(host)
            time.sleep(SAMPLES * period)
            share = (cpu_seconds(host) - before) / (SAMPLES * period)
            assert len(host.get("/guard")["sessions"]) == count
            yield f"Guarding {count} sessions", f"{share:.2%} of a core"
