"""The ``outrider`` command on a wrong wall clock. The first argument is how many hours that is ahead."""

import runpy
import sys
import time

if __name__ == "__main__":
    ahead_ns, true_time_ns = int(sys.argv.pop(1)) * 3600 * 10**9, time.time_ns
    time.time_ns = lambda: true_time_ns() + ahead_ns
    time.time = lambda: time.time_ns() / 1e9
    runpy.run_module("frontend.cli", run_name="__main__")
