"""Moves this process, and so all that it starts, into a network that has only loopback."""

import ctypes
import fcntl
import os
import socket
import struct
import sys
from pathlib import Path

CLONE_NEWUSER, CLONE_NEWNET = 0x10000000, 0x40000000
SIOCSIFFLAGS, IFF_UP = 0x8914, 1
MARK = "OUTRIDER_TEST_NETWORK"


def isolate_network():
    """Return whether the network is isolated. Call it before any thread starts."""
    if MARK not in os.environ:
        os.environ[MARK] = "loopback" if sys.platform == "linux" and _unshare() else "shared"
    return os.environ[MARK] == "loopback"


def _unshare():
    user, group = os.getuid(), os.getgid()
    if ctypes.CDLL(None).unshare(CLONE_NEWNET | (CLONE_NEWUSER if user else 0)):
        return False
    try:
        if user:
            Path("/proc/self/setgroups").write_text("deny")
            Path("/proc/self/uid_map").write_text(f"{user} {user} 1")
            Path("/proc/self/gid_map").write_text(f"{group} {group} 1")
        with socket.socket() as control:
            fcntl.ioctl(control, SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP))
    except PermissionError as error:
        raise SystemExit(f"This system makes namespaces but forbids their use ({error}). Set {MARK}=shared.") from None
    return True
