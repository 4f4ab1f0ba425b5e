"""Plays Claude Code to its wrapper, with records that have only the fields that its declarations require."""

import json

from tests.support.schemas import claude
from tests.wrappers.acp_peer import Peer
from wrappers.claude import CLAUDE


def least_records():
    return claude.protocol().least_of_each({"$ref": "SDKMessage"})


class ClaudePeer(Peer):
    check = staticmethod(claude.check)

    def __init__(self):
        super().__init__(CLAUDE)

    def send(self, **record):
        self.do("feed", [json.dumps(record).encode()])

    def result(self, **result):
        """Answer its oldest control request."""
        answer = {"subtype": "success", "request_id": next(iter(self.state.controls)), "response": result}
        self.send(type="control_response", response=answer)

    def record(self, type, subtype=None, **fields):
        least = next(each for each in least_records() if (each["type"], each.get("subtype")) == (type, subtype))
        self.send(**least | fields)

    def ask(self, subtype, **fields):
        least = claude.controls()[subtype]
        self.send(type="control_request", request_id=str(len(self.written)), request=least | fields)

    def call_tool(self, name, **arguments):
        self.record(
            "assistant", message={"content": [{"type": "tool_use", "id": name, "name": name, "input": arguments}]}
        )
