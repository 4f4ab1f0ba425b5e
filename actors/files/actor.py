"""The files actor. Each session has its own while it is in use, so that a hung disk holds up nothing else.

To send uploads elsewhere, handle a message that chooses a ``Destination`` and calls ``begin_upload``, as ``begin_save``
does. The gateway's ``send_upload`` does the rest.
"""

from contextlib import suppress
from pathlib import Path
from time import monotonic

from actors.disk import Disk
from actors.files.messages import (
    BeginSave,
    DescribeFile,
    FileInfo,
    FinishUpload,
    ListFolder,
    Listing,
    ReadChunk,
    ReleaseUpload,
    SweepUploads,
    Uploaded,
    WriteChunk,
    files_address,
)
from actors.files.paths import refusing, resolve
from actors.files.reading import describe, list_folder, read_chunk
from actors.files.upload import Destination, Upload, discard_noted
from bus.actor import Actor, handler
from bus.codec import Envelope
from bus.messages import Refusal
from bus.node import Node
from bus.supervisor import Cell

IDLE_SECONDS = 30.0
LEASE_SECONDS = 600.0
"""An upload that gets no chunk for this long is dropped: whoever sent it has gone."""


def sweep_uploads(node: Node, notes: Path) -> None:
    """Have the unfinished files of the host's last run removed."""
    for session_id in {note.parent.name for note in notes.glob("*/*")}:
        address = files_address(node.name, session_id)
        node.send(Envelope(address, address, SweepUploads()))


class FilesActor(Actor):
    def __init__(self, cell: Cell, notes: Path, disk: Disk) -> None:
        super().__init__(cell)
        self._disk = disk
        self.session_id = self.address.rpartition("/")[2]
        self._notes = notes / self.session_id
        self._uploads: dict[str, Upload] = {}

    def started(self) -> None:
        for note in list(self._notes.glob("*")):
            discard_noted(note)
        self.later(IDLE_SECONDS, self._tidy)

    def stopped(self) -> None:
        for name in list(self._uploads):
            self._drop(name)
        with suppress(OSError):  # there was no upload, or one could not be removed
            self._notes.rmdir()

    @handler
    def list_folder(self, message: ListFolder) -> Listing:
        with refusing(message.place.path):
            return list_folder(message.place, message.after, message.limit)

    @handler
    def describe_file(self, message: DescribeFile) -> FileInfo:
        with refusing(message.place.path):
            return describe(resolve(message.place).stat())

    @handler
    def read_chunk(self, message: ReadChunk) -> bytes:
        with refusing(message.place.path):
            return read_chunk(message.place, message.version, message.offset)

    @handler
    def begin_save(self, message: BeginSave) -> None:
        with refusing(message.place.path):
            self.begin_upload(message.upload, Destination(resolve(message.place), message.version, message.overwrite))

    def begin_upload(self, name: str, destination: Destination) -> None:
        if name not in self._uploads:
            self._disk.admit()
            self._uploads[name] = Upload(destination, self._notes / name)

    @handler
    def write_chunk(self, message: WriteChunk) -> None:
        upload = self._existing(message.upload)
        self._disk.admit()
        with refusing(upload.destination.name):
            upload.write(message.offset, message.data)

    @handler
    def finish_upload(self, message: FinishUpload) -> Uploaded:
        upload = self._existing(message.upload)
        with refusing(upload.destination.name):
            return upload.finish()

    @handler
    def release_upload(self, message: ReleaseUpload) -> None:
        self._drop(message.upload)

    @handler
    def sweep(self, message: SweepUploads) -> None:
        """``started`` has done it."""

    def _existing(self, name: str) -> Upload:
        if name not in self._uploads:
            raise Refusal("upload_lost", f"{self.node.name} restarted, or waited too long for the file. Send it again.")
        return self._uploads[name]

    def _drop(self, name: str) -> None:
        if upload := self._uploads.pop(name, None):
            upload.discard()

    def _tidy(self) -> None:
        for name, upload in list(self._uploads.items()):
            if monotonic() - upload.touched > LEASE_SECONDS:
                self._drop(name)
        if self._uploads:
            self.later(IDLE_SECONDS, self._tidy)
        else:
            self.stop()
