"""Lists folders and reads files, in memory that does not grow with either."""

import hashlib
import heapq
import os
import stat
from collections.abc import Iterator
from pathlib import Path

from actors.files.messages import CHUNK, FileInfo, FolderEntry, Kind, Listing, Place
from actors.files.paths import from_text, resolve, to_text
from bus.messages import Refusal

_KIND_OF: dict[int, Kind] = {stat.S_IFDIR: "folder", stat.S_IFREG: "file"}
_FOLDER, _NOT_FOLDER = "0", "1"


def describe(status: os.stat_result) -> FileInfo:
    # The change time is in it since a program can set the modification time back.
    marks = f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    version = hashlib.blake2b(marks.encode(), digest_size=8).hexdigest()
    return FileInfo(_KIND_OF.get(stat.S_IFMT(status.st_mode), "other"), status.st_size, version)


def check_is_file(info: FileInfo, path: str) -> None:
    if info.kind != "file":
        what = "a folder" if info.kind == "folder" else "a pipe, a socket or a device"
        raise Refusal("not_a_file", f"{path or '.'} is {what}, and not a file.")


def read_chunk(place: Place, version: str, offset: int) -> bytes:
    path = resolve(place)
    check_is_file(describe(path.stat()), place.path)  # merely opening a device can do something
    with open(path, "rb", buffering=0, opener=_open_without_waiting) as file:
        data = os.pread(file.fileno(), CHUNK, offset)
        if describe(os.fstat(file.fileno())).version != version:
            raise Refusal("changed", f"{place.path} changed while it was read.")
    return data


def list_folder(place: Place, after: str | None, limit: int) -> Listing:
    folder, total = resolve(place), 0
    start = _order(after or "")

    def later_cursors() -> Iterator[str]:
        nonlocal total
        with os.scandir(folder) as entries:
            for entry in entries:
                total += 1
                is_folder = os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()
                cursor = (_FOLDER if is_folder else _NOT_FOLDER) + to_text(entry.name)
                if _order(cursor) > start:
                    yield cursor

    page = heapq.nsmallest(limit + 1, later_cursors(), key=_order)
    entries = [_entry(place.root, folder, cursor[1:]) for cursor in page[:limit]]
    return Listing(entries, total, page[limit - 1] if len(page) > limit else None)


def _order(cursor: str) -> tuple[str, str]:
    return cursor.casefold(), cursor


def _entry(root: str, folder: Path, name: str) -> FolderEntry:
    link = False
    try:
        status = (folder / from_text(name)).lstat()
        if link := stat.S_ISLNK(status.st_mode):
            status = resolve(Place(root, f"{to_text(folder)}/{name}")).stat()
    except (OSError, Refusal):
        return FolderEntry(name, "other", None, link)
    info = describe(status)
    return FolderEntry(name, info.kind, info.size if info.kind == "file" else None, link)


def _open_without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NONBLOCK | os.O_NOFOLLOW)
