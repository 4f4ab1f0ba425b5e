"""What the drafts actor is asked."""

from typing import Annotated

from msgspec import Meta, Struct

from bus.messages import Ask
from wrappers.prompt import Attachment, Identifier

DRAFTS = "drafts"
NEW_SESSION = "@new"
"""The key of the new-session form's draft. No session can have this id."""
MAX_DRAFT = 1_000_000

DraftKey = Annotated[str, Meta(pattern=r"^(@new|[A-Za-z0-9_-]+)$(?!\n)", max_length=64)]


class DraftContent(Struct, frozen=True, forbid_unknown_fields=True):
    text: str = ""
    attachments: tuple[Attachment, ...] = ()


class Draft(Struct, frozen=True, tag="draft"):
    """An unsent prompt. ``key`` is a session's id, or ``@new``. ``revision`` grows with each change."""

    key: str
    revision: int
    content: DraftContent


class DraftEdit(Struct, frozen=True, forbid_unknown_fields=True):
    """The writer changed ``base`` into ``content``. What others changed meanwhile is kept too.

    Sending the same ``id`` again has no further effect.
    """

    id: Identifier
    base: DraftContent
    content: DraftContent


class ReadDraft(Ask[Draft], frozen=True):
    key: DraftKey


class EditDraft(Ask[Draft], frozen=True):
    """Acknowledged once the draft is on disk."""

    key: DraftKey
    edit: DraftEdit
