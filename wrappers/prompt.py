"""What a person sends to an agent."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Identifier = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]+$(?!\n)", max_length=64)]

ImageType = Literal["image/png", "image/jpeg", "image/gif", "image/webp"]


class Image(Struct, frozen=True, forbid_unknown_fields=True):
    """An image. In JSON, ``data`` is base64."""

    media_type: ImageType
    data: bytes


class Attachment(Struct, frozen=True):
    """A file that ``host`` keeps at ``path`` for a prompt. ``image`` is its media type, if it is one by its content."""

    id: Identifier
    host: str
    name: str
    size: int
    path: str
    image: ImageType | None


class Handoff(Struct, frozen=True):
    """The session that a prompt continues, and a digest of its transcript. ``moved``: it is on another host."""

    session: Identifier
    title: str
    harness: str
    host: str
    cwd: str
    moved: bool
    digest: str


class Review(Struct, frozen=True):
    """``ref`` is the base branch or the commit. A custom review's instructions are its prompt's text."""

    target: Literal["working_tree", "branch", "commit", "custom"]
    ref: str = ""


class Sender(Struct, frozen=True):
    """The session whose agent wrote a message, and what that session is to the one that gets it."""

    session: Identifier
    title: str
    harness: str
    host: str
    relation: Literal["parent", "child", "peer"]


class Prompt(Struct, frozen=True):
    id: Identifier
    text: str
    images: tuple[Image, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    handoff: Handoff | None = None
    review: Review | None = None
    by_outrider: bool = False  # and not by the person
    notification: bool = False  # one of Outrider's, or a batch of them
    sender: Sender | None = None
    plugin: str | None = None  # that wrote it
