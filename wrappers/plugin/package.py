"""A plugin's files, read from a folder or a zip. They are checked in memory, so nothing unchecked is written."""

import hashlib
import io
import os
import posixpath
import re
import stat
import unicodedata
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise
from pathlib import Path
from typing import IO, NamedTuple

from wrappers.plugin.manifest import MANIFEST, MAX_BYTES, BadPlugin, Manifest
from wrappers.plugin.reading import read_manifest

MAX_FILES = 5_000
MAX_PATH = 500
IGNORED = frozenset({".git", ".hg", ".svn", ".jj", ".env", ".venv", ".DS_Store", "__MACOSX"}).union(
    {"__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache"}
)
TOO_LARGE = f"The plugin is larger than the limit of {MAX_BYTES >> 20} MiB."
TOO_MANY = f"The plugin has more than the limit of {MAX_FILES:,} files."


class File(NamedTuple):
    content: bytes
    executable: bool


@dataclass(frozen=True)
class Package:
    files: Mapping[str, File]

    @cached_property
    def manifest(self) -> Manifest:
        """Raises ``BadPlugin``."""
        if MANIFEST not in self.files:
            raise BadPlugin(f"There is no {MANIFEST} at the top of the plugin.")
        return read_manifest(self.files[MANIFEST].content, {path: file.executable for path, file in self.files.items()})

    @cached_property
    def digest(self) -> str:
        """The content hash, which is the same for a folder and for any zip of it."""
        lines = (
            f"{hashlib.sha256(file.content).hexdigest()} {file.executable:d} {path}\n"
            for path, file in sorted(self.files.items())
        )
        return hashlib.sha256("".join(lines).encode()).hexdigest()

    def pack(self) -> bytes:
        """The same files always give the same zip."""
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            for path, file in sorted(self.files.items()):
                entry = zipfile.ZipInfo(path)
                entry.external_attr = (stat.S_IFREG | _permissions(file)) << 16
                archive.writestr(entry, file.content, zipfile.ZIP_DEFLATED)
        return packed.getvalue()

    def write(self, folder: Path) -> None:
        for path, file in self.files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with open(folder / path, "xb", opener=partial(os.open, mode=_permissions(file))) as written:
                written.write(file.content)
        for path in self.files:  # afterwards, so that the first flush takes most others with it
            with (folder / path).open("rb") as file_on_disk:
                os.fsync(file_on_disk.fileno())


def read_package(path: Path) -> Package:
    """Read a folder or a zip."""
    try:
        if not (path / MANIFEST).exists() and path.is_dir():  # it may be any folder, of any size
            raise BadPlugin(f"There is no {MANIFEST} in {path}.")
        if path.is_dir():
            return _gather(_walk(path, ""))
        if not stat.S_ISREG(path.stat().st_mode):
            raise BadPlugin(f"{path} is neither a folder nor a zip.")
        with path.open("rb") as file:
            return read_zip(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise BadPlugin(f"{error.filename} cannot be read: {error.strerror}.") from None


def read_zip(content: bytes) -> Package:
    """The plugin may be at the top, or in the zip's only folder."""
    if len(content) > MAX_BYTES:
        raise BadPlugin(TOO_LARGE)
    if content.count(b"PK\1\2") > 4 * MAX_FILES:  # zipfile would make an object of each entry, folders too
        raise BadPlugin(TOO_MANY)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return _gather(_members(archive))
    except BadPlugin:
        raise
    except Exception as error:  # zipfile lets its decoders' errors through, which have no common base
        raise BadPlugin(f"This is not a zip that can be read: {str(error)[:200]}.") from None


class _Entry(NamedTuple):
    """The content of a link is its target."""

    path: str
    mode: int
    open: Callable[[], IO[bytes]]


def _walk(folder: Path, prefix: str) -> Iterator[_Entry]:
    for path in folder.iterdir():
        if path.name in IGNORED:
            continue
        name, mode = _checked(prefix + path.name), path.lstat().st_mode
        if stat.S_ISDIR(mode):
            yield from _walk(path, f"{name}/")
        elif stat.S_ISLNK(mode):
            yield _Entry(name, mode, partial(io.BytesIO, os.fsencode(os.readlink(path))))
        else:
            yield _Entry(name, mode, partial(io.FileIO, path))


def _members(archive: zipfile.ZipFile) -> Iterator[_Entry]:
    named = [(each.filename.replace("\\", "/").removeprefix("./"), each) for each in archive.infolist()]
    files = [(_checked(name), each) for name, each in named if name and not name.endswith("/")]
    files = [(name, each) for name, each in files if IGNORED.isdisjoint(name.split("/"))]
    is_nested = len({name.partition("/")[0] for name, _ in files}) == 1
    for name, member in files:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):  # no read of the others is bounded
            raise BadPlugin(f"{name!r} is compressed with another method than deflate.")
        path = name.split("/", 1)[-1] if is_nested else name
        yield _Entry(path, member.external_attr >> 16, partial(archive.open, member))


def _checked(path: str) -> str:
    if not {"", ".", ".."}.isdisjoint(path.split("/")) or re.match(r"[A-Za-z]:", path):
        raise BadPlugin(f"The path {path[:200]!r} leaves the plugin's folder.")
    if re.search(r"[\x00-\x1f\x7f\\\ud800-\udfff]", path):
        raise BadPlugin(f"The path {path[:200]!r} has a character that is not allowed.")
    if len(path) > MAX_PATH or re.search(r"[^/]{200}", path):
        raise BadPlugin(f"The path {path[:200]!r} is too long. It may have {MAX_PATH} characters, and 199 in a name.")
    return path


def _gather(entries: Iterable[_Entry]) -> Package:
    contents, links = _Contents(), set()
    for path, mode, open_entry in entries:
        if stat.S_IFMT(mode) not in (0, stat.S_IFREG, stat.S_IFLNK):
            raise BadPlugin(f"{path!r} is neither a file, a folder nor a link.")
        with open_entry() as stream:
            contents.add(path, File(stream.read(contents.room + 1), bool(mode & stat.S_IXUSR)))
        if stat.S_ISLNK(mode):
            links.add(path)
    _copy_links(contents, {path: os.fsdecode(contents.files.pop(path).content) for path in sorted(links)})
    _check_apart(contents.files)
    return Package(contents.files)


class _Contents:
    def __init__(self) -> None:
        self.files: dict[str, File] = {}
        self.room = MAX_BYTES

    def add(self, path: str, file: File) -> None:
        self.room -= len(file.content)
        if self.room < 0:
            raise BadPlugin(TOO_LARGE)
        if len(self.files) >= MAX_FILES:
            raise BadPlugin(TOO_MANY)
        if path in self.files:
            raise BadPlugin(f"{path!r} is in the plugin twice.")
        self.files[path] = file


def _copy_links(contents: _Contents, links: Mapping[str, str]) -> None:
    """A link becomes a copy of the files that it names, so an installed plugin has none."""
    files = dict(contents.files)
    for path, written in links.items():
        target = posixpath.normpath(posixpath.join(posixpath.dirname(path), written))
        if target.partition("/")[0] in ("", ".."):
            raise BadPlugin(f"The link {path!r} leaves the plugin's folder.")
        named = [target] if target in files else [name for name in files if name.startswith(f"{target}/")]
        if not named or path.startswith(f"{target}/"):
            raise BadPlugin(f"The link {path!r} must name a file of the plugin, or a folder that it is not in.")
        for name in named:
            contents.add(_checked(path + name.removeprefix(target)), files[name])


def _check_apart(paths: Iterable[str]) -> None:
    """On macOS, two names that differ only in case or in Unicode form are one."""
    folded = sorted(unicodedata.normalize("NFC", path).casefold().split("/") for path in paths)
    for parts, following in pairwise(folded):
        if following[: len(parts)] == parts:
            raise BadPlugin(f"{'/'.join(parts)!r} is in the plugin twice, if case is ignored.")


def _permissions(file: File) -> int:
    return 0o755 if file.executable else 0o644
