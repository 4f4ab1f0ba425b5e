"""The records of a transcript, and which of those in the user's role are the person's own words."""

import re
from typing import Any, Literal

from msgspec import Struct

from wrappers.claude.tools import result_text
from wrappers.wrapper import Json

Role = Literal["prompt", "command", "steer", "wake", "answer", "error", "stop", "output", "compaction"]

KNOWN_TYPES = frozenset(
    {
        *("user", "assistant", "system", "attachment", "progress", "summary", "queue-operation", "call-started"),
        *("last-prompt", "custom-title", "ai-title", "agent-name", "agent-color", "agent-setting", "tag", "pr-link"),
        *("mode", "permission-mode", "worktree-state", "cost-state", "tools-used", "atis-latch"),
        *("api-request", "api-request-route", "api-request-shape", "api-request-blob"),
        *("file-history-snapshot", "file-history-delta", "attribution-snapshot", "content-replacement"),
    }
)
STOPPED = "[Request interrupted by user"
OUTPUTS = ("local-command-stdout", "local-command-stderr", "bash-stdout", "bash-stderr")
COMMANDS = ("<command-name>", "<command-message>", "<bash-input>")
_INJECTED = re.compile(r"\s*<(system-reminder|local-command-caveat|ide_\w+|user-prompt-submit-hook)>.*?</\1>\s*", re.S)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")


class Message(Struct):
    content: str | list[Json] = ""
    id: str | None = None
    model: str | None = None
    stop_reason: str | None = None


class Origin(Struct):
    kind: str = "human"


class Attachment(Struct, rename="camel"):
    type: str = ""
    prompt: Any = ""
    command_mode: str = "prompt"
    is_meta: bool = False
    origin: Origin | None = None


class Record(Struct, rename="camel"):
    type: str
    subtype: str | None = None
    uuid: str = ""
    timestamp: str = ""
    cwd: str = ""
    message: Message | None = None
    attachment: Attachment | None = None
    content: Any = ""
    origin: Origin | None = None
    is_sidechain: bool = False
    is_meta: bool = False
    is_compact_summary: bool = False
    is_api_error_message: bool = False
    is_aborted_mid_stream: bool = False
    tool_use_result: Any = None
    tool_denial_kind: str | None = None
    compact_metadata: Json | None = None
    custom_title: str = ""
    ai_title: str = ""

    @property
    def body(self) -> str | list[Json]:
        body: str | list[Json] = (self.message and self.message.content) or self.content
        return self.attachment.prompt if self.attachment else body

    @property
    def blocks(self) -> list[Json]:
        return self.body if isinstance(self.body, list) else [{"type": "text", "text": self.body}]

    @property
    def text(self) -> str:
        """Without what Claude Code or an editor put ahead of it, or added as a block of its own."""
        shown = []
        for block in self.blocks:
            if block["type"] == "text":
                start = 0
                while injected := _INJECTED.match(block["text"], start):
                    start = injected.end()
                shown.append(block["text"][start:])
        return "\n".join(filter(None, shown))

    @property
    def role(self) -> Role | None:
        """None for a record that makes no item of its own."""
        if self.type == "assistant" and self.message:
            if self.is_api_error_message:
                return "error"
            return None if self.message.model == "<synthetic>" else "answer"  # filler for an unanswered prompt
        if self.subtype == "compact_boundary":
            return "compaction"
        if queued := self.attachment:
            persons = queued.command_mode == "prompt" and not queued.is_meta and _is_human(queued.origin)
            return "steer" if queued.type == "queued_command" and persons else None
        if self.type != "user" and self.subtype != "local_command":
            return None
        if self.is_meta or self.is_compact_summary or any(block["type"] == "tool_result" for block in self.blocks):
            return None
        return self._role_of(self.text)

    def _role_of(self, text: str) -> Role | None:
        if text.startswith("<task-notification>") or not _is_human(self.origin):
            return "wake"
        if text.startswith(STOPPED):
            return "stop"
        if text.startswith(COMMANDS):
            return None if tagged(text, "command-name") == "/compact" else "command"  # it is stored after its outcome
        if text.startswith(tuple(f"<{tag}>" for tag in OUTPUTS)):
            return None if output_of(text).startswith("Compacted") else "output"
        return "prompt" if self.type == "user" and (text or self.images) else None

    @property
    def images(self) -> tuple[str, ...]:
        return tuple(block["source"].get("media_type", "") for block in self.blocks if block["type"] == "image")

    def result_of(self, call: str) -> Json | None:
        """Images are left out."""
        for block in self.blocks:
            if block.get("tool_use_id") == call:
                return block | {"content": result_text(block.get("content") or "")}
        return None


def tagged(text: str, tag: str) -> str:
    return text.partition(f"<{tag}>")[2].partition(f"</{tag}>")[0].strip()


def as_typed(command: str) -> str:
    if command.startswith("<bash-input>"):
        return f"!{tagged(command, 'bash-input')}"
    return f"{tagged(command, 'command-name')} {tagged(command, 'command-args')}".strip()


def output_of(text: str) -> str:
    return _COLOUR.sub("", "\n".join(filter(None, (tagged(text, tag) for tag in OUTPUTS))))


def _is_human(origin: Origin | None) -> bool:
    return origin is None or origin.kind == "human"
