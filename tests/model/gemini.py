"""The Gemini API, for Gemini CLI."""

from tests.model.script import OPTIONS, Exchange
from tests.model.vendor import tool_call

ROUTE = ":streamGenerateContent"
SUMMARY_ROUTE = ":generateContent"  # by which it compresses a chat
USAGE = {
    "promptTokenCount": 100,
    "cachedContentTokenCount": 40,
    "candidatesTokenCount": 20,
    "thoughtsTokenCount": 5,
    "totalTokenCount": 125,
}
BILLED = (60, 40, 0, 20, 5)
TOKENS = USAGE["totalTokenCount"]
STATUSES = {400: "INVALID_ARGUMENT", 401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED"}
TOOLS = {
    "outrider": "mcp_outrider_call",
    "run": lambda command: ("run_shell_command", {"command": command}),
    "write": lambda path, text: ("write_file", {"file_path": path, "content": text}),
    "ask": lambda text: (
        "ask_user",
        {"questions": [{"question": text, "header": "Colour", "type": "choice", "options": OPTIONS}]},
    ),
    "todo": lambda text: ("write_todos", {"todos": [{"description": text, "status": "in_progress"}]}),
}


def read(body):
    exchange = Exchange()
    for part in (part for content in body["contents"] if content["role"] == "user" for part in content["parts"]):
        if "text" in part:
            exchange = Exchange(part["text"])
        elif "functionResponse" in part:
            response = part["functionResponse"]["response"]
            exchange.results.append(str(response.get("output") or response.get("error", "")))
    return exchange


def stream(body, events, usage):
    for kind, value in events:
        if kind == "text":
            part = {"text": value}
        elif kind == "thought":
            part = {"text": f"**Thinking** {value}", "thought": True}
        else:
            name, arguments = tool_call(TOOLS, kind, value)
            part = {"functionCall": {"name": name, "args": arguments}}
        yield {"candidates": [_candidate(part)]}
    yield {"candidates": [{**_candidate({"text": ""}), "finishReason": "STOP"}], "usageMetadata": usage}


def summary(usage):
    part = {"text": "<state_snapshot>scripted summary</state_snapshot>"}
    return {"candidates": [{**_candidate(part), "finishReason": "STOP"}], "usageMetadata": usage}


def _candidate(part):
    return {"index": 0, "content": {"role": "model", "parts": [part]}}


def refusal(status, error_type):
    error = {"code": status, "status": STATUSES.get(status, "INTERNAL"), "message": f"scripted failure {status}"}
    return {"error": error}, {}


def limit_headers(limit):
    return {}


def spent(limit):
    violation = {"quotaId": "GenerateRequestsPerDayPerProjectPerModel"}
    details = [{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [violation]}]
    return {"error": {**refusal(429, "")[0]["error"], "details": details}}
