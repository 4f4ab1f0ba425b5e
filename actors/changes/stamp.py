"""Tells that nothing in a small folder has changed, which is much cheaper than having git say so."""

import os
import time

MAX_ENTRIES = 1_000
SECOND = 1_000_000_000
FINE_TICK, COARSE_TICK = SECOND // 20, 3 * SECOND


def stamp(folder: str, omitted: set[bytes]) -> int | None:
    """Return a number that changes with any file outside the omitted folders, or None if there is no telling."""
    began, root = time.time_ns(), os.fsencode(folder) + b"/"
    folders, paths = [b""], []
    try:
        for parent in folders:
            with os.scandir(root + parent) as entries:
                for entry in entries:
                    paths.append(path := parent + entry.name)
                    if len(paths) > MAX_ENTRIES:
                        return None
                    if entry.is_dir(follow_symlinks=False) and entry.name != b".git" and path + b"/" not in omitted:
                        folders.append(path + b"/")
        found = [os.lstat(root + path) for path in paths]
    except OSError:
        return None
    if any(_may_change_unseen(each.st_ctime_ns, began) for each in found):
        return None
    return hash((*paths, *((each.st_ino, each.st_size, each.st_mtime_ns, each.st_ctime_ns) for each in found)))


def _may_change_unseen(changed: int, now: int) -> bool:
    """A second write within one tick of the file system's clock leaves the same time. Some count in seconds."""
    return now - changed < (FINE_TICK if changed % (SECOND // 100) else COARSE_TICK)
