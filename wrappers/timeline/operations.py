"""The changes that bring a client's copy of a timeline up to date."""

from msgspec import Struct

from wrappers.timeline.items import Item


class Put(Struct, frozen=True, tag_field="op", tag="put", gc=False):
    """Add an item, or replace the one with its id."""

    item: Item


class Append(Struct, frozen=True, tag_field="op", tag="append", gc=False):
    """Add to the ``text`` of an open item."""

    id: int
    text: str


class Remove(Struct, frozen=True, tag_field="op", tag="remove", gc=False):
    """Take back an item."""

    id: int


ItemOperation = Put | Append | Remove
