"""The attachments actor: a files actor whose uploads go to the store."""

from pathlib import Path

from actors.attachments.messages import STORE, BeginAttachment, DescribeAttachment
from actors.attachments.store import AttachmentStore
from actors.disk import Disk
from actors.files.actor import FilesActor
from actors.files.messages import SweepUploads
from actors.files.paths import refusing
from actors.files.upload import Destination
from bus.actor import handler
from bus.codec import Envelope
from bus.node import Node
from bus.supervisor import Cell
from wrappers.prompt import Attachment

SWEEP_SECONDS = 86400


def sweep_daily(node: Node, folder: Path) -> None:
    if folder.exists():
        node.send(Envelope(node.address(STORE), node.address(STORE), SweepUploads()))
    node.loop.call_later(SWEEP_SECONDS, sweep_daily, node, folder)


class AttachmentsActor(FilesActor):
    def __init__(self, cell: Cell, store: AttachmentStore, disk: Disk) -> None:
        super().__init__(cell, store.folder / ".uploads", disk)
        self._store = store

    def started(self) -> None:
        super().started()
        self._store.remove_abandoned()

    @handler
    def begin_attachment(self, message: BeginAttachment) -> None:
        self._disk.admit()
        with refusing(message.name):
            path = self._store.reserve(message.id, message.name)
            self.begin_upload(message.upload, Destination(path, overwrite=True, limit=message.limit))

    @handler
    def describe_attachment(self, message: DescribeAttachment) -> Attachment | None:
        with refusing(message.id):
            return self._store.describe(message.id, self.node.name)
