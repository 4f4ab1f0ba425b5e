"""The commands and sub-agents that an agent runs as tasks of their own."""

from typing import Literal

from msgspec import Struct

MAX_TASKS = 100

TaskKind = Literal["command", "agent", "other"]


class Task(Struct, frozen=True):
    """Running work that can be stopped by itself. Unless it is in the ``background``, the agent waits for it.

    ``item`` is the id of the tool call that began it, and ``started`` is by the host's clock.
    """

    id: str
    kind: TaskKind
    title: str
    background: bool
    started: int
    item: int | None = None
