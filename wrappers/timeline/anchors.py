"""Places in an agent's own conversations, from which it can start a new one."""

from msgspec import Struct


class Anchor(Struct, frozen=True):
    """The agent's ``conversation`` up to and including ``at``, which only its wrapper can read.

    Without ``at`` it is all that the conversation holds when it is read. Without either it is an empty context.
    """

    conversation: str | None = None
    at: str | None = None

    @property
    def is_fixed(self) -> bool:
        """Whether it still means the same once the conversation has gone on."""
        return self.at is not None or self.conversation is None
