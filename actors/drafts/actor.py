"""The drafts actor: keeps each draft in a file of its own, and is the one place where edits are merged."""

from pathlib import Path
from typing import Literal

from msgspec import Struct

from actors.drafts.merge import merge
from actors.drafts.messages import MAX_DRAFT, Draft, DraftContent, EditDraft, ReadDraft
from actors.storage import load, save
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.supervisor import Cell

REMEMBERED_EDITS = 256


class _Stored(Struct, frozen=True):
    format: Literal[1] = 1
    revision: int = 0
    content: DraftContent = DraftContent()
    edits: tuple[str, ...] = ()  # the ids of the last ones, which outlive the text so that a retry cannot revive it


class DraftsActor(Actor):
    def __init__(self, cell: Cell, folder: Path) -> None:
        super().__init__(cell)
        self._folder = folder

    def started(self) -> None:
        self._folder.mkdir(mode=0o700, exist_ok=True)

    @handler
    def read_draft(self, message: ReadDraft) -> Draft:
        stored = self._load(message.key)
        return Draft(message.key, stored.revision, stored.content)

    @handler
    def edit_draft(self, message: EditDraft) -> Draft:
        stored, edit = self._load(message.key), message.edit
        if edit.id not in stored.edits:
            content = merge(edit.base, stored.content, edit.content)
            if len(content.text) > MAX_DRAFT:
                raise Refusal("too_large", f"A draft may have {MAX_DRAFT:,} characters.")
            stored = _Stored(1, stored.revision + 1, content, (*stored.edits, edit.id)[-REMEMBERED_EDITS:])
            try:
                save(self._path(message.key), stored)
            except OSError as error:
                raise Refusal("storage", f"The draft could not be saved: {error.strerror}.") from None
        return Draft(message.key, stored.revision, stored.content)

    def _load(self, key: str) -> _Stored:
        try:
            return load(self._path(key), _Stored) or _Stored()
        except OSError as error:
            raise Refusal("storage", f"The draft could not be read: {error}") from None

    def _path(self, key: str) -> Path:
        return self._folder / f"{key}.json"
