"""The search actor: answers from the index, and runs the indexer whenever there is something new."""

import logging
import sqlite3
import subprocess
import sys
from functools import partial
from pathlib import Path
from threading import Thread
from time import monotonic
from typing import NamedTuple

import msgspec

from actors.journal.messages import JOURNAL, SessionSaved
from actors.machine import Machine
from actors.search.database import FILE, Unusable, opened
from actors.search.finding import find
from actors.search.shapes import Find, Found, Indexing, Job, KeepIndex
from actors.store.messages import CONVERSATIONS, ListConversations, StoresChanged
from bus.actor import Actor, handler
from bus.codec import Envelope
from bus.messages import Refusal
from bus.office import OFFICE, Subscribe
from bus.supervisor import Cell

log = logging.getLogger(__name__)

GATHER_SECONDS = 30.0
"""Changes wait this long for others, unless someone searches."""
PATIENCE = 2.0
"""A search waits for the indexer until that has run for this long."""
RETRY_SECONDS = 10.0


class _Waiting(NamedTuple):
    ask: Envelope
    message: Find
    deadline: float
    needs_next_run: bool  # something changed after the indexer had begun


class SearchActor(Actor):
    def __init__(self, cell: Cell, machine: Machine, job: Job) -> None:
        super().__init__(cell)
        self._machine, self._job, self._folder = machine, job, Path(job.folder)
        self._indexer: subprocess.Popen[bytes] | None = None
        self._began = 0.0
        self._progress = Indexing(job.host)
        self._is_behind = self._is_due = self._is_damaged = self._follows_stores = False
        self._running: dict[str, int] = {}  # how many turns each running session has begun
        self._waiting: list[_Waiting] = []

    def started(self) -> None:
        for topic in (JOURNAL, CONVERSATIONS):
            self.tell(self.node.address(OFFICE), Subscribe(self.node.address(topic)))

    def stopped(self) -> None:
        if self._indexer:
            self._indexer.kill()

    @handler
    def keep_index(self, message: KeepIndex) -> None:
        self._is_behind |= not self._began
        self._catch_up()

    @handler
    def session_saved(self, message: SessionSaved) -> None:
        session = message.session
        turns = self._running.pop(session.id, session.turns)
        if session.state == "running":
            self._running[session.id] = session.turns
        if session.state != "running" or session.turns != turns:
            self._note_change()

    @handler
    def stores_changed(self, message: StoresChanged) -> None:
        self._note_change()

    @handler
    def find(self, message: Find) -> None:
        if not self._follows_stores:  # they are watched from the first time that they are listed
            self._follows_stores = self._is_behind = True
            self.ask(self.node.address(CONVERSATIONS), ListConversations(1), lambda _: None)
        if not self._indexer:
            retry = self._progress.problem and monotonic() - self._began > RETRY_SECONDS
            self._is_behind |= bool(retry) or not (self._progress.problem or (self._folder / FILE).exists())
        self._catch_up()
        self._waiting.append(_Waiting(self.defer(), message, self._began + PATIENCE, self._is_behind))
        self._answer()

    # Indexing

    def _note_change(self) -> None:
        def gathered() -> None:
            self._is_due = False
            self._catch_up()

        self._is_behind = True
        if not self._is_due:
            self._is_due = True
            self.later(GATHER_SECONDS, gathered)

    def _catch_up(self) -> None:
        if self._indexer or not self._is_behind:
            return
        job = msgspec.structs.replace(self._job, anew=self._is_damaged)
        self._indexer = subprocess.Popen(
            [sys.executable, "-I", "-m", "actors.search.indexer", msgspec.json.encode(job)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=self._machine.environment,
        )
        self._is_behind = self._is_damaged = False
        self._began, self._progress = monotonic(), msgspec.structs.replace(self._progress, problem=None)
        self.later(PATIENCE + 0.01, self._answer)
        Thread(target=self._follow, args=[self._indexer], name="follow the indexer", daemon=True).start()

    def _follow(self, indexer: "subprocess.Popen[bytes]") -> None:
        last_words = ""
        with indexer:
            for line in indexer.stdout or ():
                try:
                    self.soon(partial(self._note_progress, msgspec.json.decode(line, type=Indexing)))
                except msgspec.DecodeError:
                    log.warning("The indexer says: %s", last_words := line.decode(errors="replace").rstrip())
        failure = f"The indexer ended with status {indexer.returncode}. {last_words}".strip()
        self.soon(partial(self._ended, failure if indexer.returncode else None))

    def _note_progress(self, progress: Indexing) -> None:
        self._progress = progress

    def _ended(self, failure: str | None) -> None:
        self._indexer = None
        if failure:
            self._progress = msgspec.structs.replace(self._progress, problem=failure)
        elif any(each.needs_next_run for each in self._waiting):
            self._catch_up()
        elif self._is_behind:
            self._note_change()
        self._answer()

    # Answering

    def _answer(self) -> None:
        waiting, self._waiting = self._waiting, []
        for each in waiting:
            if self._indexer and monotonic() < each.deadline:
                self._waiting.append(each)
                continue
            try:
                self.node.reply(each.ask, self._look_up(each.message))
            except sqlite3.DatabaseError as error:
                self.node.refuse(each.ask, Refusal("storage", f"The search index cannot be read: {error}."))

    def _look_up(self, message: Find) -> Found:
        try:
            with opened(self._folder, self._job.host) as database:
                found = find(database, self._job.host, message.wanted, message.below)
        except Unusable:
            found = Found()
            if not (self._indexer or self._progress.problem):
                self._is_behind = self._is_damaged = True
                self._catch_up()
        lacking = self._indexer or self._progress.problem
        return msgspec.structs.replace(found, indexing=self._progress if lacking else None)
