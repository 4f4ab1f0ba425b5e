"""A notebook with a tool, a route, a message and an operation. It speaks JSON-RPC on stdio, a message to a line."""

import json
import sys
from collections import deque
from typing import Any

Json = dict[str, Any]

waiting: deque[Json] = deque()


def send(**message: Any) -> None:
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def call(method: str, **params: Any) -> Any:
    """Ask Outrider. Its own requests may come before the answer, and wait their turn."""
    send(id=1, method=method, params=params)
    while "method" in (message := json.loads(input())):
        waiting.append(message)
    if "error" in message:
        raise ValueError(message["error"]["message"])
    return message["result"]


def notes() -> list[str]:
    return call("storage.get", key="notes") or []


def add(text: object) -> str:
    if not isinstance(text, str):
        raise ValueError("A note needs a text.")
    call("storage.set", key="notes", value=[*notes(), text])
    call("messages.publish", name="note", data=text)
    return "Noted."


def clear(params: Json) -> None:
    call("storage.delete", key="notes")
    call("notices.show", text="The notes were cleared.")


HANDLERS = {
    "tools.call": lambda params: add(params["arguments"].get("text")),
    "messages.receive": lambda params: add(params["data"]),
    "routes.handle": lambda params: {"json": notes()},
    "operations.run": clear,
}

while request := waiting.popleft() if waiting else json.loads(sys.stdin.readline() or "null"):
    if "id" not in request:
        continue  # a notification, such as settings.changed
    if handler := HANDLERS.get(request["method"]):
        try:
            send(id=request["id"], result=handler(request["params"]))
        except ValueError as error:
            send(id=request["id"], error={"code": -32000, "message": str(error)})
    else:
        send(id=request["id"], error={"code": -32601, "message": "Method not found"})
