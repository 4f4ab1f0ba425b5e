"""Claude Code's tool calls as timeline items."""

import os
from typing import Any

from wrappers.channel import as_ours
from wrappers.claude.channel import OUR_TOOL
from wrappers.timeline.diffs import diff_between
from wrappers.timeline.images import from_base64
from wrappers.timeline.items import Diff, Link, Message, Step, Tool, ToolCategory
from wrappers.wrapper import Json

# The category of each tool, and the field of its input that says most about a call.
KNOWN_TOOLS: dict[str, tuple[ToolCategory, str]] = {
    "Bash": ("execute", "command"),
    "Monitor": ("execute", "command"),
    "Read": ("read", "file_path"),
    "Write": ("edit", "file_path"),
    "Edit": ("edit", "file_path"),
    "NotebookEdit": ("edit", "notebook_path"),
    "Glob": ("search", "pattern"),
    "Grep": ("search", "pattern"),
    "ToolSearch": ("search", "query"),
    "ScheduleWakeup": ("sleep", "reason"),
    "WebSearch": ("web", "query"),
    "WebFetch": ("fetch", "url"),
    "Agent": ("agent", "description"),
    "Task": ("agent", "description"),
    "Skill": ("other", "skill"),
    "TaskCreate": ("other", "subject"),
}
# The tools that address the person, with the fields of their input that hold the words and the files.
MESSAGE_TOOLS = {
    "SendUserMessage": ("message", "attachments"),
    "SendUserFile": ("caption", "files"),
    "PushNotification": ("message", ""),
}
PATH_FIELDS = ("file_path", "notebook_path", "path")
STEP_STATUSES = ("pending", "in_progress", "completed")


def tool_call(name: str, arguments: Json, parent: int | None = None) -> Tool:
    if name == OUR_TOOL:
        return as_ours(Tool(name, input=arguments, parent=parent))
    category, telling = KNOWN_TOOLS.get(name, ("other", "description"))
    return Tool(
        name, str(arguments.get(telling, "")), category, arguments, diffs=_proposed(name, arguments), parent=parent
    )


def message_of(call: Tool, cwd: str) -> Message:
    words, files = map((call.input or {}).get, MESSAGE_TOOLS[call.name])
    named = [files] if isinstance(files, str) else files or ()
    paths = tuple(os.path.normpath(os.path.join(cwd, path)) for path in named if isinstance(path, str))
    return Message(words or "", paths, parent=call.parent)


def result_text(content: str | list[Json]) -> str:
    if isinstance(content, str):
        return content
    return "\n".join(block.get("text") or f"[{block.get('type')}]" for block in content if not _is_image(block))


def result_images(content: str | list[Json]) -> list[bytes]:
    blocks = [] if isinstance(content, str) else content
    return [from_base64(block["source"].get("data", "")) for block in blocks if _is_image(block)]


def found_links(result: Any) -> tuple[Link, ...]:
    """A web search's results are lists of hits, with the model's remarks between them."""
    parts = result.get("results", ()) if isinstance(result, dict) else ()
    return tuple(Link(hit["url"], hit["title"]) for part in parts if isinstance(part, dict) for hit in part["content"])


def applied_diffs(result: Any) -> tuple[Diff, ...]:
    """An edit's result has the true hunks, with line numbers and context."""
    if not isinstance(result, dict) or not result.get("structuredPatch"):
        return ()
    lines = []
    for hunk in result["structuredPatch"]:
        lines += ["@@ -{oldStart},{oldLines} +{newStart},{newLines} @@".format_map(hunk), *hunk["lines"]]
    return (Diff(result["filePath"], "\n".join(lines)),)


def update_tasks(tasks: dict[str, Step], call: Tool, result: Any) -> bool:
    """Apply a successful call to the list of things to do. Return whether it was one of that list's tools."""
    arguments = call.input or {}
    if call.name == "TodoWrite":
        tasks.clear()
        tasks |= {str(n): _step(todo["content"], todo["status"]) for n, todo in enumerate(arguments["todos"])}
    elif call.name == "TaskCreate":
        tasks[str(result["task"]["id"])] = _step(arguments["subject"], "pending")
    elif call.name == "TaskUpdate" and not (isinstance(result, dict) and result.get("success") is False):
        number = str(arguments["taskId"])
        known = tasks.get(number, Step(f"Task {number}"))  # one made before a resume
        tasks[number] = _step(arguments.get("subject", known.text), arguments.get("status", known.status))
        if arguments.get("status") == "deleted":
            del tasks[number]
    else:
        return False
    return True


def _is_image(block: Json) -> bool:
    return block.get("type") == "image"


def _step(text: str, status: Any) -> Step:
    return Step(text, status if status in STEP_STATUSES else "pending")


def _proposed(name: str, arguments: Json) -> tuple[Diff, ...]:
    match name, arguments:
        case ("Write", {"file_path": str(path), "content": str(new)}) | (
            "NotebookEdit",
            {"notebook_path": str(path), "new_source": str(new)},
        ):
            return (diff_between(path, "", new),)
        case "Edit", {"file_path": str(path), "old_string": str(old), "new_string": str(new)}:
            return (diff_between(path, old, new),)
    return ()
