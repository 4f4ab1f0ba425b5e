"""Says which files have changed in some folders, which need not exist."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wrappers.store import Watched

if sys.platform == "linux":
    from inotify_simple import Event, INotify, flags

    ARRIVAL = flags.CREATE | flags.MOVED_TO
    END = flags.DELETE_SELF | flags.MOVE_SELF
    CHANGE = ARRIVAL | END | flags.MODIFY | flags.DELETE | flags.MOVED_FROM

    class FolderWatch:
        """Making it and ``changes`` raise ``OSError`` when watching is broken, as at the kernel's limits."""

        def __init__(self, wanted: Iterable[Watched]) -> None:
            self._inotify = INotify(nonblocking=True)
            self._folders: dict[int, Watched] = {}
            self._awaited: set[tuple[int, str]] = set()  # the first missing folder on the way to each wanted one
            try:
                for each in wanted:
                    self._watch_or_await(each)
            except OSError:
                self.close()
                raise

        def fileno(self) -> int:
            return int(self._inotify.fileno())

        def close(self) -> None:
            self._inotify.close()

        def changes(self) -> set[Path] | None:
            """Return None if anything may have changed. A new watch is then needed."""
            paths: set[Path] = set()
            for event in dict.fromkeys(self._inotify.read(timeout=0)):
                if self._upsets(event):
                    return None
                if (within := self._folders.get(event.wd)) and event.name:
                    path = within.folder / event.name
                    if not event.mask & flags.ISDIR:
                        paths.add(path)
                    elif within.depth and event.mask & ARRIVAL:
                        folders = self._watch(Watched(path, within.depth - 1))
                        paths.update(file for folder in folders for file in folder.glob("*"))  # they came unseen
            return paths

        def _upsets(self, event: Event) -> bool:
            return (
                bool(event.mask & (END | flags.Q_OVERFLOW | flags.UNMOUNT)) or (event.wd, event.name) in self._awaited
            )

        def _watch_or_await(self, wanted: Watched) -> None:
            while not self._watch(wanted):
                missing = next(each for each in (wanted.folder, *wanted.folder.parents) if each.parent.is_dir())
                handle = self._inotify.add_watch(missing.parent, ARRIVAL | END | flags.MASK_ADD)
                self._awaited.add((handle, missing.name))
                if not missing.is_dir():  # it may have come just before the watch
                    return
                os.listdir(missing)  # one that may not be read raises, where it would be tried for ever

        def _watch(self, wanted: Watched) -> list[Path]:
            """Return the folders that are now watched."""
            folders: list[Path] = []
            with suppress(FileNotFoundError, NotADirectoryError, PermissionError):
                handle = self._inotify.add_watch(wanted.folder, CHANGE | flags.ONLYDIR | flags.MASK_ADD)
                self._folders[handle] = max(wanted, self._folders.get(handle, wanted), key=lambda each: each.depth)
                folders.append(wanted.folder)
                for entry in list(os.scandir(wanted.folder)) if wanted.depth else ():
                    if entry.is_dir():
                        folders += self._watch(Watched(Path(entry), wanted.depth - 1))
            return folders

else:

    class FolderWatch:
        """kqueue would need every transcript held open."""

        def __init__(self, wanted: Iterable[Watched]) -> None:
            raise OSError("folders are watched only on Linux")
