"""The terminals actor: stands between this host's holders and their viewers.

Output is read by offset and keys carry theirs, so any ask may come twice, and a restart here loses nothing.
"""

from contextlib import suppress
from functools import partial
from typing import Annotated

from msgspec import Meta, Struct

from actors.machine import Machine
from bus.actor import LoopActor, handler
from bus.codec import Envelope
from bus.messages import Ask, Refusal
from bus.supervisor import Cell
from wrappers.prompt import Identifier
from wrappers.terminal import controls, scrollback
from wrappers.terminal.escapes import whole_length, without_queries

TERMINALS = "terminals"
WAIT_SECONDS = 20.0
REMEMBERED_LEADS = 1_024

Offset = Annotated[int, Meta(ge=0, le=2**53)]
Cells = Annotated[int, Meta(ge=2, le=1_000)]


class Output(Struct, frozen=True):
    """Leads to ``offset``, where the terminal has got to ``end``. With ``fresh``, it starts from a blank screen."""

    data: bytes
    offset: int
    end: int
    fresh: bool = False

    @classmethod
    def of(cls, data: bytes, offset: int, end: int, fresh: bool, live_from: int | None, modes: bytes = b"") -> "Output":
        """Show ``data``, which starts at ``offset``, without the queries that are too old to be answered."""
        old = len(data) if fresh or live_from is None else max(0, live_from - offset)
        shown = modes * fresh + without_queries(data[:old]) + data[old:]
        return cls(shown, offset + len(data), max(end, offset + len(data)), fresh)


class ReadTerminal(Ask[Output], frozen=True):
    """With no ``offset``, reads from the oldest that is kept. ``wait`` holds back an empty answer for a while."""

    session: Identifier
    viewer: Offset
    offset: Offset | None
    live_from: Offset | None  # queries before this are old, and with none they all are
    wait: bool = False
    hurry: bool = False  # skip to the tail, if that is far


class TypeKeys(Ask[int], frozen=True):
    """Sets the size, then types. Answered with the number of bytes that there was room for."""

    session: Identifier
    viewer: Offset
    offset: Offset
    keys: bytes
    size: tuple[Cells, Cells] | None
    redraw: bool = False


class TerminalsActor(LoopActor):
    def __init__(self, cell: Cell, machine: Machine) -> None:
        super().__init__(cell)
        self._machine = machine
        self._watches: dict[str, int] = {}
        self._waiting: dict[str, list[tuple[Envelope, ReadTerminal]]] = {}
        self._leads: dict[str, int] = {}
        """The last viewer to type or resize. Only it is shown queries, so that each gets one answer."""

    def stopped(self) -> None:
        for session in list(self._watches):
            self._end_watch(session)

    @handler
    def read_terminal(self, message: ReadTerminal) -> Output | None:
        session = message.session
        if session not in self._watches:
            bell = self._machine.terminals / session / scrollback.BELL
            bell.parent.mkdir(0o700, parents=True, exist_ok=True)
            bell.touch(0o600)
            self._watches[session] = self._machine.watcher.watch(bell, lambda: self.soon(partial(self._wake, session)))
            self.later(WAIT_SECONDS, partial(self._end_watch, session))
        output = self._read(message)
        if message.wait and output.offset == message.offset:
            self._waiting.setdefault(session, []).append((self.defer(), message))
        return output

    @handler
    def type_keys(self, message: TypeKeys) -> int:
        self._leads.pop(message.session, None)
        self._leads[message.session] = message.viewer
        if len(self._leads) > REMEMBERED_LEADS:
            del self._leads[next(iter(self._leads))]
        size = [controls.size_record(*message.size, redraw=message.redraw)] if message.size else []
        keys = controls.key_records(message.viewer, message.offset, message.keys)
        try:
            sent = controls.send(self._folder(message.session), [*size, *keys])
        except OSError:
            raise Refusal("not_running", "The terminal is not running.") from None
        return min(len(message.keys), max(0, sent - len(size)) * controls.KEYS_IN_A_RECORD)

    def _wake(self, session: str) -> None:
        for ask, message in self._waiting.pop(session, ()):
            self.node.reply(ask, self._read(message))

    def _end_watch(self, session: str) -> None:
        """Viewers that are still there ask again, so nothing is held for long on behalf of one that has gone."""
        self._machine.watcher.unwatch(self._watches.pop(session))
        self._wake(session)

    def _folder(self, session: str) -> str:
        return str(self._machine.terminals / session)

    def _read(self, message: ReadTerminal) -> Output:
        with suppress(FileNotFoundError):  # a flood has overtaken this read, and the next will skip
            if kept := scrollback.segments(self._folder(message.session)):
                return self._read_kept(message, kept)
        return Output(b"", message.offset or 0, message.offset or 0, fresh=message.offset is None)

    def _read_kept(self, message: ReadTerminal, kept: list[int]) -> Output:
        folder, offset, tail = self._folder(message.session), message.offset, kept[-2:][0]
        end = scrollback.end_of(folder, kept[-1])
        if offset is None or offset > end:
            offset = kept[0]
        elif offset < (tail if message.hurry else kept[0]):
            offset = tail
        fresh = offset != message.offset
        segment = max(start for start in kept if start <= offset)
        modes, data = scrollback.read_segment(folder, segment, offset)
        if segment == kept[-1]:  # it may be seen in the middle of a write
            data = data[: whole_length(data)]
        leads = self._leads.get(message.session, message.viewer) == message.viewer
        return Output.of(data, offset, end, fresh, message.live_from if leads else None, modes)
