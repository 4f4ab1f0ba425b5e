"""One file on its way to a host. It grows beside its target, and takes that one's place in one step."""

import errno
import os
import stat
from contextlib import suppress
from pathlib import Path
from time import monotonic

from msgspec import Struct

from actors.files.messages import MAX_UPLOAD, Uploaded, too_large
from actors.files.paths import to_text
from actors.files.reading import check_is_file, describe
from bus.messages import Refusal


class Destination(Struct, frozen=True):
    """A ``path`` whose folder exists. The file there must be at ``version``, or else absent, unless ``overwrite``."""

    path: Path
    version: str | None = None
    overwrite: bool = False
    limit: int = MAX_UPLOAD

    @property
    def name(self) -> str:
        return to_text(self.path.name)

    def check(self) -> os.stat_result | None:
        """Return the status of the file that would be replaced."""
        try:
            status = self.path.stat()
        except FileNotFoundError:
            if self.version and not self.overwrite:
                raise Refusal("changed", f"{self.name} was removed since it was read.") from None
            return None
        found = describe(status)
        check_is_file(found, self.name)
        if not os.access(self.path, os.W_OK):  # a rename would not ask
            raise PermissionError(errno.EACCES, "The file is read-only")
        if self.overwrite or found.version == self.version:
            return status
        if self.version:
            raise Refusal("changed", f"{self.name} has changed since it was read.")
        raise Refusal("exists", f"{self.name} already exists.")


class Upload:
    """``note`` is made a link to the unfinished file, so that it can be found after a crash."""

    def __init__(self, destination: Destination, note: Path) -> None:
        self.destination = destination
        self.touched = monotonic()
        self._note = note
        self._part = destination.path.with_name(f".outrider-{note.name}.part")
        self._result: Uploaded | None = None
        replaces = destination.check()
        note.parent.mkdir(parents=True, exist_ok=True)
        note.symlink_to(self._part)
        try:
            self._part.touch(0o600 if replaces else 0o666, exist_ok=False)
        except OSError:
            note.unlink()
            raise

    def write(self, offset: int, data: bytes) -> None:
        self.touched = monotonic()
        if offset + len(data) > self.destination.limit:
            raise too_large(self.destination.limit)
        with self._part.open("r+b") as file:
            if offset > file.seek(0, os.SEEK_END):
                raise Refusal("conflict", f"A part of {self.destination.name} is missing.")
            file.seek(offset)
            file.write(data)

    def finish(self) -> Uploaded:
        self._result = self._result or self._put_in_place()
        self.touched = monotonic()
        return self._result

    def discard(self) -> None:
        discard_noted(self._note)

    def _put_in_place(self) -> Uploaded:
        with self._part.open("r+b") as file:
            os.fsync(file)  # slow, so before the last check
            if replaced := self.destination.check():
                with suppress(PermissionError):  # only root may give a file away
                    os.fchown(file.fileno(), replaced.st_uid, replaced.st_gid)
                os.fchmod(file.fileno(), stat.S_IMODE(replaced.st_mode))
            self._part.replace(self.destination.path)
            info = describe(os.fstat(file.fileno()))
        self.discard()
        return Uploaded(to_text(self.destination.path), info.size, info.version)


def discard_noted(note: Path) -> None:
    with suppress(OSError):  # what cannot be removed now keeps its note, for the next sweep
        note.readlink().unlink(missing_ok=True)
        note.unlink()
