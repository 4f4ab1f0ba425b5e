"""What is stored and told of rewinds and forks."""

from msgspec import Struct
from msgspec.structs import replace

from wrappers.timeline.anchors import Anchor


class Redoable(Struct, frozen=True):
    """What a redo would bring back of the last rewind, which went to just before ``turn``.

    Once another turn has begun it is no longer ``fresh``, and only files can come back.
    """

    turn: int
    conversation: bool
    files: bool
    fresh: bool


class Context(Struct, frozen=True):
    """What the agent remembers."""

    conversation: str | None
    tip: Anchor | None
    turns: int
    context_used: int | None = None


class Undone(Struct, frozen=True):
    """What one rewind took away. The journal keeps its items under ``number``."""

    number: int
    turn: int
    turns_left: int | None  # None once another turn has begun
    conversation: Context | None = None
    prompt_id: str | None = None  # of the prompt that was cut off
    files: str | None = None  # the snapshot of the folder just before the rewind
    rewound_files: str | None = None  # the snapshot that replaced it


class Rewinds(Struct):
    made: int = 0
    undone: list[Undone] = []  # the last is the next to redo
    left_conversations: set[str] = set()  # ids of the agent's that were this session's

    def redoable(self, turns: int) -> Redoable | None:
        if not self.undone:
            return None
        last = self.undone[-1]
        return Redoable(last.turn, bool(last.conversation), bool(last.files), fresh=last.turns_left == turns)

    def expire(self, turns: int) -> None:
        """A new turn ends the redo of conversations. Files stay, since hand edits may exist nowhere else."""
        if self.undone and self.undone[-1].turns_left not in (turns, None):
            self.undone = [replace(each, turns_left=None, conversation=None) for each in self.undone if each.files]


class ForkOrigin(Struct, frozen=True):
    """The first ``turns`` of a fork, and its items up to ``last_item``, are copies from ``session``."""

    session: str
    turns: int
    last_item: int
