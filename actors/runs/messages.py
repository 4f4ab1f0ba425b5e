"""What the ``runs`` actor of a run's owner is asked. Each ask may be repeated, and answers with what is on disk."""

from actors.runs.shapes import ManagedRun, RunSpec
from bus.messages import Ask
from wrappers.prompt import Identifier
from wrappers.timeline.runs import RunState, Waiting

RUNS = "runs"


class StartRun(Ask[ManagedRun], frozen=True, kw_only=True):
    """Answered once the run is stored; if it is refused, nothing has started. ``parent`` is a session of this host.

    A run that has this id is returned as it is. With ``parent_stops``, it is cancelled if its parent has been
    stopped more often than that. The results of a workflow's runs go to the workflow, and not to their parent.
    """

    id: Identifier
    spec: RunSpec
    parent: Identifier | None = None
    workflow: Identifier | None = None
    key: str | None = None
    depth: int = 1  # without a parent
    parent_stops: int | None = None


class ReadRun(Ask[ManagedRun], frozen=True):
    """With ``wait``, answered when the run has ended, or as it is after that many seconds.

    With ``unlike``, also as soon as its state and what it waits for are others than those.
    """

    id: str
    wait: float = 0.0
    unlike: tuple[RunState, Waiting | None] | None = None


class ListRuns(Ask[list[ManagedRun]], frozen=True, kw_only=True):
    """The newest first. ``prefix`` is the start of an id."""

    parent: str | None = None
    workflow: str | None = None
    prefix: str = ""
    loose: bool = False  # only those of no workflow
    limit: int = 100


class CancelRun(Ask[ManagedRun], frozen=True):
    """The run ends at once, and its child as soon as that one's host can be reached. An ended run stays as it is."""

    id: str
    reason: str = "It was cancelled."


class RetryRun(Ask[ManagedRun], frozen=True):
    """Follows the attempt with the number ``after`` by another, unless one has already followed it."""

    id: str
    after: int
    parent_stops: int | None = None
