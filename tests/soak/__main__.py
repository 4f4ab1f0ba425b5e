"""``python -m tests.soak`` keeps two hosts at work, and fails if what they hold grows."""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

from bench.rig import cpu_seconds
from tests.soak import gauges
from tests.soak.verdict import judge
from tests.soak.workload import Workload
from tests.support.fleet import Fleet
from tests.support.isolation import isolate_network

ROUND_SECONDS = 4


def soak(fleet, minutes):
    """Return each host's samples, one for each round, and print them as they come."""
    member = fleet.add("member")
    samples = {fleet.hub: [], member: []}
    with Workload(fleet, member) as workload:
        start = time.monotonic()
        while (began := time.monotonic()) < start + minutes * 60:
            workload.round()
            time.sleep(max(0, began + ROUND_SECONDS - time.monotonic()))
            for host, taken in samples.items():
                taken.append(gauges.read(host) | {"sessions": workload.sessions_listed_by(host)})
                rounded = {gauge: round(value, 2) for gauge, value in taken[-1].items()}
                print(json.dumps({"second": round(began - start), "host": host.name, **rounded}), file=sys.stderr)
    return samples


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    minutes = parser.parse_args().minutes
    if minutes < 1:
        parser.error("A soak takes at least a minute.")
    isolate_network()
    leaks = False
    with tempfile.TemporaryDirectory(prefix="outrider-soak-") as folder, Fleet(Path(folder)) as fleet:
        for host, samples in soak(fleet, minutes).items():
            load = cpu_seconds(host) / (minutes * 60)
            print(f"\n{host.name}: {len(samples)} rounds, {samples[-1]['sessions']} sessions, {load:.1%} of a core")
            print(f"{'':<24}{'early':>8}{'late':>8}{'change':>8}{'allowed':>8}")
            findings = judge(samples)
            print(*findings, sep="\n")
            leaks |= any(finding.leaks for finding in findings)
    return leaks


sys.exit(main())
