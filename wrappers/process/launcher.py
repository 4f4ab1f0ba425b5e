"""Becomes the shell that waits for an agent. Run as ``launcher.py FOLDER LOCK_DESCRIPTOR COMMAND...``."""

import _signal  # type: ignore[import-not-found]  # ``signal`` imports ``enum``, which doubles the run time
import os
import sys

PR_SET_CHILD_SUBREAPER = 36
LOCK = 9  # sh can close only one-digit descriptors
WAIT = f'"$@" {LOCK}>&-; echo $? >"$0/exit"'


def main(folder: str, lock: str, *command: str) -> None:
    with open(f"{folder}/pid", "w") as file:
        file.write(str(os.getpid()))
    if sys.platform == "linux":
        import ctypes

        # Orphans now go to this process and not to init, so a daemon that the agent starts stays in its tree.
        ctypes.CDLL(None).prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    if int(lock) != LOCK:
        os.dup2(int(lock), LOCK)
        os.close(int(lock))
    # Python ignores the first two, and a host started in the background the others; exec would pass that on.
    for number in (_signal.SIGPIPE, _signal.SIGXFSZ, _signal.SIGINT, _signal.SIGQUIT):
        _signal.signal(number, _signal.SIG_DFL)
    os.execv("/bin/sh", ["sh", "-c", WAIT, folder, *command])


if __name__ == "__main__":
    main(*sys.argv[1:])
