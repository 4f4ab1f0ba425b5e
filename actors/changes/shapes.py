"""What is told of snapshots."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

ObjectId = Annotated[str, Meta(pattern=r"^[0-9a-f]{40}$(?!\n)")]
Status = Literal["added", "deleted", "modified", "renamed"]
Kind = Literal["file", "executable", "symlink"]


class FileVersion(Struct, frozen=True):
    """A file as one snapshot has it."""

    blob: str
    kind: Kind


class FileChange(Struct, frozen=True):
    """Paths are relative to the session's folder. Bytes of a name that are not UTF-8 are written as ``\\xff``."""

    path: str
    status: Status
    added: int
    removed: int
    binary: bool
    old: FileVersion | None
    new: FileVersion | None
    old_path: str | None = None  # of a renamed file


class Difference(Struct, frozen=True):
    """``files`` holds the first 2,000 of ``count``. The totals are of all."""

    files: tuple[FileChange, ...] = ()
    count: int = 0
    added: int = 0
    removed: int = 0


class Patch(Struct, frozen=True):
    """The hunks of a unified diff, without a header. One that is ``cut`` holds only the first 512 KiB."""

    text: str
    cut: bool


class Restoration(Struct, frozen=True):
    """What a restore does to the folder as the snapshot ``present`` has it.

    ``left_alone`` names the first 2,000 paths that differ but stay, since they or what is in their way are ignored.
    """

    present: str
    diff: Difference
    left_alone: tuple[str, ...]
