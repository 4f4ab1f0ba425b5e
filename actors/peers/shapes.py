"""What a session's record holds of other sessions."""

from typing import Annotated

from msgspec import Meta, Struct

from wrappers.prompt import Identifier, Sender

MessageText = Annotated[str, Meta(pattern=r"\S", max_length=20_000)]


class Peer(Struct, frozen=True):
    """A session that the person has linked to this one. ``title`` is what it was called then."""

    session: Identifier
    host: str
    title: str


class PeerMessage(Struct, frozen=True):
    """``id`` becomes that of its prompt, which is how the recipient knows a repeat."""

    id: Identifier
    sender: Sender
    text: MessageText


class Outgoing(Struct, frozen=True):
    session: Identifier
    host: str
    message: PeerMessage
    posted: int


class Peering(Struct):
    links: dict[str, Peer] = {}
    outbox: list[Outgoing] = []
    unattended: dict[str, int] = {}  # each sender's messages since the person last prompted, or ran the queue
