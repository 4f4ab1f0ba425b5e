"""The part of the session actor that keeps what its agent shares: a task list, and published files."""

from actors.files.messages import Place
from actors.session import board
from actors.session.board import SharedTask, UseBoard
from actors.session.reader import SessionReader
from bus.actor import handler
from bus.messages import Ask, Refusal
from wrappers.timeline.items import Message


class AdmitPublished(Ask[None], frozen=True):
    """Refused if there is no room for a copy of this size."""

    size: int


class ShowPublished(Ask[None], frozen=True):
    card: Message


class LocatePublished(Ask[Place], frozen=True):
    id: str
    name: str


MAX_PUBLISHED = 256 << 20


class SessionSharing(SessionReader):
    @handler
    def use_board(self, message: UseBoard) -> list[SharedTask]:
        driver = self._existing()
        if board.apply(driver.conversation.record.board, self.id, message):
            driver.settle(save=True)
        return driver.conversation.record.board.tasks

    @handler
    def admit_published(self, message: AdmitPublished) -> None:
        record = self._existing().conversation.record
        self._machine.disk.admit()
        if record.published_bytes + message.size > MAX_PUBLISHED:
            raise Refusal("too_large", f"A session may publish {MAX_PUBLISHED >> 20} MiB in all.")
        record.published_bytes += message.size

    @handler
    def show_published(self, message: ShowPublished) -> None:
        driver = self._existing()
        driver.conversation.timeline.add(message.card)
        driver.settle(save=True)

    @handler
    def locate_published(self, message: LocatePublished) -> Place:
        return Place(str(self._machine.published), f"{message.id}/{message.name}")
