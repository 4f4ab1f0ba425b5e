"""Limits on the agents' tools, and on what agents send each other."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from unittest.mock import Mock

import httpx

from actors.peers.outbox import Outbox
from bus.messages import Refusal
from gateway.tools.channel import Traffic
from gateway.tools.mcp import _content
from tests.limits.table import count, elsewhere, fits, limit, size
from tests.support.waiting import PATIENCE, until

elsewhere(
    "A session's tool calls in a minute",
    "gateway.tools.channel.MAX_CALLS_A_MINUTE",
    "tests/gateway/tools/test_channel.py",
    "test_calls_are_limited_in_rate",
)
elsewhere(
    "Open tasks of a shared list",
    "actors.session.board.MAX_TASKS",
    "tests/gateway/tools/test_sharing.py",
    "test_a_task_is_claimed_by_one_child_and_the_list_is_bounded",
)


@size("A tool call over MCP")
def mcp_call(rig, n):
    [launch] = rig.host.home.glob(f"runs/{rig.chat}.*/launch.json")
    channel = json.loads(launch.read_text())["channel"]
    response = httpx.post(
        f"http://127.0.0.1:{channel['port']}/mcp",
        headers={"authorization": f"Bearer {channel['token']}"},
        content=json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}).ljust(n),
        timeout=PATIENCE,
        verify=False,
    )
    if response.is_error:
        raise Refusal(**response.json())


@fits("A tool's result over MCP")
def mcp_result(rig, n):
    return "left out" not in _content("x" * n, failed=False)["content"][0]["text"]


@size("A session's tool calls at once")
def calls_at_once(rig, n):
    Traffic(flights=set(range(n - 1))).admit()


def publish(rig, session, length):
    (file := Path(rig.cwd, "published")).write_bytes(bytes(length))
    try:
        rig.use_tool(session, "publish", path=file.name)
    finally:
        file.unlink()


@size("A published file", "gateway.tools.publish.MAX_FILE", shrunk=2**20)
def published_file(rig, n):
    publish(rig, rig.chat, n)


@size("Published files of a session", "actors.session.sharing.MAX_PUBLISHED", shrunk=2**21)
def published_files(rig, n):
    session = rig.start()
    for length in (2**20, 2**19, n - 2**20 - 2**19):
        publish(rig, session, length)


def ask(rig, **question):
    """Return once the question is open. Its call ends with the session."""
    earlier = len(rig.host.summary(rig.busy)["requests"])
    call = ThreadPoolExecutor().submit(rig.use_tool, rig.busy, "ask", **question)
    until(lambda: call.done() or len(rig.host.summary(rig.busy)["requests"]) > earlier)
    if call.done():
        raise call.exception()


@size("A question through `ask`")
def question(rig, n):
    ask(rig, question="?" * n)


@size("A question's choices")
def choices(rig, n):
    ask(rig, question="Which?", choices=list(map(str, range(n))))


@count("A session's open questions", "actors.session.questions.MAX_OPEN", shrunk=2)
def questions(rig, n):
    ask(rig, question=f"{n}?")


@count("A session's links", "actors.session.messaging.MAX_LINKS", shrunk=2)
def links(rig, n):
    rig.put(f"/sessions/{rig.busy}/links/{rig.start('demo')}")


def write(rig, *texts):
    """Return the outcome of the last of these messages to a session that is at work."""
    rig.put(f"/sessions/{rig.chat}/links/{rig.busy}")
    try:
        return [rig.use_tool(rig.chat, "message", to=rig.busy, text=text) for text in texts][-1]
    finally:
        rig.request("DELETE", f"/sessions/{rig.chat}/links/{rig.busy}")


@size("A message to an agent")
def message(rig, n):
    write(rig, "x" * n)


@count("An agent's messages that wait in one session", "actors.peers.receiving.MAX_QUEUED", shrunk=4)
def queued_messages(rig, n):
    write(rig, str(n))


@limit("Messages from one agent with no word from you", "actors.peers.receiving.MAX_UNATTENDED", shrunk=2)
def unattended_messages(rig, most):
    assert "paused" not in write(rig, *map(str, range(most)))
    assert "paused" in write(rig, "one more")


@size("An agent's messages that wait for hosts that are away")
def outbox(rig, n):
    Outbox(Mock(), Mock(peering=Mock(outbox=[Mock()] * (n - 1))), Mock(), Mock()).post(Mock())


@count("Notifications that wait for one agent", "actors.session.notifications.MAX_WAITING", shrunk=3)
def notifications(rig, n):
    rig.post(f"/sessions/{rig.busy}/notifications", text="news")


@fits("A notification for an agent")
def notification(rig, n):
    rig.post(f"/sessions/{(session := rig.start())}/notifications", text="x" * n)
    return "was cut" not in until(lambda: rig.host.texts(session, "user"))[0]
