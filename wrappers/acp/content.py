"""ACP's shapes in the timeline's words."""

import re
from collections.abc import Iterable
from typing import Any

from msgspec import convert
from msgspec.structs import replace

from wrappers.timeline.diffs import diff_between
from wrappers.timeline.images import from_base64
from wrappers.timeline.items import Link, Step, Tool, ToolCategory, Usage
from wrappers.wrapper import Json

_CATEGORIES: dict[str, ToolCategory] = {
    "execute": "execute",
    "read": "read",
    "edit": "edit",
    "delete": "edit",
    "move": "edit",
    "search": "search",
    "fetch": "fetch",
}
_ENDINGS = {"completed": "done", "failed": "failed"}
_ADDRESS = re.compile(r"https?://[^\s<>\"')\]]+")
MAX_LINKS = 50
FACT_OF_OPTION = {"model": "model", "thought_level": "effort", "mode": "mode"}


def string(value: Any) -> str:
    """Let only text into the timeline: anything else would be saved, and then fail to load."""
    return convert(value, str)


def count(value: Any) -> int | None:
    return None if value is None else convert(value, int)


def text_of(block: Json) -> str:
    """Return a content block's text, or name what cannot be shown as text."""
    if block["type"] == "text":
        return string(block["text"])
    resource = block.get("resource", block)
    return string(resource.get("text") or f"[{resource.get('uri') or block['type']}]")


def revised(tool: Tool, update: Json) -> Tool:
    """Apply a tool call update, in which an absent field means no change."""
    changes: Json = {"status": _ENDINGS.get(update.get("status", ""), "open")}
    changes |= {field: string(update[field]) for field in ("name", "title") if update.get(field)}
    if kind := update.get("kind"):
        changes["category"] = _CATEGORIES.get(kind, "other")
    if isinstance(update.get("rawInput"), dict):
        changes["input"] = update["rawInput"]
    if (content := update.get("content")) is not None:
        changes["text"] = "\n".join(text_of(block) for block in _blocks(update) if block["type"] != "image")
        changes["diffs"] = tool.diffs
        if edits := [part for part in content if part["type"] == "diff"]:
            changes["diffs"] = tuple(
                diff_between(string(edit["path"]), edit.get("oldText") or "", edit["newText"]) for edit in edits
            )
    if isinstance(update.get("rawOutput"), str) and not changes.get("text"):
        changes["text"] = update["rawOutput"]
    return replace(tool, **changes)


def images_of(update: Json) -> list[bytes]:
    return [from_base64(block["data"]) for block in _blocks(update) if block["type"] == "image"]


def as_web_search(tool: Tool) -> Tool:
    """ACP has no kind for these, and no shape for their results: the links are the addresses in the output."""
    addresses = list(dict.fromkeys(_ADDRESS.findall(tool.text)))[:MAX_LINKS]
    query = (tool.input or {}).get("query") or tool.title
    return replace(tool, category="web", title=string(query), links=tuple(map(Link, addresses)))


def _blocks(update: Json) -> list[Json]:
    return [part["content"] for part in update.get("content") or () if part["type"] == "content"]


def steps_of(entries: Iterable[Json]) -> tuple[Step, ...]:
    return tuple(convert({"text": entry["content"], "status": entry["status"]}, Step) for entry in entries)


def settings_of(reply: Json) -> dict[str, str]:
    """Return the model, effort and mode that a session reports, in either of ACP's two ways."""
    found = {
        "model": (reply.get("models") or {}).get("currentModelId"),
        "mode": (reply.get("modes") or {}).get("currentModeId"),
    }
    for option in reply.get("configOptions") or ():
        if fact := FACT_OF_OPTION.get(option.get("category")):
            found[fact] = option["currentValue"]
    return {fact: value for fact, value in found.items() if isinstance(value, str)}


def usage_of(reported: Json) -> Usage:
    """ACP counts cached tokens within input, and thoughts within output. A larger total shows they are apart."""
    sent, read, written, output, thought = (
        count(reported.get(f"{name}Tokens")) for name in ("input", "cachedRead", "cachedWrite", "output", "thought")
    )
    if (reported.get("totalTokens") or 0) <= (sent or 0) + (output or 0):
        sent = sent and max(0, sent - (read or 0) - (written or 0))
        output = output and max(0, output - (thought or 0))
    return Usage(sent, read, written, output, thought)
