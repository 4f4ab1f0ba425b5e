"""Tells whose the processes are that write conversations, and when one of them ends."""

import os
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import psutil

from actors.store.messages import Writers
from wrappers.process.tree import run_of
from wrappers.store import Writer


class WriterWatch:
    def __init__(self, runs: Path, one_ended: Callable[[], None]) -> None:
        self._runs = runs
        self._one_ended = one_ended
        self._sessions: dict[psutil.Process, str | None] = {}

    def identify(self, seen: Iterable[Writer]) -> Writers:
        writers: Writers = {}
        for conversation, pid in seen:
            with suppress(psutil.Error):
                process = psutil.Process(pid)
                if process.status() != psutil.STATUS_ZOMBIE and (session := self._session(process)) is not None:
                    writers.setdefault(conversation, set()).add(session)
        return writers

    def _session(self, process: psutil.Process) -> str | None:
        """Return None for this host and its helpers, which never keep a conversation from being resumed."""
        if process in self._sessions:
            return self._sessions[process]
        run = Path(run_of(process.pid) or "/")
        if run.parent == self._runs:
            session = run.stem
        elif run.is_relative_to(self._runs.parent) or os.getpid() in (
            each.pid for each in (process, *process.parents())
        ):
            return None
        else:
            session = ""
        self._sessions[process] = session
        threading.Thread(target=self._await_end, args=[process], name=f"awaiting {process.pid}", daemon=True).start()
        return session

    def _await_end(self, process: psutil.Process) -> None:
        """A process that is killed changes no file."""
        process.wait()
        del self._sessions[process]
        self._one_ended()
