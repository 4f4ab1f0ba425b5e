"""What a files actor is asked. Every ask may come twice, with the effect of one."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from bus.address import Address
from bus.messages import Ask, Message, Refusal
from wrappers.prompt import Identifier

FILES = "files"
CHUNK = 1024 * 1024
MAX_UPLOAD = 4 * 1024**3

Kind = Literal["folder", "file", "other"]
Offset = Annotated[int, Meta(ge=0)]


def files_address(host: str, session_id: str) -> Address:
    return f"{host}/{FILES}/{session_id}"


class FolderEntry(Struct, frozen=True):
    """A link has the kind of its target. ``other`` cannot be opened: a device, or a link that leaves the folder."""

    name: str
    kind: Kind
    size: int | None
    link: bool


class Listing(Struct, frozen=True):
    """Folders first, then by name. ``next`` is the ``after`` of the following page, if there is one."""

    entries: list[FolderEntry]
    total: int
    next: str | None


class FileInfo(Struct, frozen=True):
    """``version`` changes whenever the file does."""

    kind: Kind
    size: int
    version: str


class Place(Struct, frozen=True):
    """A ``path`` that must stay inside the folder ``root``. It is relative to that, or absolute."""

    root: str
    path: str


class ListFolder(Ask[Listing], frozen=True):
    place: Place
    after: str | None
    limit: int


class DescribeFile(Ask[FileInfo], frozen=True):
    place: Place


class ReadChunk(Ask[bytes], frozen=True):
    """Refused unless the file is still at ``version``."""

    place: Place
    version: str
    offset: Offset


class BeginSave(Ask[None], frozen=True):
    """Begin an upload to a file that is at ``version``, or else absent. ``overwrite`` waives that."""

    upload: Identifier
    place: Place
    version: str | None
    overwrite: bool


class WriteChunk(Ask[None], frozen=True):
    upload: Identifier
    offset: Offset
    data: bytes


class Uploaded(Struct, frozen=True):
    """``path`` is absolute, on the host."""

    path: str
    size: int
    version: str


class FinishUpload(Ask[Uploaded], frozen=True):
    upload: Identifier


class ReleaseUpload(Message, frozen=True):
    """Nothing more will be asked of it. Unless it was finished, its file is removed."""

    upload: Identifier


class SweepUploads(Message, frozen=True):
    """Only starts the actor, which then removes what its predecessor left."""


def too_large(limit: int) -> Refusal:
    return Refusal("too_large", f"The file is larger than the limit of {limit >> 20} MiB.")
