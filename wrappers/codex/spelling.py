"""Respells what a rollout stores as app-server would send it, so that one translation serves both."""

import re
import shlex
from collections.abc import Callable
from typing import Any
from urllib.parse import unquote

import msgspec

from wrappers.wrapper import Json

_OPAQUE = frozenset({"arguments", "result", "changes", "agents_states"})  # their keys are data
_SHELLS = frozenset({"exec_command", "shell", "shell_command"})
_RESULT = re.compile(r"(?:.*\n){0,5}?(?:Process exited with code|Exit code:) (-?\d+)\n(?:.*\n){0,3}?Output:\n")


def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first[:1].lower() + first[1:] + "".join(map(str.capitalize, rest))


def respelt(value: Any) -> Any:
    if isinstance(value, dict):
        return {camel(key): inner if key in _OPAQUE else respelt(inner) for key, inner in value.items()}
    return list(map(respelt, value)) if isinstance(value, list) else value


def wire_item(stored: Json) -> Json:
    item: Json = {**respelt(stored), "type": camel(stored["type"])}
    return item | _DIFFERENCES[item["type"]](item) if item["type"] in _DIFFERENCES else item


def wire_error(stored: Json) -> Json:
    error: Json = respelt(stored)
    info = error.get("codexErrorInfo")
    return {**error, "codexErrorInfo": camel(info)} if isinstance(info, str) else error


def legacy_call(call: Json, output: Any) -> Json:
    """A legacy thread keeps most tool calls only as the model saw them."""
    text = output if isinstance(output, str) else "\n".join(part.get("text", "") for part in output)
    arguments = msgspec.json.decode(call["arguments"]) if "arguments" in call else {"input": call["input"]}
    if call["name"] not in _SHELLS:
        return {
            "type": "dynamicToolCall",
            "tool": call["name"],
            "arguments": arguments,
            "contentItems": [{"text": text}],
        }
    command, result = arguments.get("cmd") or arguments["command"], _RESULT.match(text)
    exit_code = int(result[1]) if result else None
    return {
        "type": "commandExecution",
        "command": command if isinstance(command, str) else shlex.join(command),
        "commandActions": [],
        "cwd": arguments.get("workdir"),
        "aggregatedOutput": text[result.end() :] if result else text,
        "exitCode": exit_code,
        "status": "failed" if exit_code else "completed",
    }


def _path(address: str) -> str:
    return unquote(address.removeprefix("file://")) if address.startswith("file://") else address


def _changes(item: Json) -> Json:
    return {
        "changes": [
            {"path": path, "kind": change, "diff": change.get("unified_diff") or change.get("content") or ""}
            for path, change in sorted(item["changes"].items())
        ]
    }


def _agent_call(item: Json) -> Json:
    states = {
        thread: {"message": next(iter(state.values())) if isinstance(state, dict) else None}
        for thread, state in item["agentsStates"].items()
    }
    return {"tool": camel(item["tool"]), "agentsStates": states}


_DIFFERENCES: dict[str, Callable[[Json], Json]] = {
    "agentMessage": lambda item: {"text": "".join(part["text"] for part in item["content"])},
    "reasoning": lambda item: {"summary": item["summaryText"], "content": item.get("rawContent") or []},
    "commandExecution": lambda item: {
        "command": shlex.join(item["command"]),
        "cwd": _path(item["cwd"]),
        "commandActions": [{"type": camel(action["type"])} for action in item["parsedCmd"]],
    },
    "fileChange": _changes,
    "collabAgentToolCall": _agent_call,
    "imageView": lambda item: {"path": _path(item["path"])},
}

LEGACY_EVENTS: dict[str, Callable[[Json], Json]] = {
    "user_message": lambda event: {"type": "userMessage", "content": [{"type": "text", "text": event["message"]}]},
    "agent_message": lambda event: {"type": "agentMessage", "text": event["message"]},
    "agent_reasoning": lambda event: {"type": "reasoning", "summary": [event["text"]]},
    "agent_reasoning_raw_content": lambda event: {"type": "reasoning", "content": [event["text"]]},
    "web_search_end": lambda event: wire_item({**event, "type": "WebSearch"}),
    "patch_apply_end": lambda event: wire_item({**event, "type": "FileChange"}),
    "context_compacted": lambda event: {"type": "contextCompaction"},
}
"""What a legacy thread has in place of ``item_completed``."""
