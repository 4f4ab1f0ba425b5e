"""The stores of one host: one for each folder, shared by the sessions in it."""

import hashlib
import logging
import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path

from actors.changes.store import Store
from actors.git import Git
from bus.messages import Refusal

log = logging.getLogger(__name__)
KEPT_DAYS = 30


class Stores:
    def __init__(self, path: Path, environment: Mapping[str, str], admit: Callable[[], None] = lambda: None) -> None:
        """``path`` lies directly in Outrider's home, which no snapshot includes. ``admit`` may refuse a snapshot."""
        self._admit = admit
        self._path = path
        self._git = Git.of_person(environment)
        self._persons_home = Path(environment.get("HOME", "/")).resolve()
        self._stores: dict[str, Store] = {}
        self._turns: dict[str, str] = {}

    def of(self, folder: str) -> Store:
        """``folder`` is a real path."""
        if self._persons_home.is_relative_to(folder) or Path(folder) in (self._path, self._path.parent):
            raise Refusal("too_large", "No snapshots are taken of a home folder, or of one above it.")
        git_dir = self._path / hashlib.sha256(os.fsencode(folder)).hexdigest()[:24]
        return self._stores.setdefault(folder, Store(folder, git_dir, self._path.parent, self._git, self._admit))

    def note_turn(self, session: str, folder: str | None) -> None:
        """Say in which folder a session has a turn open, if in any."""
        if folder:
            self._turns[session] = folder
        else:
            self._turns.pop(session, None)

    def sessions_at_work(self, folder: str) -> list[str]:
        """Those with a turn open in this folder, in one below it, or in one above it."""
        return [
            session
            for session, other in self._turns.copy().items()
            if os.path.commonpath([folder, other]) in (folder, other)
        ]

    def require_rest(self, folder: str) -> None:
        if busy := self.sessions_at_work(folder):
            raise Refusal("conflict", f"A turn of the session {busy[0]} runs in this folder. Wait, or stop it first.")

    def expire(self) -> None:
        for git_dir in self._path.glob("*/"):
            try:
                Store("", git_dir, self._path.parent, self._git, self._admit).expire(
                    time.time() - KEPT_DAYS * 24 * 3600
                )
            except Refusal as refusal:
                log.warning("Old snapshots in %s stay: %s", git_dir, refusal.reason)
