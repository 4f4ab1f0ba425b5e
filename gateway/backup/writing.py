"""Writes a home's data as a gzipped tar. It only reads the home, so a host may run on it."""

import gzip
import io
import os
import sqlite3
import stat
import tarfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from actors.clock import now
from actors.git import Git
from bus.messages import Refusal
from gateway.backup.contents import END, FORMAT, MANIFEST, NOT_DATA, BackupError, Manifest, kind_of
from gateway.backup.journal import copy_journal
from gateway.backup.workflows import copy_workflows
from gateway.home import Home
from gateway.version import VERSION


def write_archive(home: Home, target: BinaryIO, scratch: Path) -> list[str]:
    """Return what was left out unexpectedly: entries that are not Outrider's, and links that lead elsewhere."""
    if not home.journal.exists():
        raise BackupError(f"There is nothing to back up: no host has run on {home.path}.")
    try:
        copies = {home.workflows: copy_workflows(home.workflows, scratch)} if home.workflows.exists() else {}
        copies[home.journal] = copy_journal(home.journal, scratch)  # before the files, so that all it names are there
    except sqlite3.Error as error:
        raise BackupError(f"A database of {home.path} could not be copied to {scratch.parent}: {error}.") from None
    left_out = []
    with gzip.GzipFile("", "wb", 1, target) as packed, tarfile.open(fileobj=packed, mode="w|") as archive:
        _add_bytes(archive, MANIFEST, msgspec.json.encode(Manifest(FORMAT, VERSION, now(), str(home.path))))
        for database, copy in copies.items():
            _add(archive, copy, database.name)
        for entry in sorted(home.path.iterdir()):
            if (kind := kind_of(entry.name)) is None:
                left_out.append(entry.name)
            elif kind == "data" and entry not in copies:
                left_out += _add_entry(archive, entry, has_worktrees=entry == home.worktrees)
        _add_bytes(archive, END, b"")
    return left_out


def _add_entry(archive: tarfile.TarFile, entry: Path, *, has_worktrees: bool) -> Iterator[str]:
    root = entry.resolve()  # the person may keep it elsewhere, behind a link
    not_data = {root / part.name for part in map(Path, NOT_DATA) if part.parent.name == entry.name}
    for path in _walk(root, _ignored_in(root) if has_worktrees else not_data):
        name = str(entry.name / path.relative_to(root))
        with suppress(FileNotFoundError):  # deleted meanwhile
            if path.is_symlink() and _leads_out(path, root):
                yield name
            else:
                _add(archive, path, name)


def _walk(path: Path, passed_over: set[Path]) -> Iterator[Path]:
    """Backwards, so that a snapshot store's refs are taken before the objects that they need."""
    yield path
    if path.is_dir() and not path.is_symlink():
        with suppress(FileNotFoundError):
            for child in sorted(set(path.iterdir()) - passed_over, reverse=True):
                yield from _walk(child, passed_over)


def _ignored_in(worktrees: Path) -> set[Path]:
    """What git ignores is built, or is a secret such as ``.env``."""
    git, ignored = Git.of_person(os.environ), set[Path]()
    for tree in (link.parent for link in worktrees.glob("*/*/.git")):
        with suppress(Refusal):  # its repository is gone, so all of it may be the only copy
            found = git.fields(str(tree), "ls-files", "--others", "--ignored", "--exclude-standard", "--directory")
            ignored.update(tree / os.fsdecode(name) for name in found)
    return ignored


def _leads_out(link: Path, root: Path) -> bool:
    as_written = Path(os.path.normpath(link.parent.relative_to(root) / link.readlink()))
    leaves = as_written.is_absolute() or ".." in as_written.parts
    return leaves or not Path(os.path.realpath(link)).is_relative_to(root)


def _add(archive: tarfile.TarFile, path: Path, name: str) -> None:
    """Sockets and pipes hold nothing, and are passed over."""
    member, status = tarfile.TarInfo(name), path.lstat()
    member.mode, member.mtime = stat.S_IMODE(status.st_mode), int(status.st_mtime)
    if stat.S_ISREG(status.st_mode):
        with path.open("rb") as file:
            member.size = os.fstat(file.fileno()).st_size
            archive.addfile(member, file)
    elif stat.S_ISDIR(status.st_mode):
        member.type = tarfile.DIRTYPE
        archive.addfile(member)
    elif stat.S_ISLNK(status.st_mode):
        member.type, member.linkname = tarfile.SYMTYPE, os.readlink(path)
        archive.addfile(member)


def _add_bytes(archive: tarfile.TarFile, name: str, content: bytes) -> None:
    member = tarfile.TarInfo(name)
    member.size = len(content)
    archive.addfile(member, io.BytesIO(content))
