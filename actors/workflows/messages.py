"""What the hub's ``workflows`` actor is asked. Each ask may be repeated, and answers with what is on disk."""

from actors.workflows.plan import Plan
from actors.workflows.shapes import Workflow, WorkflowGraph, WorkflowParent
from bus.messages import Ask, Secret
from wrappers.documents import Document
from wrappers.prompt import Identifier

WORKFLOWS = "workflows"
LONGEST_WAIT = 25.0


class StartWorkflow(Ask[Workflow], frozen=True):
    """Answered once it is stored; if it is refused, nothing has started. Refusals name lines of ``source``."""

    id: Identifier
    plan: Secret[Plan]
    source: Secret[Document | None] = None
    parent: WorkflowParent | None = None


class ListWorkflows(Ask[list[Workflow]], frozen=True):
    """The newest first. ``prefix`` is the start of an id."""

    prefix: str = ""
    limit: int = 100


class ReadWorkflow(Ask[WorkflowGraph], frozen=True):
    """Gives the tasks that have changed since the revision ``after``, and waits up to ``wait`` seconds for one."""

    id: str
    after: int = 0
    wait: float = 0.0


class AwaitWorkflow(Ask[Workflow], frozen=True):
    """Answered when it has ended, or as it is after ``wait`` seconds."""

    id: str
    wait: float = 0.0


class CollectResults(Ask[str], frozen=True):
    """Takes an ended workflow's results for its parent's tool call, so that no notification brings them.

    With ``again``, they are given even if one does.
    """

    id: str
    again: bool = False


class CancelWorkflow(Ask[Workflow], frozen=True):
    id: str
    reason: str = "The workflow was cancelled."


class RetryWorkflow(Ask[Workflow], frozen=True):
    """Tries ``keys`` again, or all that did not complete, unless there have been more than ``after`` retries."""

    id: str
    after: int
    keys: tuple[str, ...] = ()
    parent_stops: int = 0
