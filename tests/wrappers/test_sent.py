"""Makes each wrapper, store reader and keeper call send all that it can, and holds that against the agent's schema.

The agents' answers here have only the fields that their schemas require.
"""

import ast
import io
import json
import re
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import msgspec
import pytest
from acp.meta import AGENT_METHODS

import wrappers
from gateway.tools.mcp import definition
from tests.support.codex import Bench
from tests.support.schemas import acp, claude, codex, opencode
from tests.support.schemas.strict import Mismatch
from tests.wrappers.acp_peer import SESSION, Peer
from tests.wrappers.claude_peer import ClaudePeer
from wrappers.claude import CLAUDE
from wrappers.claude.settings import MODES
from wrappers.codex import CODEX
from wrappers.codex.served import Server
from wrappers.codex.settings import POLICIES
from wrappers.effects import HttpCall, HttpListen
from wrappers.harness import Channel, Start
from wrappers.opencode import OPENCODE
from wrappers.opencode.service import OpenCodeService
from wrappers.prompt import Image, Prompt, Review
from wrappers.service import KeptTerminal, Unservable
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.items import Answer, Notice
from wrappers.timeline.tasks import Task

CHANNEL = Channel(1, "token", definition())
PICTURED = Prompt("p", "look", (Image("image/png", b"png"),))
SENDERS = ("call", "notify", "ask", "call_in_session", "_call_on_source", "_request_session", "_pages", "_control")


def nodes_of(*patterns):
    files = [file for pattern in patterns for file in Path(wrappers.__file__).parent.glob(f"{pattern}.py")]
    return [node for file in files for node in ast.walk(ast.parse(file.read_text()))]


def methods_in(known, *patterns):
    """Return the methods that the source names: any of the schema's, and whatever else it hands to a sender."""
    nodes = nodes_of(*patterns)
    calls = (node for node in nodes if isinstance(node, ast.Call) and getattr(node.func, "attr", "") in SENDERS)
    handed = {first.value for call in calls for first in call.args[:1] if isinstance(first, ast.Constant)}
    return handed | {node.value for node in nodes if isinstance(node, ast.Constant) and node.value in known}


def paths_in(*patterns):
    """Return a pattern for each string of the source that begins as a path does."""
    nodes = nodes_of(*patterns)
    formatted = [node.values for node in nodes if isinstance(node, ast.JoinedStr)]
    plain = [[node] for node in nodes if isinstance(node, ast.Constant) and not any(node in each for each in formatted)]
    texts = (
        "".join(re.escape(str(part.value)) if isinstance(part, ast.Constant) else ".*" for part in parts)
        for parts in formatted + plain
    )
    return {text for text in texts if re.match("/[a-z]", text)}


def test_claude(tmp_path):
    peer = ClaudePeer()
    peer.result(current_permission_mode="auto")
    peer.result()
    peer.result(mode="default")
    peer.prompt(images=PICTURED.images).do("steer", Prompt("s", "more"))
    peer.record("system", "init", mcp_servers=[{"name": "shop", "status": "pending"}])
    rule = {"type": "addRules", "rules": [{"toolName": "Bash"}], "behavior": "allow", "destination": "localSettings"}
    for answer in (Answer(), Answer("always"), Answer("deny", "No.")):
        peer.ask("can_use_tool", permission_suggestions=[rule])
        peer.answer(answer)
    for answer in (Answer(), Answer("deny")):
        peer.ask("elicitation")
        peer.answer(answer)
    peer.ask("hook_callback")
    assert peer.written[-1]["response"]["subtype"] == "error"
    peer.state.styles = ("Concise",)
    for setting, value in [("model", "opus"), ("effort", "max"), ("style", "Concise"), ("tier", "fast")]:
        peer.do("configure", setting, value)
        peer.do("unset", setting)
    for mode in MODES:
        peer.do("configure", "mode", mode.value)
    peer.call_tool("Bash", command="make")
    task = Task("t", "command", "make", False, 0, max(peer.by_id))
    for action in [
        ("background_task", task),
        ("stop_task", task),
        ("rename", "Title"),
        ("read_rules",),
        ("interrupt",),
    ]:
        peer.do(*action)

    sent = {record["request"]["subtype"] for record in peer.written if "request" in record}
    assert sent == methods_in(claude.controls().keys() - {"can_use_tool", "elicitation"}, "claude/*")

    start = Start("/", folder=str(tmp_path))
    CLAUDE.teach(CLAUDE.launch(start, {}), CHANNEL, start, {})
    [server] = json.loads((tmp_path / "mcp.json").read_text())["mcpServers"].values()
    claude.protocol().check({"$ref": "McpHttpServerConfig"}, server)


def least_result(method):
    return codex.protocol().least(codex.protocol().result_of("ClientRequest", method))


class ScriptedCodex(Bench):
    channel = CHANNEL

    def __init__(self, sent, **start):
        super().__init__(Start("/", model="chosen", **start))
        self.sent = sent
        self.call("greet")
        self.result()
        self.result(requiresOpenaiAuth=False)
        self.result()

    def result(self, **fields):
        self.receive({"id": self.sent[-1]["id"], "result": least_result(self.sent[-1]["method"]) | fields})
        assert not self.timeline.state.unknown

    def error(self, message):
        self.receive({"id": self.sent[-1]["id"], "error": {"code": -32600, "message": message}})

    def tell(self, method, id=None, **params):
        kind = codex.protocol().methods("ServerRequest" if id else "ServerNotification")[method]
        record = codex.protocol().least(kind, id=id)
        self.receive(record | {"params": record["params"] | params})
        assert not self.timeline.state.unknown


def served_by_codex(folder):
    """Return what the store's brief app-server is sent."""
    thread, turn = (codex.protocol().least({"$ref": name}) for name in ("Thread", "Turn"))
    results = [least_result("initialize"), {"data": [], "nextCursor": "next"}, {"data": [thread]}, {"data": [turn]}]
    answers = io.BytesIO("".join(f"{json.dumps({'id': 0, 'result': each})}\n" for each in results).encode())
    with (folder / "sent").open("wb") as sent:
        server = Server(CODEX, SimpleNamespace(stdin=sent, stdout=answers))
        server.greet()
        assert len([*server.threads(), *server.items("thread", pytest.fail)]) == 2
    return [json.loads(line) for line in (folder / "sent").read_text().splitlines()]


def test_codex(tmp_path):
    sent = served_by_codex(tmp_path)
    for record in sent:
        codex.check(record)
    assert [record["method"] for record in sent[:2]] == ["initialize", "initialized"]

    ScriptedCodex(sent, conversation="old").error("It is archived.")
    for last_page, ends in (([{"id": "later"}, {"id": "turn"}], False), ([], True)):
        fork = ScriptedCodex(sent, branch=Anchor("old", "turn"))
        fork.error("lastTurnId is in-progress")
        fork.result(nextCursor="next")
        fork.result(data=last_page)
        assert bool(fork.timeline.state.failure) == ends

    bench = ScriptedCodex(sent)
    bench.result()
    bench.result()
    choices = [("model", "other"), ("effort", "high"), ("tier", "fast"), ("plan", "plan")]
    for setting, value in [*choices, *(("mode", policy.value) for policy in POLICIES)]:
        bench.call("configure", setting, value)
        bench.call("unset", setting)
    bench.call("rename", "Title")
    bench.call("read_rules")
    bench.result(layers=[{"name": {"type": "user", "file": "/home/config.toml"}, "config": {}}])
    bench.result(entries=[{"fileName": "own.rules"}])
    bench.result()
    for target in ("working_tree", "branch", "commit", "custom"):
        bench.call("review", Review(target, "main"), "Look.")
    bench.call("prompt", Prompt("p", "/compact"))
    bench.call("prompt", PICTURED)
    bench.tell("turn/started")
    bench.tell("item/commandExecution/requestApproval", "asking")
    bench.answer("deny", reason="No.")
    bench.result()
    bench.tell("item/tool/call", "calling", tool="outrider_call")
    bench.call("http_reply", '"calling"', 200, {"result": {"isError": False, "content": [{"text": "Done."}]}})
    command = {"type": "commandExecution", "id": "c", "command": "make", "commandActions": [], "cwd": "/"}
    bench.tell("item/started", item=command)
    bench.tell("item/started")
    bench.result(data=[{"itemId": "c", "processId": "7"}])
    bench.call("stop_task", *bench.timeline.facts.tasks)
    bench.call("interrupt")
    bench.tell("turn/completed", turn={"id": "text", "status": "interrupted"})

    assert {record["method"] for record in sent if "method" in record} == methods_in(
        codex.protocol().methods("ClientRequest"), "codex/*"
    )


class TaughtPeer(Peer):
    channel = CHANNEL


def test_acp():
    offered = {"mcpCapabilities": {"http": True}, "sessionCapabilities": {"resume": {}, "fork": {}}}
    older, newer = TaughtPeer(model="b").initialize(**offered), TaughtPeer(model="b").initialize(**offered)
    older.result(sessionId=SESSION, models={"currentModelId": "a"}, modes={"currentModeId": "ask"})
    older.result()
    older.do("configure", "mode", "plan")
    older.prompt(images=PICTURED.images).do("interrupt")
    select = {"id": "m", "name": "Model", "category": "model", "type": "select", "currentValue": "a", "options": []}
    newer.result(sessionId=SESSION, configOptions=[select])
    resumed = TaughtPeer(conversation="old").initialize(**offered)
    loaded = TaughtPeer(conversation="old").initialize(loadSession=True)
    forked = TaughtPeer(branch=Anchor("old")).initialize(**offered)
    assert newer.written[1]["params"]["mcpServers"]

    # The store's calls are checked in test_acp_store.py, where an agent takes them.
    sent = {record["method"] for peer in (older, newer, resumed, loaded, forked) for record in peer.written}
    assert sent | {"session/list"} == methods_in(AGENT_METHODS.values(), "acp/*", "gemini/wrapper", "opencode/*")


def least_answer(method, path):
    """A list has one element."""
    api = opencode.protocol()
    schema = api.answer_to(method, path)
    least = api.least(schema.get("items", schema), id="msg_1")
    return [least] if "items" in schema else least


class ScriptedOpenCode(Peer):
    def __init__(self, sent, **start):
        super().__init__(OPENCODE, **start)
        self.sent = sent
        self.send(method="_outrider/asking")
        self.initialize()

    def serve(self, **answers):
        """Answer its HTTP calls until it makes no more."""
        while self.effects:
            match self.effects.pop(0):
                case HttpListen(path):
                    self.sent.append(("GET", path))
                case HttpCall(purpose, method, path, body):
                    self.sent.append((method, path, body))
                    self.do("http_reply", purpose, 200, answers.get(purpose, least_answer(method, path)))
                case other:
                    pytest.fail(f"{other} after {self.by_id}")


def kept_by_opencode():
    """Return the keeper's calls."""
    service, terminal = OpenCodeService(), KeptTerminal("pty_1", "sh", "/a b")
    sent = [("GET", service.terminal_events.path), ("GET", service.terminal_socket(terminal))]
    for exchange in (
        service.read("ses_1"),
        service.diffs("ses_1", "msg_1"),
        service.fork("ses_1", "msg_1"),
        service.fork("ses_1", None),
        service.revert("ses_1", "msg_1"),
        service.unrevert("ses_1"),
        service.configuration("/a b"),
        service.terminals("/a b"),
        service.open_terminal("/a b"),
        service.resize_terminal(terminal, 80, 24),
        service.close_terminal(terminal),
    ):
        answer = None
        with suppress(StopIteration, Unservable):
            while call := exchange.send(answer):
                sent.append((call.method, call.path, call.body))
                answer = msgspec.convert(least_answer(call.method, call.path), call.answer)
    return sent


def test_opencode(tmp_path):
    sent = kept_by_opencode()
    ScriptedOpenCode(sent, branch=Anchor("ses_0")).serve()
    listed = [{"info": {"id": id}} for id in ("msg_1", "msg_2")]
    ScriptedOpenCode(sent, branch=Anchor("ses_0", "msg_1")).serve(**{"branch: listing": listed})
    peer = ScriptedOpenCode(sent)
    peer.result(sessionId="ses_1")
    peer.serve()
    assert peer.timeline.facts.ready
    peer.prompt().do("http_connected")
    peer.serve(permission=[], question=[])
    answers = (Answer(), Answer("always"), Answer("deny"), Answer("deny", "No."))
    for kind, name in (("permission", "PermissionRequest"), ("question", "QuestionRequest")):
        for number, answer in enumerate(answers):
            asked = opencode.protocol().least({"$ref": name}, id=f"{kind[:3]}_{number}")
            asked |= {"questions": [{"question": "Which?", "options": []}]}
            peer.do("http_event", {"payload": {"type": f"{kind}.asked", "properties": asked}})
            peer.answer(answer)
    for action in [("rename", "Title"), ("read_rules",), ("interrupt",)]:
        peer.do(*action)
    peer.error(-32603, "Failed")
    peer.serve()
    assert not peer.timeline.in_turn and not peer.items(Notice)

    for call in sent:
        opencode.check(*call)
    paths = paths_in(*(f"opencode/{name}" for name in ("wrapper", "requests", "branching", "rules", "service")))
    assert "/mcp" in paths
    assert [path for path in paths if not any(re.search(rf"{path}($|\?)", call[1]) for call in sent)] == []

    start = Start("/", folder=str(tmp_path))
    launch = OPENCODE.teach(OPENCODE.launch(start, {}), CHANNEL, start, {})
    opencode.protocol().check({"$ref": "Config"}, json.loads(launch.environment["OPENCODE_CONFIG_CONTENT"]))


def control(**request):
    return {"type": "control_request", "request_id": "1", "request": request}


def rpc(method, **params):
    return {"id": 1, "method": method, "params": params}


def acp_call(method, **params):
    return {"jsonrpc": "2.0", **rpc(method, **params)}


def check_http(call):
    opencode.check(*call)


TEXT = {"type": "text", "text": "hi"}
CHECKED = [  # a right message, and replacements in its JSON that each make it wrong
    (
        claude.check,
        control(subtype="set_permission_mode", mode="plan"),
        [('"plan"', '"planning"'), ('"mode"', '"loud": 1, "mode"'), (', "mode": "plan"', ""), ("set_", "put_")],
    ),
    (claude.check, control(subtype="apply_flag_settings", settings={"fastMode": True}), [("fast", "x"), ("true", "1")]),
    (
        codex.check,
        rpc("turn/start", threadId="t", input=[TEXT]),
        [('"hi"', '"hi", "loud": 1'), ('"threadId": "t", ', ""), ('"t"', '"t", "personality": "none"'), ("start", "x")],
    ),
    (codex.check, {"id": 1, "result": {"decision": "accept"}}, [("accept", "agree"), ('"accept"', '"accept", "a": 1')]),
    (
        acp.check,
        acp_call("session/prompt", sessionId="s", prompt=[TEXT]),
        [('"hi"', '"hi", "loud": 1'), ("sessionId", "session_id"), ('"type": "text", ', ""), ("2.0", "1.0")],
    ),
    (
        check_http,
        ["POST", "/permission/per_1/reply?directory=/", {"reply": "once"}],
        [
            ("once", "twice"),
            ('"once"', '"once", "loud": 1'),
            ("directory", "folder"),
            ("POST", "PUT"),
            ("/reply", "/x"),
        ],
    ),
]


@pytest.mark.parametrize(("check", "right", "mistakes"), CHECKED)
def test_a_planted_mistake_fails(check, right, mistakes):
    check(right)
    for old, new in mistakes:
        with pytest.raises(Mismatch):
            check(json.loads(json.dumps(right).replace(old, new)))
