"""The store actor: keeps the catalogue of one harness up to date. It asks nobody, and may hang with its disk."""

import logging
import math
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic, thread_time

import msgspec
from msgspec.structs import replace

from actors.machine import Machine
from actors.store.catalogue import Catalogue
from actors.store.messages import CONVERSATIONS, Locate, Located, StoreReport, Survey, Writers
from actors.store.watching import FolderWatch
from actors.store.writers import WriterWatch
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.supervisor import Cell
from wrappers.store import Description, Entry, StoreReader

log = logging.getLogger(__name__)

BATCH = 32
EAGER = 256
"""So many entries are described without a rest, since a first page waits for them."""
REST = 2.0
"""After those, it rests this many times as long as it worked, so that live sessions get the interpreter."""
SETTLE_SECONDS, MOST_SETTLE_SECONDS = 0.1, 2.0
WATCHING_SHARE = 0.003
"""Of a core. Changes gather for longer while they come so thick that taking them would cost more."""
POLL_SECONDS = 2.0
UNWATCHED_SECONDS = 60.0
TITLE_LENGTH = 200


class StoreActor(Actor):
    def __init__(self, cell: Cell, machine: Machine, catalogue: Catalogue) -> None:
        super().__init__(cell)
        self._harness = self.address.rpartition("/")[2]
        self._machine = machine
        self._catalogue = catalogue
        self._watch: FolderWatch | None = None
        self._writer_watch = WriterWatch(machine.runs, lambda: self.soon(self._note_writers))
        self._writers: Writers = {}
        self._changed: set[str] = set()
        self._problem: str | None = None
        self._scanned = -math.inf
        self._described = 0
        self._is_describing = self._is_polling = False

    @property
    def _reader(self) -> StoreReader:
        return self._machine.store_reader(self._harness)

    def started(self) -> None:
        with suppress(Refusal):  # its plugin has just gone
            self._start_over()

    def stopped(self) -> None:
        self._unwatch()

    @handler
    def survey(self, message: Survey) -> None:
        self._take_changes()
        self._report()

    @handler
    def locate(self, message: Locate) -> Located:
        self._take_changes()
        if message.afresh:
            self._note_writers()
        for _ in range(EAGER // BATCH):  # one that has just been written is among the first
            if self._backlog() is not None and not self._catalogue.find(self._harness, message.conversation):
                self._describe_batch()
        row = self._catalogue.find(self._harness, message.conversation)
        return Located(row and row.key, row and row.description, self._writers.get(message.conversation, set()))

    # Watching

    def _start_over(self) -> None:
        """Watch first, so that nothing falls between the scan and the watch."""
        self._unwatch()
        if not (folders := list(self._reader.watched())):
            return
        began = monotonic()
        try:
            self._watch = FolderWatch(folders)
            self._listen(self._watch)
        except OSError as error:
            log.debug("The store of %s cannot be watched: %s", self._harness, error)
        self._scan()
        if not (self._watch or self._is_polling):
            self._is_polling = True
            self.later(max(POLL_SECONDS, 20 * (monotonic() - began)), self._poll)

    def _poll(self) -> None:
        self._is_polling = False
        self._start_over()

    def _listen(self, watch: FolderWatch, gather: float = SETTLE_SECONDS) -> None:
        """The loop only waits. Changes gather in the kernel for a moment, and are read here."""
        loop, since = self.node.loop, monotonic()

        def stirred() -> None:
            loop.remove_reader(watch)
            self.later(max(SETTLE_SECONDS, since + gather - monotonic()), settled)

        def settled() -> None:
            began = thread_time()
            self._take_changes()
            if watch is self._watch:
                self._listen(watch, min((thread_time() - began) / WATCHING_SHARE, MOST_SETTLE_SECONDS))

        self.node.on_loop(loop.add_reader, watch, stirred)

    def _unwatch(self) -> None:
        watch, self._watch = self._watch, None
        if watch:
            self.node.on_loop(self.node.loop.remove_reader, watch)
            self.node.on_loop(watch.close)

    def _take_changes(self) -> None:
        try:
            paths = self._watch.changes() if self._watch else set()
        except OSError:
            paths = None
        if paths is None:
            self._start_over()
        elif paths or self._problem or (not self._watch and monotonic() - self._scanned > UNWATCHED_SECONDS):
            self._scan(paths)

    # Cataloguing

    def _scan(self, paths: Collection[Path] = ()) -> None:
        with self._noting_problem():
            changes = self._reader.rescan(paths) if paths and not self._problem else None
            if changes is None:
                self._scanned = monotonic()
                gone = self._catalogue.compare(self._harness, filter(_is_storable, self._reader.scan()))
            else:
                gone = [key for key, entry in changes.items() if not entry and key.isprintable()]
                self._catalogue.make_due(self._harness, filter(_is_storable, filter(None, changes.values())))
            self._changed |= self._catalogue.remove(self._harness, gone)
            self._find_writers()
        self._describe_batch()

    def _backlog(self) -> int | None:
        """When the newest entry was modified that is yet to be described."""
        return next((entry.modified for entry in self._catalogue.due(self._harness, 1)), None)

    def _describe_batch(self) -> None:
        began = thread_time()
        entries = self._catalogue.due(self._harness, BATCH)
        described = {entry: self._describe(entry) for entry in entries}
        self._catalogue.put(self._harness, described)
        self._changed |= {each.conversation for each in described.values() if isinstance(each, Description)}
        self._described += len(entries)
        self._report()
        if len(entries) == BATCH and not self._is_describing:
            self._is_describing = True
            self.later(0 if self._described < EAGER else REST * (thread_time() - began), self._describe_on)

    def _describe_on(self) -> None:
        self._is_describing = False
        self._describe_batch()

    def _describe(self, entry: Entry) -> Description | str | None:
        """Text says why it cannot be read."""
        try:
            if found := self._reader.describe(entry):
                found = replace(found, title=" ".join(found.title[: 4 * TITLE_LENGTH].split())[:TITLE_LENGTH])
                return msgspec.msgpack.decode(msgspec.msgpack.encode(found), type=Description)  # checks its types
        except Exception as error:
            log.warning("%s is left out of the conversations of %s: %r", entry.key, self._harness, error)
            return ascii(str(error))[1:-1][:TITLE_LENGTH]
        return None

    @contextmanager
    def _noting_problem(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._problem = f"{self._reader.harness.name}'s conversations cannot be listed: {error}"
        else:
            self._problem = None

    # Reporting

    def _note_writers(self) -> None:
        self._find_writers()
        self._report()

    def _find_writers(self) -> None:
        try:
            writers = self._writer_watch.identify(self._reader.writers())
            for conversation, session in self._in_our_terminals():
                writers.setdefault(conversation, set()).add(session)
        except Exception as error:
            log.warning("Who writes the conversations of %s is not known: %r", self._harness, error)
            return
        self._changed |= {each for each in writers | self._writers if writers.get(each) != self._writers.get(each)}
        self._writers = writers

    def _in_our_terminals(self) -> Iterator[tuple[str, str]]:
        """A session learns its terminal's conversation only at the end, and not every agent shows who writes."""
        terminal = self._reader.harness.terminal
        for run in self._machine.runs.iterdir():
            if terminal and terminal.conversation and (found := terminal.conversation(run, self._machine.environment)):
                yield found, run.stem

    def _report(self) -> None:
        corrupt = self._catalogue.count_problems(self._harness)
        report = StoreReport(self._harness, self._changed, self._backlog(), self._writers, self._problem, corrupt)
        self.tell(self.node.address(CONVERSATIONS), report)
        self._changed = set()


def _is_storable(entry: Entry) -> bool:
    return entry.key.isprintable()
