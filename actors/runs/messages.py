"""What the ``runs`` actor of a run's owner is asked. Each ask may be repeated, and answers with what is on disk."""

from actors.runs.shapes import ManagedRun, RunSpec
from bus.messages import Ask, Message
from wrappers.prompt import Identifier

RUNS = "runs"


class StartRun(Ask[ManagedRun], frozen=True, kw_only=True):
    """Answered once the run is stored; if it is refused, nothing has started. ``parent`` is a session of this host.

    A run that has this id is returned as it is. The runs of a workflow are not held to the fan-out limit.
    """

    id: Identifier
    spec: RunSpec
    parent: Identifier | None = None
    workflow: Identifier | None = None
    key: str | None = None
    depth: int = 1  # without a parent


class ReadRun(Ask[ManagedRun], frozen=True):
    """With ``wait``, answered when the run has ended, or as it is after that many seconds."""

    id: str
    wait: float = 0.0


class ListRuns(Ask[list[ManagedRun]], frozen=True, kw_only=True):
    """The newest first. ``prefix`` is the start of an id."""

    parent: str | None = None
    workflow: str | None = None
    prefix: str = ""
    limit: int = 100


class CancelRun(Ask[ManagedRun], frozen=True):
    """The run ends at once, and its child as soon as that one's host can be reached. An ended run stays as it is."""

    id: str
    reason: str = "It was cancelled."


class RetryRun(Ask[ManagedRun], frozen=True):
    """Follows the attempt with the number ``after`` by another, unless one has already followed it."""

    id: str
    after: int


class RunChanged(Message, frozen=True):
    """Published at the owner's ``runs`` address once a change is on disk. After a restart, read the run anew."""

    run: ManagedRun
