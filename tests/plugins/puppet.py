"""A plugin's server that calls and answers whatever a test tells it to."""

import itertools
import json
import os
import sys

calls, counter = {}, itertools.count(1)


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


for line in sys.stdin:
    message = json.loads(line)
    id, params = message.get("id"), message.get("params")
    match message.get("method"):
        case None:
            send(id=calls.pop(id), result=message)
        case "operations.run" if params["id"] == "exit":
            os._exit(1)
        case "operations.run":
            calls[f"call {id}"] = id
            send(id=f"call {id}", **params["arguments"])
        case "routes.handle":
            send(id=id, result=json.loads(params["text"]) if params["route"] == "/answer" else {"json": params})
        case "tools.call" if not params["arguments"]:
            send(id=id, result={"state": next(counter)})
        case "tools.call" | "initialize":
            send(id=id, result=params)
