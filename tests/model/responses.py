"""OpenAI Responses, for Codex.

``[[tool NAMESPACE.NAME JSON]]`` calls a tool in a namespace, and a JSON string is the input of a free-form tool.
"""

import json
import time

from tests.model.script import OPTIONS, SUMMARY, Exchange
from tests.model.vendor import blocks, new_id, text_of, tool_call

ROUTE = "/responses"
USAGE = {
    "input_tokens": 100,
    "input_tokens_details": {"cached_tokens": 40},
    "output_tokens": 20,
    "output_tokens_details": {"reasoning_tokens": 5},
    "total_tokens": 120,
}
BILLED = (60, 40, 0, 15, 5)
TOKENS = USAGE["total_tokens"]
TOOLS = {
    "outrider": "outrider_call",
    "run": lambda command: ("exec_command", {"cmd": command}),
    "spawn": lambda command: ("exec_command", {"cmd": command, "yield_time_ms": 250}),
    "write": lambda path, text: (
        "apply_patch",
        "\n".join(["*** Begin Patch", f"*** Add File: {path}", "+" + text.replace("\n", "\n+"), "*** End Patch"]),
    ),
    "ask": lambda text: (
        "message_user.request_user_input",
        {"questions": [{"id": "colour", "header": "Colour", "question": text, "options": OPTIONS}]},
    ),
    "todo": lambda text: ("update_plan", {"plan": [{"step": text, "status": "in_progress"}]}),
}
# Codex writes these in the user's role.
_REMARKS = ("<environment_context>", "<subagent_notification>", "<turn_aborted>", "# AGENTS.md")


def read(body):
    exchange = Exchange()
    for item in body["input"]:
        if "output" in item:
            exchange.results.append(text_of(item["output"]))
        elif item.get("role") == "user" and not text_of(item["content"]).startswith(_REMARKS):
            exchange = Exchange(text_of(item["content"]))
        elif item.get("type") == "agent_message" and "NEW_TASK" in text_of(item["content"]):
            exchange = Exchange(item["content"][-1].get("encrypted_content") or text_of(item["content"]))
    return Exchange(SUMMARY) if "CONTEXT CHECKPOINT COMPACTION" in exchange.prompt else exchange


def stream(body, events, usage):
    response = {"id": new_id("resp"), "model": body["model"]}
    yield {"type": "response.created", "response": response}
    for kind, values in blocks(events):
        if kind == "text":
            item = {"type": "message", "id": new_id("msg"), "role": "assistant"}
            yield from _streamed(item, "content", "output_text", "output_text", values)
        elif kind == "thought":
            item = {"type": "reasoning", "id": new_id("rs")}
            yield from _streamed(item, "summary", "summary_text", "reasoning_summary_text", values)
        elif kind == "search":
            action = {"type": "search", "query": next(values)}
            item = {"type": "web_search_call", "id": new_id("ws"), "status": "completed", "action": action}
            yield from ({"type": f"response.output_item.{stage}", "item": item} for stage in ("added", "done"))
        else:
            yield {"type": "response.output_item.done", "item": _call(body, *tool_call(TOOLS, kind, next(values)))}
    yield {"type": "response.completed", "response": {**response, "usage": usage}}


def _streamed(item, field, part_type, delta_type, pieces):
    place = {"item_id": item["id"], f"{field}_index": 0}
    yield {"type": "response.output_item.added", "item": {**item, field: []}}
    text = []
    for piece in pieces:
        text.append(piece)
        yield {"type": f"response.{delta_type}.delta", **place, "delta": piece}
    yield {"type": "response.output_item.done", "item": {**item, field: [{"type": part_type, "text": "".join(text)}]}}


def _call(body, path, arguments):
    namespace, _, name = path.rpartition(".")
    offered = set(_tool_names([body, *body["input"]]))
    if "exec" in offered and name not in offered:  # newer models reach most tools from JavaScript
        namespace, name, arguments = "", "exec", f"text(await tools.{path.replace('.', '__')}({json.dumps(arguments)}))"
    call = {"call_id": new_id("call"), "name": name, "namespace": namespace or None}
    if isinstance(arguments, str):
        return {"type": "custom_tool_call", **call, "input": arguments}
    return {"type": "function_call", **call, "arguments": json.dumps(arguments)}


def _tool_names(holders):
    for holder in holders:
        tools = holder.get("tools") or []
        yield from (tool.get("name") for tool in tools)
        yield from _tool_names(tools)


def refusal(status, error_type):
    error = {"type": error_type or "scripted", "code": error_type or None, "message": f"scripted failure {status}"}
    return {"error": {**error, "resets_at": int(time.time()) + 3600}}, {}


def limit_headers(limit):
    windows = {"primary": (limit.used * 100, 300, limit.resets_at), "secondary": (17, 10_080, limit.week_resets_at)}
    return {
        f"x-codex-{window}-{name}": str(value)
        for window, values in windows.items()
        for name, value in zip(("used-percent", "window-minutes", "reset-at"), values, strict=True)
    }


def spent(limit):
    return {"error": {"type": "usage_limit_reached", "plan_type": "plus", "resets_at": limit.resets_at}}
