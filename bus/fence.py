"""Python cannot kill a thread. This keeps one that was given up on from doing anything more."""

import ctypes
from threading import Thread, current_thread

FENCED: set[Thread] = set()


class Abandoned(BaseException):
    """Unwinds a fenced thread."""


def fence(thread: Thread) -> None:
    """Raise ``Abandoned`` in a thread: at once if it spins, or else as soon as the call in which it waits returns."""
    FENCED.difference_update([each for each in FENCED if not each.is_alive()])
    FENCED.add(thread)
    if thread.ident and thread.is_alive():
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident), ctypes.py_object(Abandoned))


def check_fence() -> None:
    """For a thread that caught the exception and went on."""
    if current_thread() in FENCED:
        raise Abandoned
