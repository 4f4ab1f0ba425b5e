"""The kinds of item on a timeline."""

from typing import Any, Literal

from msgspec import Struct

from wrappers.prompt import Attachment, Handoff, Sender
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.runs import Report, RunState, Waiting

Decision = Literal["once", "always", "deny"]
Outcome = Literal["completed", "interrupted", "failed"]
ToolCategory = Literal["execute", "read", "edit", "search", "web", "fetch", "image", "sleep", "agent", "other"]


class Diff(Struct, frozen=True):
    """A change to one file, as the hunks of a unified diff."""

    path: str
    patch: str


class Link(Struct, frozen=True):
    """A page that a web search found."""

    url: str
    title: str = ""


class Usage(Struct, frozen=True):
    """Tokens. No token is in two fields, and a count that the agent does not give is null."""

    input: int | None = None
    cache_read: int | None = None
    cache_write: int | None = None
    output: int | None = None
    reasoning: int | None = None


class Failure(Struct, frozen=True):
    """What went wrong in plain words, and the next step."""

    code: str
    text: str
    hint: str = ""


class BaseItem(Struct, frozen=True, kw_only=True, tag_field="kind", gc=False):
    """The timeline fills in ``id``, which counts up from 1, and ``time``, in epoch milliseconds.

    ``parent`` is the id of the tool call whose sub-agent made the item.
    """

    id: int = 0
    time: int = 0
    parent: int | None = None


class User(BaseItem, frozen=True, tag="user"):
    """A prompt. ``images`` holds media types; ``delivery`` says whether the agent got it."""

    text: str
    prompt_id: str
    images: tuple[str, ...] = ()
    steered: bool = False
    delivery: Literal["sent", "unknown", "not_sent"] = "sent"
    resent: bool = False
    attachments: tuple[Attachment, ...] = ()
    handoff: Handoff | None = None
    by_outrider: bool = False  # and not by the person: a notification, or the rest of a turn that a limit stopped
    sender: Sender | None = None  # another agent wrote it
    plugin: str | None = None  # this plugin wrote it


class Assistant(BaseItem, frozen=True, tag="assistant"):
    """An answer, in Markdown. ``model`` and ``effort`` are what the agent reported for it, if anything."""

    text: str = ""
    status: Literal["open", "done", "interrupted"] = "open"
    model: str | None = None
    requested_model: str | None = None
    effort: str | None = None
    account: str | None = None


class Reasoning(BaseItem, frozen=True, tag="reasoning"):
    """What the model shows of its thinking."""

    text: str = ""
    status: Literal["open", "done", "interrupted"] = "open"


class SubAgent(Struct, frozen=True):
    """A sub-agent that the agent has identified, by its own ``id``. In the ``background`` it can outlive the turn."""

    id: str
    model: str | None = None
    background: bool = False


class Tool(BaseItem, frozen=True, tag="tool"):
    """A tool call. ``title`` is its command, path or query, and ``text`` is its output.

    ``images`` names images that the session stores. ``wakes_at`` is when a sleep ends, by the host's clock.
    ``memory`` says that it reads or writes one of the agent's memory files. With an ``agent``, the status is
    that sub-agent's and ``text`` is its report.
    """

    name: str
    title: str = ""
    category: ToolCategory = "other"
    input: dict[str, Any] | None = None
    text: str = ""
    diffs: tuple[Diff, ...] = ()
    exit_code: int | None = None
    status: Literal["open", "done", "failed", "denied", "interrupted", "no_result"] = "open"
    links: tuple[Link, ...] = ()
    images: tuple[str, ...] = ()
    wakes_at: int | None = None
    memory: bool = False
    agent: SubAgent | None = None


class Step(Struct, frozen=True):
    text: str
    status: Literal["pending", "in_progress", "completed"] = "pending"


class Plan(BaseItem, frozen=True, tag="plan"):
    """A plan in Markdown, a list of things to do, or both."""

    text: str = ""
    steps: tuple[Step, ...] = ()
    status: Literal["open", "done", "interrupted"] = "done"


class Choice(Struct, frozen=True):
    """A decision that a request allows. The label says how far it reaches."""

    decision: Decision
    label: str


class Option(Struct, frozen=True):
    label: str
    description: str = ""


class Question(Struct, frozen=True):
    id: str
    text: str
    header: str = ""
    options: tuple[Option, ...] = ()
    multiple: bool = False
    free_text: bool = True
    secret: bool = False
    optional: bool = False


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    """How a person settles a request. ``answers`` maps each question's id to labels or free text."""

    decision: Decision = "once"
    reason: str = ""
    answers: dict[str, tuple[str, ...]] = {}


ALLOW = Choice("once", "Allow once")
DENY = Choice("deny", "Deny")
ANSWER_OR_DECLINE = (Choice("once", "Answer"), Choice("deny", "Decline"))


class Request(BaseItem, frozen=True, tag="request"):
    """Something the agent asks for: an approval or, if it has ``questions``, answers.

    ``title`` says what is asked, and ``text`` is the exact command, path or plan. Nothing waits for one that
    is not ``blocking``, and its answers go to the agent as a prompt. ``asker`` names the sub-agent that asks.
    """

    title: str
    text: str = ""
    diffs: tuple[Diff, ...] = ()
    choices: tuple[Choice, ...] = (ALLOW, DENY)
    questions: tuple[Question, ...] = ()
    status: Literal["open", "allowed", "denied", "answered", "withdrawn"] = "open"
    answer: Answer | None = None
    blocking: bool = True
    asker: str = ""


class Published(Struct, frozen=True):
    """A copy of a file, which the session's host keeps."""

    id: str
    name: str
    size: int


class Message(BaseItem, frozen=True, tag="message"):
    """Markdown and files that the agent addressed to the person. ``files`` are paths on the session's host."""

    text: str
    files: tuple[str, ...] = ()
    published: Published | None = None


class Compaction(BaseItem, frozen=True, tag="compaction"):
    """The agent replaces its context with a summary, which is ``text`` if it shows it. ``error`` says why it failed."""

    trigger: Literal["manual", "auto"] | None = None
    text: str = ""
    tokens_before: int | None = None
    tokens_after: int | None = None
    error: str = ""
    status: Literal["open", "done", "failed", "interrupted", "no_result"] = "open"


class Notice(BaseItem, frozen=True, tag="notice"):
    """Something that happened beside the conversation, such as a retry."""

    code: str
    text: str
    hint: str = ""
    level: Literal["info", "warning", "error"] = "info"


class TurnChanges(Struct, frozen=True):
    """How the folder differed at a turn's end. Without a ``snapshot`` of that end, it is not known."""

    snapshot: str | None
    files: int = 0
    added: int = 0
    removed: int = 0


class GitEvent(BaseItem, frozen=True, tag="git"):
    """Something that the person did from here, or that the reflogs show was done during a turn.

    ``ref`` is the branch that it changed. ``text`` is a commit's subject, the merged branch, or a pull request's title.
    """

    action: Literal["commit", "merge", "push", "pull_request"]
    by: Literal["person", "turn"]
    commit: str
    ref: str = ""
    text: str = ""
    url: str = ""


class RunCard(BaseItem, frozen=True, kw_only=True, tag="run"):
    """A managed run that this session started, as its latest attempt stands. It is replaced as the run goes on.

    ``session`` is the child, once that exists, and ``requests`` are its open ones. ``text`` is the end of its output.
    """

    run: str
    title: str
    harness: str
    host: str
    state: RunState
    attempt: int = 1
    session: str | None = None
    waiting: Waiting | None = None
    requested_model: str | None = None
    model: str | None = None
    started: int | None = None
    ended: int | None = None
    text: str = ""
    requests: tuple[Request, ...] = ()
    report: Report | None = None
    failure: Failure | None = None


class Turn(BaseItem, frozen=True, tag="turn"):
    """The end of a turn. If it failed, a notice just before it says why.

    It began with the item ``first_item``, when the agent's context stood at ``anchor``.
    """

    number: int
    outcome: Outcome
    duration_ms: int
    usage: Usage | None = None
    model: str | None = None
    requested_model: str | None = None
    effort: str | None = None
    snapshot: str | None = None  # of the folder, from just before the turn
    changes: TurnChanges | None = None  # comes a moment later, unless nothing changed
    first_item: int | None = None
    anchor: Anchor | None = None
    account: str | None = None


Item = User | Assistant | Reasoning | Tool | Plan | Request | Message | Compaction | Notice | GitEvent | RunCard | Turn
OpenItem = Assistant | Reasoning | Tool | Plan | Request | Compaction
"""The kinds whose ``status`` can be ``open``: they change until it is something else."""
