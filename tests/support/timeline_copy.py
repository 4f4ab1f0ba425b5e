"""What a client holds of a session, built from WebSocket frames as the protocol describes."""

import json

from tests.support.waiting import PATIENCE


class TimelineCopy:
    def __init__(self, session):
        self.session = session
        self.items = {}
        self.summary = None
        self.cursor = None
        self.snapshots = 0

    def watch(self, socket):
        socket.send(json.dumps({"type": "watch", "session": self.session, "cursor": self.cursor}))
        return self

    def follow(self, socket, condition):
        while not (self.summary and condition()):
            self.apply(json.loads(socket.recv(PATIENCE)))
        return self

    def follow_turns(self, socket, turns):
        return self.follow(socket, lambda: self.summary["turns"] == turns and self.summary["state"] != "running")

    def texts(self, kind="assistant"):
        return [item["text"] for item in self.in_order() if item["kind"] == kind]

    def in_order(self):
        return [item for _, item in sorted(self.items.items())]

    def apply(self, frame):
        if frame["type"] == "refused":
            assert frame["code"] in ("crashed", "unreachable", "outcome_unknown", "timeout", "unavailable"), frame
            return
        if frame["type"] == "snapshot":
            self.snapshots += 1
            self.items = {item["id"]: item for item in frame["open"] + frame["page"]["items"]}
            self.summary = frame["summary"]
        else:
            assert self.cursor == {"epoch": frame["epoch"], "seq": frame["seq"] - len(frame["ops"])}, (
                "a gap or a repeat"
            )
            for operation in frame["ops"]:
                self.operate(operation)
        self.cursor = {"epoch": frame["epoch"], "seq": frame["seq"]}

    def operate(self, operation):
        match operation["op"]:
            case "put":
                self.items[operation["item"]["id"]] = operation["item"]
            case "append":
                self.items[operation["id"]]["text"] += operation["text"]
            case "remove":
                self.items.pop(operation["id"], None)
            case "meta":
                self.summary = operation["session"]
