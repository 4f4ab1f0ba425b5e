"""Runs a follower's process whenever a session or a store has something new."""

import logging
import subprocess
import sys
from collections.abc import Callable
from functools import partial
from threading import Thread
from time import monotonic
from typing import ClassVar, NamedTuple

import msgspec
from msgspec.structs import replace

from actors.following.shapes import Follow, Indexing, Job
from actors.journal.messages import JOURNAL, SessionSaved
from actors.machine import Machine
from actors.store.messages import CONVERSATIONS, ListConversations, StoresChanged
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.office import OFFICE, Subscribe
from bus.supervisor import Cell

log = logging.getLogger(__name__)

GATHER_SECONDS = 30.0
"""Changes wait this long for others, unless someone asks."""
PATIENCE = 2.0
"""A question waits for the process until that has run for this long."""
RETRY_SECONDS = 10.0


class _Waiting(NamedTuple):
    answer: Callable[[], None]
    deadline: float
    needs_next_run: bool  # something changed after the process had begun


class Follower(Actor):
    module: ClassVar[str]
    """Of the process. It takes a ``Job``, and writes lines for ``digest``."""

    def __init__(self, cell: Cell, machine: Machine, job: Job) -> None:
        super().__init__(cell)
        self.job = job
        self.machine = machine
        self._process: subprocess.Popen[bytes] | None = None
        self._began = 0.0
        self._progress = Indexing(job.host)
        self._is_behind = self._is_due = self.follows_stores = False
        self._running: dict[str, int] = {}  # how many turns each running session has begun
        self._waiting: list[_Waiting] = []

    def started(self) -> None:
        for topic in (JOURNAL, CONVERSATIONS):
            self.tell(self.node.address(OFFICE), Subscribe(self.node.address(topic)))

    def stopped(self) -> None:
        if self._process:
            self._process.kill()

    def digest(self, line: bytes) -> Indexing:
        """Runs on a thread of its own. The process waits for it, and is ended if it refuses."""
        return msgspec.json.decode(line, type=Indexing)

    @handler
    def follow(self, message: Follow) -> None:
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

    # For subclasses

    @property
    def lack(self) -> Indexing | None:
        return self._progress if self._process or self._progress.problem else None

    def follow_stores(self) -> None:
        """They are watched from the first time that they are listed."""
        if not self.follows_stores:
            self.follows_stores = True
            self.ask(self.node.address(CONVERSATIONS), ListConversations(1), lambda _: None)
            self.run_again()

    def run_again(self, *, anew: bool = False) -> None:
        self._is_behind = True
        self._catch_up(anew=anew)

    def when_current(self, answer: Callable[[], None]) -> None:
        """Call ``answer`` once all changes so far are taken in, or patience has run out."""
        is_first = not self.follows_stores  # sessions are about to learn what the stores gained while the host was down
        self.follow_stores()
        if self._progress.problem and not self._process:
            self._is_behind |= monotonic() - self._began > RETRY_SECONDS
        self._catch_up()
        self._waiting.append(_Waiting(answer, self._began + PATIENCE, self._is_behind or is_first))
        self._answer()

    # Running the process

    def _note_change(self) -> None:
        def gathered() -> None:
            self._is_due = False
            self._catch_up()

        self._is_behind = True
        if not self._is_due:
            self._is_due = True
            self.later(GATHER_SECONDS, gathered)

    def _catch_up(self, *, anew: bool = False) -> None:
        if self._process or not self._is_behind:
            return
        job = replace(self.job, stores=list(self.machine.with_stores()), anew=anew)
        self._process = subprocess.Popen(
            [sys.executable, "-I", "-m", self.module, msgspec.json.encode(job)],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=self.machine.environment,
        )
        self._is_behind = False
        self._began, self._progress = monotonic(), replace(self._progress, problem=None)
        self.later(PATIENCE + 0.01, self._answer)
        Thread(target=self._listen, args=[self._process], name=f"listen to {self.module}", daemon=True).start()

    def _listen(self, process: "subprocess.Popen[bytes]") -> None:
        last_words, failure = "", None
        with process:
            for line in process.stdout or ():
                try:
                    self.soon(partial(self._note_progress, self.digest(line)))
                except msgspec.DecodeError:
                    log.warning("%s says: %s", self.module, last_words := line.decode(errors="replace").rstrip())
                except Refusal as refusal:
                    failure = refusal.reason
                    process.kill()
                    break
        if process.returncode and not failure:
            failure = f"Its process ended with status {process.returncode}. {last_words}".strip()
        self.soon(partial(self._ended, failure))

    def _note_progress(self, progress: Indexing) -> None:
        self._progress = progress

    def _ended(self, failure: str | None) -> None:
        self._process = None
        if failure:
            self._progress = replace(self._progress, problem=failure)
        elif any(each.needs_next_run for each in self._waiting):
            self._catch_up()
        elif self._is_behind:
            self._note_change()
        self._answer()

    def _answer(self) -> None:
        waiting, self._waiting = self._waiting, []
        for each in waiting:
            if self._process and monotonic() < each.deadline:
                self._waiting.append(each)
            else:
                each.answer()
