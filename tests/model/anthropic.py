"""Anthropic Messages, for Claude Code."""

import json
import re
import time

from tests.model.script import HITS, OPTIONS, SUMMARY, Exchange
from tests.model.vendor import blocks, new_id, text_of, tool_call

ROUTE = "/v1/messages"
USAGE = {"input_tokens": 100, "cache_creation_input_tokens": 30, "cache_read_input_tokens": 50, "output_tokens": 20}
BILLED = (100, 50, 30, 20, 0)
TOKENS = sum(USAGE.values())
ERROR_TYPES = {400: "invalid_request_error", 401: "authentication_error", 429: "rate_limit_error"}
TOOLS = {
    "outrider": "mcp__outrider__call",
    "run": lambda command: ("Bash", {"command": command}),
    "spawn": lambda command: ("Bash", {"command": command, "run_in_background": True}),
    "write": lambda path, text: ("Write", {"file_path": path, "content": text}),
    "ask": lambda text: (
        "AskUserQuestion",
        {"questions": [{"question": text, "header": "Colour", "options": OPTIONS, "multiSelect": False}]},
    ),
    "todo": lambda text: ("TaskCreate", {"subject": text, "description": text}),
}
# Claude Code writes these in the user's role.
_REMARKS = re.compile(r"<system-reminder>.*?</system-reminder>|\[Image: source: .*?\]", re.DOTALL)
_STEER = re.compile(r"sent a new message while you were working:\n(.*?)\n\nThis is how", re.DOTALL)
_OWN_PROMPTS = {
    "Perform a web search for the query": "[[search it]]",
    "<task-notification>": "[[say task finished]]",
    "CRITICAL: Respond with TEXT ONLY": SUMMARY,
}


def read(body):
    exchange = Exchange()
    for content in (message["content"] for message in body["messages"] if message["role"] == "user"):
        for part in [{"text": content}] if isinstance(content, str) else content:
            if part.get("type") == "tool_result":
                result = text_of(part.get("content", ""))
                exchange.results.append(_REMARKS.sub("", result).strip())
                if steer := _STEER.search(result):
                    exchange = Exchange(steer[1])
            elif prompt := _prompt(part.get("text", "")):
                exchange = Exchange(prompt)
    return exchange


def _prompt(text):
    if steer := _STEER.search(text):
        return steer[1]
    own = (script for mark, script in _OWN_PROMPTS.items() if mark in text)
    return next(own, _REMARKS.sub("", text).strip())


def stream(body, events, usage):
    message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": body["model"], "content": []}
    yield {"type": "message_start", "message": {**message, "usage": {**usage, "output_tokens": 1}}}
    reason = "end_turn"
    for index, (kind, values) in enumerate(blocks(events)):
        if kind == "botch":
            reason = "tool_use"
            break
        parts = _block(kind, values)
        block = next(parts)
        yield {"type": "content_block_start", "index": index, "content_block": block}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in parts)
        yield {"type": "content_block_stop", "index": index}
        if block["type"] == "tool_use":
            reason = "tool_use"
    yield {"type": "message_delta", "delta": {"stop_reason": reason, "stop_sequence": None}, "usage": usage}
    yield {"type": "message_stop"}


def _block(kind, values):
    """Yield a block as it opens, then its deltas."""
    if kind == "text":
        yield {"type": "text", "text": ""}
        yield from ({"type": "text_delta", "text": value} for value in values)
    elif kind == "thought":
        yield {"type": "thinking", "thinking": "", "signature": ""}
        yield from ({"type": "thinking_delta", "thinking": value} for value in values)
        yield {"type": "signature_delta", "signature": "c2NyaXB0ZWQ="}
    elif kind == "search":
        hits = [{"type": "web_search_result", "encrypted_content": "", **hit} for hit in HITS]
        yield {"type": "web_search_tool_result", "tool_use_id": new_id("srvtoolu"), "content": hits}
    else:
        name, arguments = tool_call(TOOLS, kind, next(values))
        yield {"type": "tool_use", "id": new_id("toolu"), "name": name, "input": {}}
        yield {"type": "input_json_delta", "partial_json": json.dumps(arguments)}


def refusal(status, error_type):
    error = {"type": ERROR_TYPES.get(status, "api_error"), "message": f"scripted failure {status}"}
    if error_type == "credit":
        error["message"] = "Your credit balance is too low to access the Anthropic API."
    spent = {"status": "rejected", "representative-claim": "five_hour", "reset": str(int(time.time()) + 3600)}
    headers = {f"anthropic-ratelimit-unified-{name}": value for name, value in spent.items()}
    return {"type": "error", "error": error}, headers if error_type == "usage_limit_reached" else {}


def limit_headers(limit):
    values = {
        "status": "rejected" if limit.is_spent else "allowed",
        "representative-claim": "five_hour",
        "reset": limit.resets_at,
        "5h-utilization": limit.used,
        "5h-reset": limit.resets_at,
        "7d-utilization": 0.17,
        "7d-reset": limit.week_resets_at,
    }
    return {f"anthropic-ratelimit-unified-{name}": str(value) for name, value in values.items()}


def spent(limit):
    return refusal(429, "")[0]
