"""The notifications that a session's agent has yet to get."""

from typing import Literal

from msgspec import Struct

from bus.messages import Secret
from wrappers.prompt import Prompt
from wrappers.timeline.items import User

PREVIEW_LENGTH = 200
Until = Literal["batch", "tool_call", "turn_end", "prompt"]


class Waiting(Struct, frozen=True):
    """Its text is kept as the prompt with this id."""

    id: str
    preview: str

    @classmethod
    def of(cls, prompt: Prompt) -> "Waiting":
        return cls(prompt.id, prompt.text.lstrip()[:PREVIEW_LENGTH])


class PendingNotifications(Struct, frozen=True):
    """What they wait for: more of a burst, a tool call to steer at, the turn's end, or the next prompt."""

    count: int
    preview: Secret[str]
    until: Until


class Notifications(Struct):
    waiting: list[Waiting] = []
    held: bool = False  # since Stop, close or a failure, so that nothing but a prompt starts the agent
    due_at: int = 0
    told: bool = False  # the timeline says that they wait for the turn's end
    carried: tuple[str, User] | None = None  # the last prompt that took a batch along, and that batch's item
