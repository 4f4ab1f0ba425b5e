"""Wakes a session when its spool grows. One kernel queue serves them all, since a user gets few."""

import asyncio
import os
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import Lock

Wake = Callable[[], None]

if sys.platform == "linux":
    from inotify_simple import INotify, flags

    OVERFLOW = -1
    EVENT = struct.Struct("i12x")  # of a file, which comes with no name
    READ_SIZE = 16 * 1024

    class SpoolWatcher:
        """Made on the loop, which runs each ``wake``. Any thread may watch and unwatch."""

        def __init__(self) -> None:
            self._loop = asyncio.get_running_loop()
            self._opening = Lock()
            self._inotify: INotify = None
            self._wakes: dict[int, Wake] = {}

        def watch(self, path: Path, wake: Wake) -> int:
            with self._opening:
                if self._inotify is None:  # not at the host's start, since it runs a program to find libc
                    self._inotify = INotify(nonblocking=True)
                    self._loop.call_soon_threadsafe(self._loop.add_reader, self._inotify.fileno(), self._notify)
            handle: int = self._inotify.add_watch(path, flags.MODIFY)
            self._wakes[handle] = wake
            return handle

        def unwatch(self, handle: int) -> None:
            del self._wakes[handle]
            with suppress(OSError):  # the kernel drops the watch of a deleted file
                self._inotify.rm_watch(handle)

        def _notify(self) -> None:
            handles = {handle for [handle] in EVENT.iter_unpack(os.read(self._inotify.fileno(), READ_SIZE))}
            for handle in list(self._wakes) if OVERFLOW in handles else handles:
                if wake := self._wakes.get(handle):
                    wake()

else:
    import select

    EVENTS_AT_ONCE = 1024

    class SpoolWatcher:
        def __init__(self) -> None:
            self._queue = select.kqueue()
            self._wakes: dict[int, Wake] = {}
            asyncio.get_running_loop().add_reader(self._queue.fileno(), self._notify)

        def watch(self, path: Path, wake: Wake) -> int:
            handle = os.open(path, os.O_RDONLY)
            self._wakes[handle] = wake
            action, changes = select.KQ_EV_ADD | select.KQ_EV_CLEAR, select.KQ_NOTE_WRITE | select.KQ_NOTE_EXTEND
            self._queue.control([select.kevent(handle, select.KQ_FILTER_VNODE, action, changes)], 0)
            return handle

        def unwatch(self, handle: int) -> None:
            del self._wakes[handle]
            with suppress(OSError):
                os.close(handle)

        def _notify(self) -> None:
            for event in self._queue.control(None, EVENTS_AT_ONCE, 0):
                if wake := self._wakes.get(event.ident):
                    wake()
