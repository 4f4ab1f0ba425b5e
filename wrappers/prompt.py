"""What a person sends to an agent."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Identifier = Annotated[str, Meta(pattern=r"^[A-Za-z0-9_-]+$(?!\n)", max_length=64)]


class Image(Struct, frozen=True, forbid_unknown_fields=True):
    """An image. In JSON, ``data`` is base64."""

    media_type: Literal["image/png", "image/jpeg", "image/gif", "image/webp"]
    data: bytes


class Prompt(Struct, frozen=True):
    id: Identifier
    text: str
    images: tuple[Image, ...] = ()
