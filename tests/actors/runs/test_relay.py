"""An enrolled host that sends the hub whatever it likes."""

import asyncio

import msgspec
from msgspec.structs import replace

from actors.peers.messages import DeliverMessage
from actors.peers.shapes import PeerMessage
from actors.relay import Relay
from actors.runs.messages import CancelRun
from actors.runs.orders import BeginAttempt, EndAttempt, FollowAttempt
from actors.runs.shapes import RunLink, RunSpec
from actors.session.messages import Close
from actors.workflows.messages import (
    AwaitWorkflow,
    CancelWorkflow,
    CollectResults,
    ListWorkflows,
    RetryWorkflow,
    StartWorkflow,
)
from actors.workflows.plan import Plan, Step
from actors.workflows.shapes import WorkflowParent
from bus.messages import Refusal
from bus.net.frames import BUS_VERSION, Hello
from bus.net.keys import Ticket
from bus.net.spoke import Spoke
from bus.node import Node
from gateway.home import Home
from gateway.membership import load_membership
from gateway.version import VERSION
from tests.support import workflows
from tests.support.runs import attempt, start, until_attempt
from tests.support.waiting import until
from wrappers.prompt import Sender
from wrappers.timeline.items import Failure

WAITS = "python say('begun'); time.sleep(99)"


def outcomes(other, asks):
    """Send each ask as ``other``, which is enrolled. An outcome is a refusal's code, or the reply's state."""
    member = load_membership(Home(other.home))
    ticket = Ticket(member.address, member.hub_key, member.secret_key)

    async def outcome(node, to, message):
        wrapped = Relay(f"hub/{to}", type(message).__name__, msgspec.to_builtins(message))
        try:
            reply = await asyncio.wrap_future(node.ask("other/test", "hub/gateway", wrapped))
            return reply if isinstance(reply, str) else reply["state"]
        except Refusal as refusal:
            return refusal.code

    async def send():
        node = Node("other")
        spoke = node.network = Spoke(node, ticket, Hello(BUS_VERSION, VERSION))
        try:
            while not spoke.hub:
                await asyncio.sleep(0.005)
            return [await outcome(node, to, message) for to, message, _ in asks]
        finally:
            await node.close()

    return asyncio.run(send())


def test_a_host_reaches_only_its_own_children_and_they_ask_first(fleet):
    hub = fleet.hub
    run = start(hub, WAITS)
    child, plain = until_attempt(hub, run, state="running")["session"], hub.run("claude", "hello")
    spec = RunSpec(harness="claude", prompt=WAITS, cwd=str(hub.project), permission="full")
    link = RunLink(id="r", attempt=1, owner="other", parent="p")
    begin, why = BeginAttempt("other", "own", link, spec), Failure("x", "x")
    parent = Sender("p", "Parent", "claude", "other", "parent")
    asks = [
        (f"session/{plain}", Close(), "forbidden"),
        ("runs", CancelRun(run), "forbidden"),
        ("children", EndAttempt("hub", child, why), "forbidden"),
        ("children", EndAttempt("other", child, why), "not_found"),
        ("children", FollowAttempt("other", plain, 0), "not_found"),
        ("children", replace(begin, session=plain), "forbidden"),
        ("children", replace(begin, link=replace(begin.link, owner="hub")), "forbidden"),
        ("children", begin, "running"),
        ("children", begin, "running"),
        ("children", replace(begin, session="unwanted"), "running"),
        ("session/unwanted", DeliverMessage(PeerMessage("m", parent, "Read this instead.")), "paused"),
    ]

    assert outcomes(hub.enrol(fleet.prepare("other")), asks) == [expected for *_, expected in asks]
    assert attempt(hub, run)["state"] == "running"
    hub.restart()
    for session in "own", "unwanted":
        assert (hub.wait(session), hub.summary(session)["pid"]) == ("requires_action", None)
    assert {"own", "unwanted"} <= {entry["session"]["id"] for entry in hub.get("/inbox")}
    [request] = hub.items("own", "request")
    assert "other" in request["title"] and WAITS in request["text"] and str(hub.project) in request["text"]
    hub.cli("deny", "unwanted", "--reason", "Not there.")
    assert hub.texts("unwanted", "notice")[-1].endswith("Not there.")
    assert (hub.wait("unwanted"), hub.summary("unwanted")["turns"]) == ("stopped", 0)
    hub.cli("approve", "own")
    hub.until_said("own", "begun")
    assert hub.summary("own")["agent"]["mode"] == "default"


def test_a_host_neither_writes_as_another_session_nor_steers_anothers_workflow(fleet):
    hub = fleet.hub
    reader, peer = hub.run("claude", "hello"), hub.run("claude", "hello")
    hub.cli("link", reader, peer)
    child = until_attempt(hub, start(hub, WAITS, reader), state="running")["session"]
    until(lambda: child in [each["id"] for each in hub.get("/sessions")])
    workflow = workflows.start(hub, [{"key": "a", "prompt": WAITS}])
    plan = Plan(tasks=(Step(key="a", prompt="hello"),), harness="claude", cwd=str(hub.project))

    def written(session, host, relation):
        return DeliverMessage(PeerMessage("forged", Sender(session, "Forged", "claude", host, relation), "forged"))

    asks = [
        (f"session/{reader}", written(peer, "hub", "peer"), "forbidden"),
        (f"session/{reader}", written(peer, "other", "peer"), "not_linked"),
        (f"session/{reader}", written(child, "hub", "child"), "forbidden"),
        (f"session/{reader}", written(child, "other", "child"), "forbidden"),
        (f"session/{child}", written(reader, "other", "parent"), "not_linked"),
        ("workflows", AwaitWorkflow(workflow), "forbidden"),
        ("workflows", CollectResults(workflow), "forbidden"),
        ("workflows", CancelWorkflow(workflow), "forbidden"),
        ("workflows", RetryWorkflow(workflow, 0), "forbidden"),
        ("workflows", ListWorkflows(), "forbidden"),
        ("workflows", StartWorkflow(workflow, plan, parent=WorkflowParent("own", "other")), "forbidden"),
        ("workflows", StartWorkflow("new", plan, parent=WorkflowParent(reader, "hub")), "forbidden"),
        ("workflows", StartWorkflow("new", plan), "forbidden"),
        ("workflows", AwaitWorkflow("new"), "not_found"),
    ]
    assert outcomes(hub.enrol(fleet.prepare("other")), asks) == [expected for *_, expected in asks]
    assert [each["state"] for each in hub.get("/workflows")] == ["running"]
