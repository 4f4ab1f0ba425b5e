"""Runs targets under atheris, each in a process of its own, and keeps an input for each distinct failure."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tests.fuzz.recording import record_all
from tests.fuzz.targets import TARGETS
from tests.support.isolation import isolate_network

MEMORY_MB, HUNG_SECONDS, MAX_INPUT = 1024, 60, 16_384


def main():
    parser = argparse.ArgumentParser("python -m tests.fuzz", description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=f"default: all of {', '.join(TARGETS)}")
    parser.add_argument("--seconds", type=int, default=40, help="for each target")
    parser.add_argument("--folder", type=Path, default=Path(".fuzz"), help="for seeds, corpora and failures")
    options = parser.parse_args()
    if unknown := set(options.targets) - TARGETS.keys():
        parser.error(f"there is no target {min(unknown)}")
    folder = options.folder.resolve()
    isolate_network()
    if not (folder / "recorded").exists():
        shutil.rmtree(folder / "seeds", ignore_errors=True)
        record_all(folder / "seeds", thorough=True)
        (folder / "recorded").touch()
    passed = [_fuzz(name, folder, options.seconds) for name in options.targets or TARGETS]
    return 0 if all(passed) else 1


def _fuzz(name, folder, seconds):
    (corpus := folder / name / "corpus").mkdir(parents=True, exist_ok=True)
    limits = [f"-max_total_time={seconds}", f"-rss_limit_mb={MEMORY_MB}", f"-timeout={HUNG_SECONDS}"]
    flags = [*limits, f"-max_len={MAX_INPUT}", f"-artifact_prefix={corpus.parent}/", "-print_final_stats=1"]
    before = os.times().children_user
    with (log := corpus.with_name("log")).open("w") as output:
        command = [sys.executable, "-m", "tests.fuzz.worker", name, folder, corpus, *flags]
        status = subprocess.call(command, stdout=output, stderr=output)
    text = log.read_text(errors="replace")
    runs, failures = re.findall(r"executed_units: (\d+)", text), re.findall(r"^FAILED (.*)", text, re.MULTILINE)
    effort = f"{''.join(runs) or 0} inputs in {os.times().children_user - before:.0f} s of CPU"
    print(f"{name}: {effort}, {len(failures)} failures", *failures, sep="\n  ", flush=True)
    if status or failures:
        print(f"  exit status {status}; see {log}", flush=True)
    return not (status or failures)


sys.exit(main())
