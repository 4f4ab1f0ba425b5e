"""Claude Code's stream-json, as its SDK's type declarations describe it. tests/agents/claude-types converts them."""

import json
from functools import cache

from mcp_types import ElicitResult

from tests.support.agents import AGENTS
from tests.support.schemas.strict import Document, check_model, known

FILE = AGENTS / "claude-types" / "node_modules" / "protocol.schema.json"
LINES = {"user": "SDKUserMessage", "control_request": "SDKControlRequest", "control_response": "SDKControlResponse"}


@cache
def protocol():
    assert FILE.exists(), f"Claude Code's declarations are not installed: run `npm ci` in {FILE.parents[1]}."
    return Document(json.loads(FILE.read_text())["definitions"])


def controls():
    """Return the least request of each subtype, in either direction."""
    requests = protocol().least_of_each(protocol().definitions["SDKControlRequest"]["properties"]["request"])
    return {request["subtype"]: request for request in requests}


def check(record):
    """The declarations of the lines leave flags and answers open. Those of the SDK's functions do not."""
    claude = protocol()
    claude.check({"$ref": known(LINES, record["type"])}, record)
    for name, value in record.get("request", {}).get("settings", {}).items():
        flags = claude.definitions["Settings"]["properties"] | {"effortLevel": {"$ref": "EffortLevel"}}
        claude.check({"anyOf": [known(flags, name), {"type": "null"}]}, value)
    if (answer := record.get("response", {}).get("response")) is None:
        return
    if "action" in answer:
        check_model(ElicitResult, answer)
    else:
        claude.check({"$ref": "PermissionResult"}, answer)
