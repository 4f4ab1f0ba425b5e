"""What a plugin's wrapper may answer. docs/harnesses/plugins.md explains it."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from wrappers.failures import Cause
from wrappers.timeline.items import Diff, Question, ToolCategory

Key = Annotated[str, Meta(min_length=1, max_length=200)]
Count = Annotated[int, Meta(ge=0, le=10**12)]


class Strict(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Op(Strict, frozen=True, tag_field="op", tag=str.lower):
    pass


class Write(Op, frozen=True):
    line: Annotated[str, Meta(pattern=r"^[^\n]*$(?!\n)")]


class Ready(Op, frozen=True):
    pass


class Facts(Op, frozen=True):
    conversation: Key | None = None
    model: Key | None = None
    version: Key | None = None
    context_used: Count | None = None
    context_size: Count | None = None


class Begin(Op, frozen=True):
    pass


class Text(Op, frozen=True):
    text: str


class Reasoning(Op, frozen=True):
    text: str


class Tool(Op, frozen=True):
    """A field that is left out keeps its value."""

    id: Key
    name: Key | None = None
    title: str | None = None
    category: ToolCategory | None = None
    input: dict[str, Any] | None = None
    text: str | None = None
    diffs: tuple[Diff, ...] | None = None
    exit_code: Annotated[int, Meta(ge=-(2**31), le=2**32)] | None = None
    status: Literal["open", "done", "failed", "denied"] | None = None


class Request(Op, frozen=True):
    id: Key
    title: str
    text: str = ""
    diffs: tuple[Diff, ...] = ()
    always: bool = False
    questions: tuple[Question, ...] = ()


class Withdraw(Op, frozen=True):
    id: Key


class Notice(Op, frozen=True):
    text: str
    level: Literal["info", "warning"] = "info"


class Tokens(Strict, frozen=True):
    input: Count | None = None
    cache_read: Count | None = None
    cache_write: Count | None = None
    output: Count | None = None
    reasoning: Count | None = None


class End(Op, frozen=True):
    outcome: Literal["completed", "interrupted"] = "completed"
    usage: Tokens | None = None


class Fail(Op, frozen=True):
    text: str
    cause: Cause = "error"
    usage: Tokens | None = None


class Unknown(Op, frozen=True):
    name: str


Shown = Text | Reasoning | Tool | Request | Withdraw | Notice
Operation = Shown | Write | Ready | Facts | Begin | End | Fail | Unknown


class Reply(Strict, frozen=True):
    state: dict[str, Any]
    ops: tuple[Operation, ...] = ()
