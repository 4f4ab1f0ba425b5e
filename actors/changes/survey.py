"""Finds the files that belong in a snapshot. Each repository is asked itself, so all its rules for ignoring apply."""

import os
import stat
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from actors.git import Git
from bus.messages import Refusal

MIB = 1024 * 1024
MAX_FILE_BYTES = 16 * MIB
REPOSITORY_LIMITS = 1_000_000, 4096 * MIB
PLAIN_LIMITS = 20_000, 256 * MIB
"""Files, and the bytes that one snapshot may add."""
PLAIN_SECONDS = 3
MAX_NESTED = 200
NEVER_IN_PLAIN = ("node_modules", ".venv", "__pycache__", ".cache", ".hg", ".svn")


class Survey:
    """One look at a folder. Paths are bytes, relative to it."""

    def __init__(self, git: Git, folder: str, git_dir: Path, home: Path) -> None:
        self.files: set[bytes] = set()
        self.omitted: set[bytes] = set()
        """What exists but is ignored, too large or unreadable. A whole folder ends in a slash."""
        self._git, self._folder, self._home = git, folder, home
        self._root = os.fsencode(folder)
        self._nested = 0
        self._is_reached_directly = cache(lambda parent: os.path.realpath(parent) == parent)
        if in_repository := self._is_in_repository(folder):
            self._list(git, folder, b"")
        else:
            plain = git.with_variables(
                GIT_DIR=str(git_dir), GIT_WORK_TREE=folder, GIT_INDEX_FILE=str(git_dir / "no-index")
            )
            self._list(replace(plain, seconds=PLAIN_SECONDS), folder, b"", *(f"-x{name}/" for name in NEVER_IN_PLAIN))
        self._max_files, self._max_bytes = REPOSITORY_LIMITS if in_repository else PLAIN_LIMITS
        self._what = "a repository" if in_repository else "a folder without git"

    def sift(self, unchanged: set[bytes]) -> list[bytes]:
        """Examine the other files, go into nested repositories, and return those to store."""
        fresh, size = [], 0
        waiting = self.files - unchanged
        while waiting:
            if len(self.files) > self._max_files:
                raise Refusal("too_large", f"It has over {self._max_files:,} files, the limit for {self._what}.")
            nested = []
            for path, found in self._examine(waiting):
                if stat.S_ISDIR(found.st_mode):
                    self.files.remove(path)
                    nested.append(path.rstrip(b"/"))
                elif self._can_store(path, found):
                    fresh.append(path)
                    size += found.st_size
                else:
                    self.files.remove(path)
                    self.omitted.add(path)
            waiting = {path for folder in nested for path in self._list_nested(folder)} - unchanged
        if size > self._max_bytes:
            raise Refusal("too_large", f"It has over {self._max_bytes // MIB} MiB to save, the limit for {self._what}.")
        return sorted(fresh)

    def _examine(self, paths: Iterable[bytes]) -> Iterator[tuple[bytes, os.stat_result]]:
        """A repository still lists files that were deleted, or whose folder has become a link."""
        for path in paths:
            place = self._root + b"/" + path.rstrip(b"/")
            try:
                found = os.lstat(place)
            except OSError:
                found = None
            if found and self._is_reached_directly(os.path.dirname(place)):
                yield path, found
            else:
                self.files.remove(path)

    def _can_store(self, path: bytes, found: os.stat_result) -> bool:
        if stat.S_ISREG(found.st_mode):
            return found.st_size <= MAX_FILE_BYTES and os.access(self._root + b"/" + path, os.R_OK)
        return stat.S_ISLNK(found.st_mode)

    def _is_in_repository(self, folder: str) -> bool:
        """A folder that its repository ignores is not."""
        if os.path.lexists(f"{folder}/.git"):
            return self._git.run(folder, "rev-parse", "--git-dir").returncode == 0
        return self._git.run(folder, "check-ignore", "--quiet", ".").returncode == 1

    def _list_nested(self, path: bytes) -> set[bytes]:
        folder = f"{self._folder}/{os.fsdecode(path)}"
        if not os.path.lexists(f"{folder}/.git"):
            return set()
        self._nested += 1
        if self._nested > MAX_NESTED:
            raise Refusal("too_large", f"It holds over {MAX_NESTED} repositories.")
        if self._is_in_repository(folder):
            return self._list(self._git, folder, path + b"/")
        self.omitted.add(path + b"/")
        return set()

    def _list(self, git: Git, folder: str, prefix: bytes, *excludes: str) -> set[bytes]:
        listing = ["ls-files", "--others", "--exclude-standard", *excludes]
        not_ours = [f":(exclude,literal){self._home.relative_to(folder)}"] if self._home.is_relative_to(folder) else []
        files = git.fields(folder, *listing, "--cached", "--", *not_ours)
        ignored = git.fields(folder, *listing, "--ignored", "--directory", "--", *not_ours)
        # git also names a folder that merely holds nothing but ignored files, and then those files
        holders = {os.path.dirname(path.rstrip(b"/")) + b"/" for path in ignored}
        self.omitted.update(prefix + path for path in ignored if path not in holders)
        found = {prefix + path for path in files} if prefix else set(files)
        self.files |= found
        return found
