"""Translates Codex's items into the timeline's. Each is translated whole, when it starts and again when it ends."""

import re
import shlex
from collections.abc import Callable
from typing import Literal

import msgspec

from wrappers.channel import SERVER, as_ours
from wrappers.codex.channel import OUR_TOOL
from wrappers.timeline.diffs import diff_between
from wrappers.timeline.images import from_base64
from wrappers.timeline.items import Assistant, Diff, Link, Plan, Reasoning, Step, Tool, ToolCategory
from wrappers.wrapper import Json

MAX_UNWRAPPED = 20_000  # shlex is quadratic in the length of a word
_SYSTEM_SHELL = re.compile(r"(/usr)?/bin/(ba|z)?sh -l?c ")
_ACTIONS: dict[str, ToolCategory] = {"read": "read", "listFiles": "search", "search": "search"}

ENDINGS: dict[str | None, Literal["failed", "denied", "interrupted"]] = {
    "failed": "failed",
    "declined": "denied",
    "interrupted": "interrupted",
}
"""The statuses of an item that ended and did not succeed."""


def plain_command(command: str) -> str:
    """Take off the ``/bin/bash -lc '...'`` that Codex puts round a command. Any other shell stays in sight."""
    if len(command) > MAX_UNWRAPPED or not _SYSTEM_SHELL.match(command):
        return command
    try:
        _, _, script = shlex.split(command)
    except ValueError:
        return command
    return script


def diffs_of(changes: list[Json]) -> tuple[Diff, ...]:
    return tuple(map(_diff, changes))


def checklist(params: Json) -> Plan:
    steps = (Step(step["step"], step["status"].replace("inProgress", "in_progress")) for step in params["plan"])
    return Plan(params.get("explanation") or "", tuple(steps), "open")


def images_of(item: Json) -> list[bytes]:
    """Those that a finished item holds: a generated one, or those in a tool's result."""
    if item["type"] == "imageGeneration":
        return [from_base64(item["result"])] if item.get("result") else []
    parts = item.get("contentItems") or (item.get("result") or {}).get("content") or ()
    return [from_base64(part.get("data") or part.get("imageUrl") or "") for part in parts if _is_image(part)]


def paths_of(item: Json) -> list[str | None]:
    """Those that an edit changes, or that Codex takes a command to read."""
    return [each.get("path") for each in item.get("changes") or item.get("commandActions") or ()]


def image_path(item: Json) -> str | None:
    """Where the image is, if a finished item only names it."""
    return item["path"] if item["type"] == "imageView" else None if item.get("result") else item.get("savedPath")


def _is_image(part: Json) -> bool:
    return part.get("type") in ("image", "inputImage")


def _diff(change: Json) -> Diff:
    path, text = change["path"], change["diff"]
    match change["kind"]["type"]:  # for a file that is added or deleted, the "diff" is its content
        case "add":
            return diff_between(path, "", text)
        case "delete":
            return diff_between(path, text, "")
    return Diff(path, text.removesuffix("\n"))


def _command(item: Json) -> Tool:
    command = plain_command(item["command"])
    categories = {_ACTIONS.get(action["type"], "execute") for action in item["commandActions"]}
    return Tool(
        "shell",
        command,
        categories.pop() if len(categories) == 1 else "execute",
        {"command": command, "cwd": item["cwd"]},
        item.get("aggregatedOutput") or "",
        exit_code=item.get("exitCode"),
    )


def _file_change(item: Json) -> Tool:
    diffs = diffs_of(item["changes"])
    return Tool("apply_patch", ", ".join(diff.path for diff in diffs), "edit", diffs=diffs)


def _mcp_call(item: Json) -> Tool:
    result = item.get("result") or {}
    text = item["error"]["message"] if item.get("error") else _text_of(result.get("content"))
    if not text and result.get("structuredContent") is not None:
        text = msgspec.json.encode(result["structuredContent"]).decode()
    call = Tool(f"{item['server']}.{item['tool']}", input=_arguments(item), text=text)
    return as_ours(call) if item["server"] == SERVER else call


def _dynamic_call(item: Json) -> Tool:
    call = Tool(item["tool"], input=_arguments(item), text=_text_of(item.get("contentItems")))
    return as_ours(call) if call.name == OUR_TOOL else call


def _agent_call(item: Json) -> Tool:
    reports = (state.get("message") for state in item["agentsStates"].values())
    return Tool(item["tool"], item.get("prompt") or "", text="\n\n".join(filter(None, reports)))


def _web_search(item: Json) -> Tool:
    action = item.get("action") or {}
    url = action.get("url")
    hits = (hit for hit in item.get("results") or () if isinstance(hit, dict) and "url" in hit)  # the schema is open
    links = tuple(Link(str(hit["url"]), str(hit.get("title") or "")) for hit in hits)
    return Tool("web_search", url or item["query"], "fetch" if url else "web", action or None, links=links)


def _arguments(item: Json) -> Json | None:
    arguments = item["arguments"]
    return arguments if arguments is None or isinstance(arguments, dict) else {"arguments": arguments}


def _text_of(parts: list[Json] | None) -> str:
    return "\n".join(part.get("text", f"[{part.get('type')}]") for part in parts or () if not _is_image(part))


TRANSLATIONS: dict[str, Callable[[Json], Assistant | Reasoning | Tool | Plan]] = {
    "agentMessage": lambda item: Assistant(item["text"]),
    "reasoning": lambda item: Reasoning("\n\n".join(item.get("summary", []) + item.get("content", []))),
    "plan": lambda item: Plan(item["text"], status="open"),
    "commandExecution": _command,
    "fileChange": _file_change,
    "mcpToolCall": _mcp_call,
    "dynamicToolCall": _dynamic_call,
    "collabAgentToolCall": _agent_call,
    "webSearch": _web_search,
    "imageView": lambda item: Tool("view_image", item["path"], "image"),
    "imageGeneration": lambda item: Tool(
        "generate_image", item.get("revisedPrompt") or "", "image", text=item.get("savedPath") or ""
    ),
    "sleep": lambda item: Tool("sleep", f"{item['durationMs'] / 1000:g} s", "sleep"),
}
