"""The soak's gauges and verdict, on a real process that leaks on request."""

import subprocess
import sys
from types import SimpleNamespace

from tests.soak import gauges
from tests.soak.verdict import NOISE, judge

LEAKER = """
import os, subprocess, sys, threading
kept = []
os.makedirs("runs/a.1")
for line in sys.stdin:
    for _ in range(int(line)):
        kept += [b"x" * 2**22, open("runs/a.1/stdout", "ab", 0)]
        kept[-1].write(os.urandom(2**20))
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        holds = [sys.executable, "-IS", "-c", "kept = b'x' * 2**20; print(flush=True); open(0).read()"]
        kept.append(subprocess.Popen(holds, stdin=subprocess.PIPE, stdout=subprocess.PIPE))
        kept[-1].stdout.readline()
    print(flush=True)
"""


def growing(*samples):
    return {finding.gauge for finding in judge(samples) if finding.leaks}


def test_the_verdict_allows_a_warm_up_and_fails_on_each_planted_leak(tmp_path):
    environment = {"HOME": str(tmp_path)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-IS", "-c", LEAKER], cwd=tmp_path, env=environment, **pipes) as process:

        def sample(leaks):
            print(leaks, file=process.stdin, flush=True)
            process.stdout.readline()
            host = SimpleNamespace(process=process, home=tmp_path, environment=environment)
            return gauges.read(host) | {"sessions": 0}

        cold, warm, later, leaked = map(sample, (0, 1, 0, 4))
    assert growing(cold, warm, later, later) <= {"PSS, MiB"}  # which other programs change as they come and go
    assert growing(cold, warm, later, leaked) == set(NOISE)


def test_only_sessions_excuse_growth():
    flat = dict.fromkeys(NOISE, 50) | {"sessions": 0}
    assert growing(flat, flat, flat, flat | {"heap, MiB": 53, "sessions": 100}) == {"heap, MiB"}
    assert growing(flat, flat, flat, flat | {"heap, MiB": 53, "sessions": 1_000}) == set()
