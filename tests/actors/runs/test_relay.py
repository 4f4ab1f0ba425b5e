"""An enrolled host that sends the hub whatever it likes."""

import asyncio

import msgspec
from msgspec.structs import replace

from actors.relay import Relay
from actors.runs.messages import CancelRun
from actors.runs.orders import BeginAttempt, EndAttempt, FollowAttempt
from actors.runs.shapes import RunLink, RunSpec
from actors.session.messages import Close
from bus.messages import Refusal
from bus.net.frames import BUS_VERSION, Hello
from bus.net.keys import Ticket
from bus.net.spoke import Spoke
from bus.node import Node
from gateway.home import Home
from gateway.membership import load_membership
from gateway.version import VERSION
from tests.support.runs import attempt, start, until_attempt
from wrappers.timeline.items import Failure

WAITS = "python say('begun'); time.sleep(99)"


def test_a_host_reaches_only_its_own_children_and_they_ask_first(fleet):
    hub = fleet.hub
    member = load_membership(Home(hub.enrol(fleet.prepare("other")).home))
    ticket = Ticket(member.address, member.hub_key, member.secret_key)
    run = start(hub, WAITS)
    child, plain = until_attempt(hub, run, state="running")["session"], hub.run("claude", "hello")
    spec = RunSpec(harness="claude", prompt=WAITS, cwd=str(hub.project), permission="full")
    begin, why = BeginAttempt("other", "own", RunLink(id="r", attempt=1, owner="other"), spec), Failure("x", "x")
    asks = [
        (f"session/{plain}", Close(), "forbidden"),
        ("runs", CancelRun(run), "forbidden"),
        ("children", EndAttempt("hub", child, why), "forbidden"),
        ("children", EndAttempt("other", child, why), "not_found"),
        ("children", FollowAttempt("other", plain, 0), "not_found"),
        ("children", replace(begin, session=plain), "forbidden"),
        ("children", replace(begin, link=replace(begin.link, owner="hub")), "forbidden"),
        ("children", begin, "running"),
    ]

    async def outcomes():
        node = Node("other")
        spoke = node.network = Spoke(node, ticket, Hello(BUS_VERSION, VERSION))

        async def outcome(to, message):
            wrapped = Relay(f"hub/{to}", type(message).__name__, msgspec.to_builtins(message))
            try:
                return (await asyncio.wrap_future(node.ask("other/test", "hub/gateway", wrapped)))["state"]
            except Refusal as refusal:
                return refusal.code

        try:
            while not spoke.hub:
                await asyncio.sleep(0.005)
            return [await outcome(to, message) for to, message, _ in asks]
        finally:
            await node.close()

    assert asyncio.run(outcomes()) == [expected for *_, expected in asks]
    assert attempt(hub, run)["state"] == "running"
    hub.until_said("own", "begun")
    assert hub.summary("own")["agent"]["mode"] == "default"
