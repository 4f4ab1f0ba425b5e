"""OpenAI chat completions, for OpenCode."""

import json

from tests.model.script import OPTIONS, SUMMARY, Exchange
from tests.model.vendor import new_id, text_of, tool_call

ROUTE = "/chat/completions"
USAGE = {
    "prompt_tokens": 100,
    "prompt_tokens_details": {"cached_tokens": 40},
    "completion_tokens": 20,
    "completion_tokens_details": {"reasoning_tokens": 5},
    "total_tokens": 120,
}
BILLED = (60, 40, 0, 15, 5)
TOKENS = USAGE["total_tokens"]
TOOLS = {
    "outrider": "outrider_call",
    "run": lambda command: ("bash", {"command": command, "description": "A scripted command"}),
    "write": lambda path, text: ("write", {"filePath": path, "content": text}),
    "ask": lambda text: ("question", {"questions": [{"question": text, "header": "Colour", "options": OPTIONS}]}),
    "todo": lambda text: ("todowrite", {"todos": [{"content": text, "status": "in_progress", "priority": "high"}]}),
}


def read(body):
    if not body.get("tools"):  # OpenCode wants a title or a summary, and only quotes the script
        compacts = "summarization agent" in text_of(body["messages"][0]["content"])
        return Exchange(SUMMARY if compacts else "[[say Scripted title]]")
    exchange = Exchange()
    for message in body["messages"]:
        if message["role"] == "user":
            exchange = Exchange(text_of(message["content"]))
        elif message["role"] == "tool":
            exchange.results.append(text_of(message["content"]))
    return exchange


def stream(body, events, usage):
    chunk = {"id": new_id("chatcmpl"), "object": "chat.completion.chunk", "model": body["model"]}
    reason = "stop"
    for kind, value in events:
        if kind in ("text", "thought"):
            delta = {"content" if kind == "text" else "reasoning_content": value}
        else:
            name, arguments = tool_call(TOOLS, kind, value)
            function = {"name": name, "arguments": json.dumps(arguments)}
            delta = {"tool_calls": [{"index": 0, "id": new_id("call"), "type": "function", "function": function}]}
            reason = "tool_calls"
        yield {**chunk, "choices": [{"index": 0, "delta": delta}]}
    yield {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage}
    yield "[DONE]"


def refusal(status, error_type):
    error = {"type": error_type or "scripted", "message": f"scripted failure {status}"}
    return {"error": error}, {"retry-after-ms": "50"}


def limit_headers(limit):
    return {"retry-after-ms": "50"} if limit.is_spent else {}


def spent(limit):
    error = {"type": "usage_limit_reached", "message": "The usage limit has been reached", "resets_at": limit.resets_at}
    return {"error": error}
