"""An MCP server on standard input and output. Its one tool, ``order``, asks for a form and returns the reply."""

import json
import sys

FORM = {
    "type": "object",
    "properties": {"size": {"type": "string", "enum": ["S", "L"]}, "count": {"type": "integer", "minimum": 1}},
    "required": ["size"],
}


def send(**message):
    print(json.dumps({"jsonrpc": "2.0", **message}), flush=True)


def result_of(request):
    match request["method"]:
        case "initialize":
            version, server = request["params"]["protocolVersion"], {"name": "shop", "version": "1"}
            return {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": server}
        case "tools/list":
            return {"tools": [{"name": "order", "description": "Order.", "inputSchema": {"type": "object"}}]}
        case "tools/call":
            send(id="form", method="elicitation/create", params={"message": "What for?", "requestedSchema": FORM})
            reply = next(message for message in map(json.loads, sys.stdin) if message.get("id") == "form")
            return {"content": [{"type": "text", "text": json.dumps(reply["result"])}]}
    return {}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            send(id=request["id"], result=result_of(request))
