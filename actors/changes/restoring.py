"""Decides what a restore may touch, and does the part of it that git would do too boldly."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress

from actors.changes.diffs import Changes


def permitted(root: bytes, changes: Changes, omitted_then: set[bytes]) -> Changes:
    """Leave out each change that would harm something which one of the two snapshots does not hold."""
    doomed = {
        path
        for path, change in changes.items()
        if change.status == "deleted"
        and path not in omitted_then
        and not any(parent + b"/" in omitted_then for parent in _parents(path))
    }
    return {
        path: change
        for path, change in changes.items()
        if path in doomed or change.status == "modified" or (change.status == "added" and _is_free(root, path, doomed))
    }


def delete(root: bytes, path: bytes) -> None:
    """Folders that this leaves empty go too."""
    with suppress(FileNotFoundError):
        os.unlink(os.path.join(root, path))
    with suppress(OSError):
        for parent in reversed(list(_parents(path))):
            os.rmdir(os.path.join(root, parent))


def permissions(root: bytes, changes: Changes) -> dict[bytes, int]:
    """git makes each file anew, which would open a private one to others. Return the modes to put back."""
    modes = {}
    for path, change in changes.items():
        if change.old and change.new and "symlink" not in (change.old.kind, change.new.kind):
            place = os.path.join(root, path)
            mode = stat.S_IMODE(os.lstat(place).st_mode)
            if change.old.kind != change.new.kind:
                mode = mode | (mode & 0o444) >> 2 if change.new.kind == "executable" else mode & ~0o111
            modes[place] = mode
    return modes


def _is_free(root: bytes, path: bytes, doomed: set[bytes]) -> bool:
    """Whether nothing will be in the way of a new file, once the doomed ones have gone."""
    for step in (*_parents(path), path):
        place = os.path.join(root, step)
        if step in doomed or not os.path.lexists(place):
            return True
        if os.path.islink(place) or not os.path.isdir(place):
            return False
    return _holds_only(root, path, doomed)


def _holds_only(root: bytes, folder: bytes, doomed: set[bytes]) -> bool:
    with os.scandir(os.path.join(root, folder)) as entries:
        inside = ((os.path.join(folder, entry.name), entry.is_dir(follow_symlinks=False)) for entry in entries)
        return all(_holds_only(root, path, doomed) if is_folder else path in doomed for path, is_folder in inside)


def _parents(path: bytes) -> Iterator[bytes]:
    """The outermost first."""
    parts = path.split(b"/")
    return (b"/".join(parts[:depth]) for depth in range(1, len(parts)))
