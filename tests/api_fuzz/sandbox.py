"""Where the API is fuzzed. It writes files, runs commands and dials addresses by design, so it must reach nothing.

``python -m tests.api_fuzz.sandbox [PYTEST OPTIONS]`` runs operations.py inside.
"""

import os
import shutil
import socket
import sys
from pathlib import Path

import psutil

TREE = Path(__file__).parents[2]
SECONDS = 1_800
MEMORY_OF_A_PROCESS = 3 << 30
SCRATCH_BYTES = 1 << 30
# Not the whole root, since a socket can be dialled on a read-only mount too.
SHOWN = ["/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc", sys.base_prefix, sys.prefix, str(TREE)]
OWN_FILE_SYSTEMS = {"/tmp": "tmpfs", "/dev": "tmpfs", "/dev/pts": "devpts", "/proc": "proc"}
HARMLESS_DEVICES = {f"/dev/{name}" for name in ("null", "zero", "full", "random", "urandom", "tty")}


def confined(*command):
    environment = {"PATH": "/usr/bin:/bin", "HOME": "/tmp", "LANG": "C.UTF-8", "OUTRIDER_TEST_NETWORK": "loopback"}
    environment["SEED"] = os.environ.get("SEED", "1")
    return [
        *("timeout", "--verbose", str(SECONDS), "prlimit", f"--data={MEMORY_OF_A_PROCESS}"),
        *("bwrap", "--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"),
        *("--die-with-parent", "--new-session", "--clearenv"),
        *(word for name, value in environment.items() for word in ("--setenv", name, value)),
        *("--proc", "/proc", "--dev", "/dev", "--size", str(SCRATCH_BYTES), "--tmpfs", "/tmp"),
        *(word for path in SHOWN for word in ("--ro-bind-try", path, path)),
        *("--remount-ro", "/", "--chdir", "/tmp"),
        *command,
    ]


def openings():
    """Return the ways in which this process could touch the machine."""
    found = [f"the interface {name}" for _, name in socket.if_nameindex() if name != "lo"]
    if psutil.Process(1).name() != "bwrap":
        found.append("the machine's processes")
    for line in Path("/proc/self/mountinfo").read_text().splitlines():
        _, _, _, _, place, options, *_, kind, _, _ = line.split(" ")
        if options.startswith("rw") and place not in HARMLESS_DEVICES and OWN_FILE_SYSTEMS.get(place) != kind:
            found.append(f"the writable {place}")
    return found


if __name__ == "__main__":
    if not shutil.which("bwrap"):
        sys.exit("The API is fuzzed only inside bubblewrap. Install it.")
    operations = str(Path(__file__).with_name("operations.py"))
    command = confined(
        sys.executable, "-m", "pytest", "-p", "no:cacheprovider", "--tb=short", operations, *sys.argv[1:]
    )
    os.execvp(command[0], command)
