"""Fills a worktree, sets it up and becomes the agent. Run as ``prepare.py TREE FOLDER SETUP SECONDS COMMAND...``.

A step that succeeds leaves a mark beside the tree. One that fails, or is cut short, is run again by the next run.
"""

import os
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

KEPT_OUTPUT = 1_500
READ_SIZE = 1024 * 1024
POLL_SECONDS = 0.05


def run_step(name: str, command: list[str], folder: str, deadline: float) -> None:
    """Exit with the end of its output unless it succeeds."""
    output, sink = os.pipe()
    step = subprocess.Popen(
        command, cwd=folder, stdin=subprocess.DEVNULL, stdout=sink, stderr=sink, start_new_session=True
    )
    tail, status = b"", None
    while status is None and time.monotonic() < deadline:
        status = step.poll()  # not the end of the output, which a server that it started may hold open
        if select.select([output], [], [], POLL_SECONDS if status is None else 0)[0]:
            tail = (tail + os.read(output, READ_SIZE))[-KEPT_OUTPUT:]
    if status is None:
        os.killpg(step.pid, signal.SIGKILL)
    if status != 0:
        outcome = "ran out of time" if status is None else f"ended with status {status}"
        sys.exit(f"{name} {outcome}.\n{tail.decode(errors='ignore')}")


def main(tree: str, folder: str, setup: str, seconds: str, *command: str) -> None:
    deadline = time.monotonic() + int(seconds)
    if not (filled := Path(f"{tree}.filled")).exists():
        git = ["env", "-u", "GIT_INDEX_FILE", "git", "--git-dir=.git", "--work-tree=."]
        git += ["-c", f"core.hooksPath={os.devnull}", "-c", "core.fsmonitor=false"]
        run_step("The checkout", [*git, "read-tree", "--reset", "-u", "HEAD"], tree, deadline)
        filled.touch()
    if setup:
        run_step("The set-up command", ["/bin/sh", "-c", setup], folder, deadline)
    Path(f"{tree}.ready").touch()
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these, and exec would pass that on
        signal.signal(number, signal.SIG_DFL)
    os.execvp(command[0], command)


if __name__ == "__main__":
    main(*sys.argv[1:])
