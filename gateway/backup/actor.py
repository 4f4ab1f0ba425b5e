"""The backup actor: makes one archive of its host, and hands it out. Every ask may come twice."""

import shutil
from tempfile import TemporaryFile
from time import monotonic
from typing import BinaryIO

from msgspec import Struct

from actors.disk import Disk
from actors.files.messages import CHUNK, Offset
from bus.actor import Actor, handler
from bus.messages import Ask, Message, Refusal
from bus.supervisor import Cell
from gateway.backup.contents import BackupError
from gateway.home import Home

BACKUP = "backup"
LEASE_SECONDS = 300.0
"""An archive that is not read for this long is dropped: whoever wanted it has gone."""
NAMED = 20


class Archive(Struct, frozen=True):
    size: int
    left_out: list[str]


class MakeArchive(Ask[Archive], frozen=True):
    pass


class ReadArchive(Ask[bytes], frozen=True):
    offset: Offset


class DropArchive(Message, frozen=True):
    pass


class BackupActor(Actor):
    def __init__(self, cell: Cell, home: Home, disk: Disk) -> None:
        super().__init__(cell)
        self._home, self._disk = home, disk
        self._file: BinaryIO | None = None
        self._archive: Archive | None = None
        self._touched = monotonic()

    def started(self) -> None:
        self.later(LEASE_SECONDS, self._expire)

    def stopped(self) -> None:
        if self._file:
            self._file.close()

    @handler
    def make_archive(self, message: MakeArchive) -> Archive:
        self._archive = self._archive or self._make()
        self._touched = monotonic()
        return self._archive

    @handler
    def read_archive(self, message: ReadArchive) -> bytes:
        if self._file is None:
            raise Refusal("not_found", f"{self.node.name} restarted, or waited too long. Ask for a new backup.")
        self._touched = monotonic()
        self._file.seek(message.offset)
        return self._file.read(CHUNK)

    @handler
    def drop_archive(self, message: DropArchive) -> None:
        self.stop()

    def _make(self) -> Archive:
        from gateway.backup.writing import write_archive

        self._disk.admit(size=2 * self._home.journal.stat().st_size)
        scratch = self._home.backups / self.address.rpartition("/")[2]
        try:
            scratch.mkdir(parents=True)
            self._file = TemporaryFile(dir=scratch)  # noqa: SIM115  # it has no name, so no crash leaves it behind
            left_out = write_archive(self._home, self._file, scratch)
            return Archive(self._file.tell(), left_out[:NAMED])
        except (BackupError, OSError) as error:
            raise Refusal("storage", f"The backup failed: {error}") from None
        finally:
            shutil.rmtree(scratch, ignore_errors=True)

    def _expire(self) -> None:
        if monotonic() - self._touched >= LEASE_SECONDS:
            self.stop()
        else:
            self.later(LEASE_SECONDS, self._expire)
