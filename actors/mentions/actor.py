"""The mentions actor. Folders are listed by workers, so that a large one holds up no search in another."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial

from actors.machine import Machine, absolute_folder
from actors.mentions.listing import list_files
from actors.mentions.matching import best_matches
from bus.actor import Actor, handler
from bus.codec import Envelope
from bus.messages import Ask, Refusal
from bus.supervisor import Cell

MENTIONS = "mentions"
MAX_MATCHES = 30
KEPT_SECONDS = 5.0
MAX_FOLDERS = 8


class MatchFiles(Ask[list[str]], frozen=True):
    cwd: str
    text: str


class MentionsActor(Actor):
    def __init__(self, cell: Cell, machine: Machine) -> None:
        super().__init__(cell)
        self._environment = machine.environment
        self._workers = ThreadPoolExecutor(MAX_FOLDERS, "list files")
        self._listings: dict[str, Future[list[str]]] = {}

    def stopped(self) -> None:
        self._workers.shutdown(wait=False, cancel_futures=True)

    @handler
    def match_files(self, message: MatchFiles) -> None:
        folder = absolute_folder(message.cwd)
        if not os.path.isdir(folder):
            raise Refusal("no_folder", f"There is no folder {folder}.")
        listing = self._listings.get(folder) or self._list(folder)
        answer = partial(self._answer, self.defer(), folder, message.text, listing)
        listing.add_done_callback(lambda _: self.soon(answer))

    def _list(self, folder: str) -> Future[list[str]]:
        if len(self._listings) >= MAX_FOLDERS:
            del self._listings[next(iter(self._listings))]
        listing = self._listings[folder] = self._workers.submit(list_files, folder, self._environment)
        listing.add_done_callback(lambda _: self.later(KEPT_SECONDS, partial(self._forget, folder, listing)))
        return listing

    def _forget(self, folder: str, listing: Future[list[str]]) -> None:
        if self._listings.get(folder) is listing:
            del self._listings[folder]

    def _answer(self, ask: Envelope, folder: str, text: str, listing: Future[list[str]]) -> None:
        matches = best_matches(listing.result(), text, MAX_MATCHES)
        # git lists a deleted file until its deletion is staged
        self.node.reply(ask, [path for path in matches if os.path.lexists(os.path.join(folder, path))])
