"""Keeps the last known sessions of each host on disk, so that a restarted hub still lists those of an absent one."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from actors import storage
from actors.session.summary import Session
from gateway.directory import Directory

log = logging.getLogger(__name__)
FIRST_SAVE_SECONDS, SAVE_SECONDS = 1.0, 15.0


class Remembered:
    """A cache: a file that is missing or damaged costs nothing but that list."""

    def __init__(self, folder: Path, directory: Directory) -> None:
        self._folder = folder
        self._directory = directory
        self._unsaved: set[str] = set()
        self._saved_at = -SAVE_SECONDS
        self._writer = ThreadPoolExecutor(1)

    def recall(self, host: str) -> list[Session]:
        try:
            return storage.load(self._folder / f"{host}.json", list[Session]) or []
        except OSError as error:
            log.warning("%s", error)
            return []

    def note_change(self, host: str) -> None:
        if not self._unsaved:
            loop = asyncio.get_running_loop()
            loop.call_at(max(loop.time() + FIRST_SAVE_SECONDS, self._saved_at + SAVE_SECONDS), self.save)
        self._unsaved.add(host)

    def save(self) -> None:
        self._saved_at = asyncio.get_running_loop().time()
        while self._unsaved:
            host = self._unsaved.pop()
            self._writer.submit(self._write, self._folder / f"{host}.json", self._directory.of_host(host))

    def _write(self, path: Path, sessions: list[Session]) -> None:
        try:
            self._folder.mkdir(exist_ok=True)
            if sessions:
                storage.save(path, sessions)
            else:
                path.unlink(missing_ok=True)
        except OSError as error:
            log.warning("%s could not be written: %s", path, error)
