"""What the store actors and the conversations actor are asked, and what they publish."""

from typing import ClassVar

from msgspec import Struct

from actors.session.messages import GATEWAY
from actors.store.shapes import Conversations, Place
from bus.messages import Ask, Message
from wrappers.store import Description

STORE, CONVERSATIONS = "store", "conversations"

Writers = dict[str, set[str]]
"""By conversation: for each process that writes it, the session of ours that it runs in, or else an empty string."""


class ListConversations(Ask[Conversations], frozen=True):
    """Those of one host that belong to no session. ``reference`` is the start of an id, or a title."""

    limit: int
    before: Place | None = None
    harness: str | None = None
    cwd: str | None = None
    reference: str | None = None
    survey: bool = True  # False starts no store, and waits for none


class StoresChanged(Message, frozen=True):
    """Published by the conversations actor when it might list something else."""

    from_hosts: ClassVar[str] = GATEWAY


class Survey(Message, frozen=True):
    """Starts a store actor, and has it report. One that has nothing to watch scans, unless it just has."""


class StoreReport(Message, frozen=True):
    """From a store actor. Entries modified up to the time ``backlog`` are yet to be described."""

    harness: str
    changed: set[str]  # conversations
    backlog: int | None
    writers: Writers
    problem: str | None
    corrupt: int  # entries that could not be described


class Located(Struct, frozen=True):
    """A conversation's entry, unless the store has none, and who writes it."""

    key: str | None = None
    description: Description | None = None
    writers: set[str] = set()


class Locate(Ask[Located], frozen=True):
    """``afresh`` looks for writers again, even if no file has changed."""

    conversation: str
    afresh: bool = False


class ConversationChanged(Message, frozen=True):
    """Tells a session that its conversation, or who writes it, has changed in the store."""


class Import(Ask[None], frozen=True):
    """Has a session copy what it lacks from the store into the journal. Repeating it changes nothing."""
