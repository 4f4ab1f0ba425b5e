"""Parrot's wrapper. It keeps nothing between calls: all that it must remember goes into the state."""

import json
import sys


def write(word, value=None):
    return {"op": "write", "line": f"{word} {json.dumps(value)}"}


def diffs(kind, argument):
    path, _, text = argument.partition(" ")
    return [{"path": path, "patch": f"@@ -0,0 +1 @@\n+{text}\n"}] if kind == "write" else []


def read(line, state):
    """Turn a line of the agent's into operations."""
    word, _, value = line.partition(" ")
    try:
        value = json.loads(value)
    except ValueError:
        return [{"op": "unknown", "name": "not Parrot's protocol"}]
    if word in ("CALL", "ASK"):
        state["calls"] = state.get("calls", 0) + 1
    call = str(state.get("calls"))
    match word, value:
        case "READY", conversation:
            ops = [{"op": "facts", "conversation": conversation}, {"op": "ready"}]
        case "SAY" | "THINK", text:
            ops = [{"op": "text" if word == "SAY" else "reasoning", "text": text}]
        case "CALL", [kind, argument]:
            tool = {"name": kind, "title": argument, "category": "edit" if kind == "write" else "execute"}
            ops = [{"op": "tool", "id": call, **tool, "diffs": diffs(kind, argument)}]
        case "MAY", [kind, argument]:
            request = {"title": f"May Parrot {kind} this?", "text": argument, "diffs": diffs(kind, argument)}
            ops = [{"op": "request", "id": call, **request, "always": True}]
        case "RESULT" | "DENIED", text:
            ops = [{"op": "tool", "id": call, "text": text, "status": "done" if word == "RESULT" else "denied"}]
        case "ASK", [text, labels]:
            question = {"id": "choice", "text": text, "options": [{"label": label} for label in labels]}
            ops = [{"op": "request", "id": call, "title": "Parrot asks", "questions": [question]}]
        case "DONE", words:
            ops = [{"op": "end", "usage": {"input": words}}]
        case "STOPPED", _:
            ops = [{"op": "end", "outcome": "interrupted"}]
        case _:
            ops = [{"op": "unknown", "name": word}]
    return ops


METHODS = {
    "harness.start": lambda given: [write("HELLO", given["conversation"])],
    "harness.prompt": lambda given: [write("PROMPT", given["text"])],
    "harness.interrupt": lambda given: [write("STOP")],
    "harness.answer": lambda given: [write("ANSWER", given["answers"].get("choice", [given["decision"]])[0])],
    "harness.output": lambda given: [op for line in given["lines"] for op in read(line, given["state"])],
}

for request in map(json.loads, sys.stdin):
    if method := METHODS.get(request["method"]):
        reply = {"result": {"ops": method(request["params"]), "state": request["params"]["state"]}}
    else:
        reply = {"error": {"code": -32601, "message": "Method not found"}}
    if "id" in request:
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
