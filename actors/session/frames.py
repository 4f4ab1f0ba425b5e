"""What a watcher of a session receives. A session encodes each frame once, and gateways pass the bytes on."""

from typing import Annotated

import msgspec
from msgspec import Struct

from actors.session.summary import Session
from wrappers.timeline.items import Item
from wrappers.timeline.operations import Append, Put, Remove


class Cursor(Struct, frozen=True):
    """A place in a session's operations. Numbers of different epochs cannot be compared."""

    epoch: str
    seq: Annotated[int, msgspec.Meta(ge=0, le=2**53)]


class Meta(Struct, frozen=True, tag_field="op", tag="meta"):
    """Replace the session's summary."""

    session: Session


Operation = Put | Append | Remove | Meta


class Ops(Struct, frozen=True, tag="ops"):
    """Operations that directly follow the last frame. ``seq`` numbers the last of them."""

    session: str
    epoch: str
    seq: int
    ops: list[Operation]


class Page(Struct, frozen=True):
    """Consecutive items, oldest first. ``more`` says whether others lie beyond them, in the direction read."""

    items: list[Item]
    more: bool


class Snapshot(Struct, frozen=True, tag="snapshot"):
    """Replaces all that a client holds of a session.

    ``page`` is the end of the timeline, and ``open`` the open items that come before that page.
    """

    session: str
    epoch: str
    seq: int
    summary: Session
    page: Page
    open: list[Item]
