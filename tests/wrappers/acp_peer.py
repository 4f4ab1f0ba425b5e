"""Plays an ACP agent to a wrapper, for what no agent that we can run will do on demand."""

import json

import msgspec

from tests.support.schemas import acp
from wrappers.acp import acp_harness
from wrappers.effects import WriteLine
from wrappers.harness import Start
from wrappers.prompt import Prompt
from wrappers.timeline.operations import Append, Put
from wrappers.timeline.state import TimelineState
from wrappers.timeline.timeline import Timeline

OWN_AGENT = acp_harness("own", "Own", ["own"])
SESSION = "s1"


def reloaded(state):
    return msgspec.json.decode(msgspec.json.encode(state), type=type(state))


class Peer:
    """Checks all that the wrapper writes against the schema, and rebuilds the wrapper from its state at each step."""

    check = staticmethod(acp.check)
    channel = None

    def __init__(self, harness=OWN_AGENT, cwd="/project", **start):
        self.harness, self.start = harness, Start(cwd, **start)
        self.timeline = Timeline(TimelineState())
        self.state = harness.wrapper_class().state_type()
        self.written, self.effects, self.by_id, self.operations = [], [], {}, []
        self.charges = []
        self.do("greet")

    def do(self, action, *arguments):
        wrapper = self.harness.wrapper_class()(self.harness, self.start, self.timeline, self.state)
        wrapper.channel = self.channel
        getattr(wrapper, action)(*arguments)
        for effect in wrapper.effects:
            if isinstance(effect, WriteLine):
                self.written.append(json.loads(effect.line))
                self.check(self.written[-1])
            else:
                self.effects.append(effect)
        for operation in self.timeline.take_operations():
            self._apply(operation)
        self.timeline.open_items()
        self.charges += self.timeline.unsaved_charges
        self.timeline, self.state = Timeline(reloaded(self.timeline.state)), reloaded(self.state)

    def _apply(self, operation):
        self.operations.append(operation)
        match operation:
            case Put(item):
                self.by_id[item.id] = msgspec.json.decode(msgspec.json.encode(item), type=type(item))
            case Append(id, text):
                self.by_id[id] = msgspec.structs.replace(self.by_id[id], text=self.by_id[id].text + text)

    def items(self, kind):
        return [item for item in self.by_id.values() if isinstance(item, kind)]

    @property
    def last_call(self):
        return next(message for message in reversed(self.written) if "method" in message and "id" in message)

    def send(self, **message):
        self.do("feed", [json.dumps({"jsonrpc": "2.0", **message}).encode()])

    def result(self, **result):
        self.send(id=self.last_call["id"], result=result)

    def error(self, code, message):
        self.send(id=self.last_call["id"], error={"code": code, "message": message})

    def update(self, kind, **fields):
        self.send(method="session/update", params={"sessionId": SESSION, "update": {"sessionUpdate": kind, **fields}})

    def say(self, text, kind="agent_message_chunk", **fields):
        self.update(kind, content={"type": "text", "text": text}, **fields)

    def request(self, method, id=0, **params):
        self.send(id=id, method=method, params={"sessionId": SESSION, **params})

    def ask_permission(self, *kinds, id=0, call="c1"):
        options = [{"optionId": f"{kind}-id", "kind": kind, "name": kind} for kind in kinds]
        tool = {"toolCallId": call, "kind": "execute", "title": "Tidy up", "rawInput": {"command": "rm -r build"}}
        self.request("session/request_permission", id, toolCall=tool, options=options)

    def initialize(self, **capabilities):
        self.result(protocolVersion=1, agentCapabilities=capabilities)
        return self

    def prompt(self, text="go", images=()):
        self.timeline.begin_turn()
        self.do("prompt", Prompt("p", text, images))
        return self

    def begin(self, **capabilities):
        self.initialize(**capabilities).result(sessionId=SESSION)
        return self.prompt()

    def answer(self, answer):
        key = next(iter(self.timeline.requests()))
        self.do("respond", key, answer)
        self.timeline.update(key, status="answered")
