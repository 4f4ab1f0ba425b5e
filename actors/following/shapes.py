"""What a follower is told, and what it tells."""

from msgspec import Struct

from bus.messages import Message


class Follow(Message, frozen=True):
    """Starts the actor, which then keeps up by itself."""


class Indexing(Struct, frozen=True):
    """Work that is not done. It counts conversations, and ``problem`` says why it is not advancing."""

    host: str
    done: int = 0
    total: int = 0
    problem: str | None = None


class Job(Struct, frozen=True):
    """For the process. ``stores`` gets the ids of harnesses at each start. ``anew`` empties ``folder`` first."""

    host: str
    folder: str
    journal: str
    stores: list[str]
    reserve_mb: int
    catalogue: str = ""
    anew: bool = False
