"""Gemini's stored messages as items. A tool call is put as the ACP update that it was live."""

import re
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from wrappers.acp.content import as_web_search, revised
from wrappers.channel import SERVER, TOOL, as_ours
from wrappers.gemini.chat import SUMMARY
from wrappers.timeline.items import Assistant, Compaction, Item, Notice, Reasoning, Tool, User
from wrappers.wrapper import Json

INJECTED = ("<session_context>", "<hook_context>", "<state_snapshot>", "System: Potential loop detected")
ATTACHED_FILES = "\n--- Content from referenced files ---"
LEVELS = ("info", "warning", "error")
KINDS = {
    "run_shell_command": "execute",
    "read_file": "read",
    "read_many_files": "read",
    "write_file": "edit",
    "replace": "edit",
    "glob": "search",
    "grep_search": "search",
    "list_directory": "search",
    "web_fetch": "fetch",
}
ENDINGS = {"success": "done", "error": "failed", "cancelled": "interrupted"}
DENIED = "was canceled by the user"
OUR_TOOL = f"mcp_{SERVER}_{TOOL}"
_UNTRUSTED = re.compile(r"\A<untrusted_context>\n|\n</untrusted_context>\Z")
_SHELL_FRAME = re.compile(r"\AOutput: (\(empty\))?|\n(Exit Code: \d+\n)?Process Group PGID: \d+\Z")
_EXIT_CODE = re.compile(r"\nExit Code: (\d+)\nProcess Group PGID: \d+\Z")


def prompt_of(message: Json) -> User | None:
    """Results of tools and Gemini's own context have the user's role too."""
    parts = _parts(message.get("displayContent") or message.get("content"))
    if message["type"] != "user" or any("functionResponse" in part for part in parts):
        return None
    texts = (part["text"] for part in parts if "text" in part and not part["text"].lstrip().startswith(INJECTED))
    text = "".join(texts).partition(ATTACHED_FILES)[0]
    images = tuple(part["inlineData"]["mimeType"] for part in parts if "inlineData" in part)
    return User(text, message["id"], images) if text or images else None


def items_of(message: Json, following: Json | None) -> Iterator[Item]:
    parts = _parts(message.get("content"))
    text = "".join(part.get("text", "") for part in parts if not part.get("thought"))
    if prompt := prompt_of(message):
        yield prompt
    elif message["type"] == SUMMARY:
        yield Compaction(text=text, status="done")
    elif message["type"] in LEVELS and text:
        yield Notice("agent", text, level=message["type"])
    elif message["type"] == "gemini":
        if thoughts := message.get("thoughts"):
            yield Reasoning("".join("**{subject}**\n{description}\n\n".format_map(each) for each in thoughts), "done")
        if text:
            yield Assistant(text, "done", message.get("model"))
        # A message that Gemini has stored anew, as after compressing, has its calls only among its parts.
        calls = message.get("toolCalls") or [part["functionCall"] for part in parts if "functionCall" in part]
        yield from (_tool(call, following) for call in calls)


def _tool(call: Json, following: Json | None) -> Tool:
    parts = _parts(call.get("result") or (following or {}).get("content"))
    responses = (part["functionResponse"] for part in parts if "functionResponse" in part)
    response: Json = next((each["response"] for each in responses if each.get("id") == call.get("id")), {})
    shown, arguments, name = call.get("resultDisplay"), call.get("args") or {}, call["name"]
    output = _UNTRUSTED.sub("", str(response.get("error") or response.get("output") or ""))
    exit_code = _EXIT_CODE.search(output)
    content: Json = {"type": "content", "content": {"type": "text", "text": _SHELL_FRAME.sub("", output)}}
    if isinstance(shown, dict) and "newContent" in shown:
        path = shown.get("filePath") or shown["fileName"]
        content = {"type": "diff", "path": path, "oldText": shown["originalContent"], "newText": shown["newContent"]}
    elif isinstance(shown, str) and shown:
        content["content"]["text"] = shown
    # Until a call has run, its description is the tool's manual.
    title = arguments.get("command") or (call.get("status") == "success" and call.get("description"))
    update = {"kind": KINDS.get(name), "title": title or arguments.get("file_path"), "rawInput": arguments}
    tool = revised(Tool(name), update | {"content": [content]})
    if name == OUR_TOOL:
        tool = as_ours(tool)
    if DENIED in response.get("error", ""):
        status: Any = "denied"
    elif exit_code:
        tool, status = replace(tool, exit_code=int(exit_code[1])), "failed"
    else:
        unstated = ("failed" if "error" in response else "done") if response else ("no_result" if following else "open")
        status = ENDINGS.get(call.get("status", ""), unstated)
    return replace(as_web_search(tool) if name == "google_web_search" else tool, status=status)


def _parts(content: Any) -> list[Json]:
    listed = content if isinstance(content, list) else [content or ""]
    return [{"text": part} if isinstance(part, str) else part for part in listed]
