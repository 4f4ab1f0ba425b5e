"""Run ``python -m tests.chaos --help``."""

import argparse
import itertools
import os
import random
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

import msgspec

from tests.chaos.checker import tally, violations
from tests.chaos.faults import deal
from tests.chaos.rig import Rig
from tests.chaos.rounds import Round
from wrappers.process.agent import RUN_VARIABLE

NAMESPACES = ("--map-root-user", "--mount", "--net", "--pid", "--fork", "--kill-child", "--mount-proc")
ROUND, LAST_FAULTS, LAST_VIOLATIONS = 40, 40, 20


def parse():
    parser = argparse.ArgumentParser("python -m tests.chaos", description="Strike three hosts with seeded faults.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--faults", type=int, default=1000)
    parser.add_argument("--real", action="store_true", help="use the four real agents and the scripted model")
    parser.add_argument("--plant", action="store_true", help="have the hosts lose spool lines, which must fail")
    parser.add_argument("--folder", type=Path, help="keep the logs and the last round's evidence here")
    parser.add_argument("--inside", action="store_true", help=argparse.SUPPRESS)
    return parser.parse_args()


def run(options, folder):
    print(f"Seed {options.seed}, in {folder}", flush=True)
    began, told, totals = time.monotonic(), [], Counter()
    rig = Rig(folder, real=options.real, plant=options.plant).start()
    kinds = list(itertools.islice(deal(random.Random(options.seed)), options.faults))

    def tell(fault):
        told.append(f"{time.strftime('%T')}.{int(time.time() % 1 * 1000):03} {fault}")

    for first in range(0, options.faults or 1, ROUND):
        evidence = Round(rig, f"{options.seed} {first}", tell).play(kinds[first : first + ROUND])
        (folder / "evidence.json").write_bytes(msgspec.json.encode(evidence))
        if wrong := violations(evidence):
            for host in rig.hosts:  # its disk goes with the namespace
                shutil.copytree(host.home, host.home.with_name("home-at-failure"), ignore=_special_files)
            print(f"FAILED with seed {options.seed} after {len(told)} faults:", *told[-LAST_FAULTS:], sep="\n  ")
            print(f"{len(wrong)} violations:", *wrong[:LAST_VIOLATIONS], sep="\n  ")
            print(f"The evidence, the agents' testimony and each host's log and home are in {folder}.")
            return False
        totals += tally(evidence)
        print(f"{len(told)} faults in {time.monotonic() - began:.0f} s", flush=True)
    totals.update(f"faults: {kind}" for kind in kinds)
    print("Passed:", *(f"{count:8,} {name}" for name, count in sorted(totals.items())), sep="\n")
    return True


def _special_files(folder, names):
    return [name for name in names if name in ("stdin", "host.sock", "ballast")]


def main():
    options = parse()
    if not options.inside:  # whatever it starts then ends with it, and nothing else is there to be hit
        again = [sys.executable, "-m", "tests.chaos", *sys.argv[1:], "--inside"]
        os.environ.pop(RUN_VARIABLE, None)  # or else, started by an agent of Outrider, it would take itself for one
        os.execvp("unshare", ["unshare", *NAMESPACES, "sh", "-c", '"$@"; exit $?', "reaper", *again])
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # no thread need be waited for
    folder = options.folder or Path(tempfile.mkdtemp(prefix="chaos-"))
    folder.mkdir(parents=True, exist_ok=True)
    passed = run(options, folder.resolve())
    if passed and not options.folder:
        subprocess.run(["umount", "--lazy", *folder.glob("*/outrider")], check=True)
        shutil.rmtree(folder, ignore_errors=True)
    sys.stdout.flush()
    os._exit(0 if passed else 1)


main()
