"""Keeps the memory of a long-lived host from growing with its threads."""

import ctypes
import platform

M_ARENA_MAX = -8


def share_one_heap() -> None:
    """Call this before any thread starts.

    glibc gives threads up to eight heaps a core, and each stays as large as it ever was. Sessions' threads come and
    go, so every heap would in time have held the largest of them. They mostly take turns anyway, under one lock.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_ARENA_MAX, 1)
