"""OpenCode's stored messages and parts in the timeline's words."""

from msgspec import Struct, field
from msgspec.structs import replace

from wrappers.acp.content import revised, steps_of
from wrappers.opencode.content import refined
from wrappers.timeline.items import Assistant, Compaction, Item, Plan, Reasoning, Tool, Usage
from wrappers.wrapper import Json

QUIET = frozenset({"step-start", "step-finish", "patch", "snapshot", "file", "agent", "retry", "compaction", "subtask"})
ABORTED = "MessageAbortedError"
_KINDS = {
    "bash": "execute",
    "read": "read",
    "edit": "edit",
    "write": "edit",
    "apply_patch": "edit",
    "grep": "search",
    "glob": "search",
    "webfetch": "fetch",
}
_DENIALS = ("The user rejected permission", "The user has specified a rule", "The user dismissed")


class Times(Struct):
    created: int = 0
    completed: int | None = None


class Cache(Struct):
    read: int = 0
    write: int = 0


class Tokens(Struct):
    input: int = 0
    output: int = 0
    reasoning: int = 0
    cache: Cache = field(default_factory=Cache)


class Error(Struct):
    name: str
    data: Json = {}


class Message(Struct):
    """A prompt, or one response of the model. The first three fields come from its row."""

    id: str = ""
    session: str = ""
    created: int = 0
    role: str = ""
    time: Times = field(default_factory=Times)
    model_id: str | None = field(default=None, name="modelID")
    provider: str | None = field(default=None, name="providerID")
    finish: str | None = None
    summary: bool | Json = False  # true if the response is a compaction's
    tokens: Tokens = field(default_factory=Tokens)
    cost: float | None = None
    variant: str | None = None  # the effort
    error: Error | None = None

    @property
    def model(self) -> str | None:
        return self.model_id and f"{self.provider}/{self.model_id}"

    @property
    def is_running(self) -> bool:
        return self.role == "assistant" and not self.time.completed and not self.error

    @property
    def was_aborted(self) -> bool:
        return bool(self.error and self.error.name == ABORTED)


def with_tokens(usage: Usage, tokens: Tokens) -> Usage:
    so_far = (usage.input, usage.cache_read, usage.cache_write, usage.output, usage.reasoning)
    more = (tokens.input, tokens.cache.read, tokens.cache.write, tokens.output, tokens.reasoning)
    return Usage(*((before or 0) + added for before, added in zip(so_far, more, strict=True)))


def is_persons(part: Json) -> bool:
    """OpenCode adds parts of its own to a prompt, such as the text of a file that it names."""
    return part.get("type") in ("text", "file", "subtask") and not part.get("synthetic")


def items_of(part: Json, message: Message, live: bool) -> list[Item]:
    """Translate a text, reasoning or tool part of a response. ``live``: more of that may yet come."""
    if part["type"] == "tool":
        return _tool_call(part["tool"], part["state"], message, live)
    if not part["text"]:
        return []
    item: Assistant | Reasoning | Compaction = Reasoning(part["text"])
    if part["type"] == "text":
        item = (
            Compaction(text=part["text"]) if message.summary is True else Assistant(part["text"], model=message.model)
        )
    cut = message.is_running or message.was_aborted
    if cut and not part.get("time", {}).get("end"):
        return [item if live else replace(item, status="interrupted")]
    return [replace(item, status="done")]


def _tool_call(name: str, state: Json, message: Message, live: bool) -> list[Item]:
    given, details = state.get("input") or {}, state.get("metadata") or {}
    update = {
        "kind": _KINDS.get(name),
        "status": "failed" if state["status"] == "error" else state["status"],
        "title": state.get("title") or given.get("command") or name,
        "rawInput": given,
        "rawOutput": state.get("output") or state.get("error") or details.get("output"),
    }
    tool = refined(revised(Tool(name), update), details)
    if tool.status == "open":
        tool = tool if live else replace(tool, status="no_result")
    elif tool.status == "failed" and tool.text.startswith(_DENIALS):
        tool = replace(tool, status="denied")
    elif message.was_aborted and (tool.status == "failed" or (name == "bash" and tool.exit_code is None)):
        tool = replace(tool, status="interrupted")
    elif tool.exit_code:
        tool = replace(tool, status="failed")
    if tool.status == "done" and (todos := details.get("todos")) is not None:
        return [tool, Plan(steps=steps_of(todo for todo in todos if todo["status"] != "cancelled"))]
    return [tool]
