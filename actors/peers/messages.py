"""What a session is asked about its peers. Each ask may be repeated."""

from typing import Literal

from actors.peers.shapes import Outgoing, Peer, PeerMessage
from actors.session.summary import Session
from bus.messages import Ask

Receipt = Literal["queued", "paused"]
Posted = Literal[Receipt, "waiting"]


class LinkTo(Ask[Session], frozen=True):
    """Makes this session's half of a link. A message passes only where both halves exist."""

    peer: Peer


class UnlinkFrom(Ask[Session], frozen=True):
    session: str


class PostMessage(Ask[Posted], frozen=True):
    """To the sender's session. Answered after the first attempt; one that is ``waiting`` is tried again."""

    outgoing: Outgoing


class DeliverMessage(Ask[Receipt], frozen=True):
    """To the recipient's session. It is on disk before the reply."""

    message: PeerMessage
