"""What is asked about changes: a session names the snapshots, and its host's changes actor compares them."""

from msgspec import Struct

from actors.changes.shapes import Difference, Patch
from bus.messages import Ask

CHANGES = "changes"


class Span(Struct, frozen=True):
    """Two snapshots of a folder. Without ``new`` the second is of the folder as it is now."""

    folder: str
    old: str
    new: str | None = None


class FindSpan(Ask[Span | None], frozen=True):
    """Of a turn, or else of the whole session. None means that nothing has changed."""

    turn: int | None


class Compare(Ask[Difference], frozen=True):
    span: Span


class ReadPatch(Ask[Patch], frozen=True):
    folder: str
    old_blob: str | None
    new_blob: str | None
