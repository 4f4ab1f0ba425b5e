"""No token or prompt is lost or doubled, whatever befalls a link.

The first test begins a two-minute partition and the last ends it. The rest run meanwhile, on fleets of their own.
"""

import time
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from tests.support.counting import Counting
from tests.support.network import DATA, Network
from tests.support.repository import make_published_repository
from tests.support.waiting import PATIENCE, until

pytestmark = pytest.mark.xdist_group("network faults")

PARTITION_SECONDS = 120
HOUR_MS = 3_600_000
ASK = """python \
request = {"subtype": "can_use_tool", "tool_name": "Bash", "input": {"command": "ls"}, "tool_use_id": "t"}
emit(type="control_request", request_id=str(uuid.uuid4()), request=request)
say(json.loads(sys.stdin.buffer.readline())["type"])
"""
"""Asks for approval, and says what came instead or in answer."""
INTERRUPT, ANSWER = "control_request", "control_response"


def now_ms():
    return time.time() * 1000


@pytest.fixture(scope="module")
def partition(tmp_path_factory):
    with Network(tmp_path_factory.mktemp("partition")) as network:
        host = network.add("far")
        with Counting(network.hub, host, pause=0.5) as turn:
            turn.send()
            host.cable.drop()
            yield SimpleNamespace(turn=turn, began_ms=now_ms(), ends=time.monotonic() + PARTITION_SECONDS)


@pytest.fixture
def network(tmp_path):
    with Network(tmp_path) as network:
        yield network


@pytest.fixture
def turn(network):
    with Counting(network.hub, network.add("far")) as turn:
        turn.send()
        yield turn


def until_stale(turn, since_ms):
    """The hub lists the session as running until it lists it as stale, and knows about when the host fell silent."""

    def stale():
        session = turn.listed()
        assert session["state"] in ("running", "stale")
        return session["state"] == "stale" and session

    session = until(stale)
    assert abs(session["last_seen"] - since_ms) < 5_000
    return session


def test_in_a_partition_the_hub_says_so_and_the_host_works_on(partition):
    turn, hub, host = partition.turn, partition.turn.hub, partition.turn.host
    until_stale(turn, partition.began_ms)
    assert [session["state"] for session in hub.cli_json("ls")] == ["stale"]

    began = time.monotonic()
    response = turn.offer({"text": "This must never arrive."})
    assert time.monotonic() - began < 2
    assert (response.status_code, response.json()["code"]) == (503, "unreachable")
    assert "far is unreachable, and was last seen" in hub.cli("stop", turn.session, status=1).stderr

    host.cli("send", turn.session, turn.next_prompt()["text"])
    own = host.cli("run", "claude", ASK, "--detach").stdout.strip()
    assert host.cli("wait", own).stdout.strip() == "requires_action"
    host.cli("approve", own)
    host.until_said(own, ANSWER)
    turn.let_count()


def test_the_hub_is_killed(turn):
    turn.hub.kill()
    turn.host.send(turn.session, **turn.next_prompt())
    turn.let_count()
    turn.hub.start()
    until(lambda: turn.hub.get("/sessions"))
    turn.reconnect()
    turn.finish()
    assert turn.copy.snapshots == 1


def test_the_host_is_killed(turn):
    turn.host.kill()
    until_stale(turn, now_ms())
    prompt = turn.next_prompt()
    assert turn.offer(prompt).json()["code"] == "unreachable"
    turn.host.start()
    turn.send(prompt)
    turn.finish()


@pytest.mark.parametrize("direction", ["to_hub", "to_host"])
def test_a_link_is_half_open(turn, direction):
    getattr(turn.host.cable, direction).drop()
    response = turn.offer(prompt := turn.next_prompt())
    assert (response.status_code, response.json()["code"]) == (504, "outcome_unknown")
    assert turn.listed()["state"] == "stale"
    turn.host.cable.mend()
    turn.send(prompt)
    turn.finish()
    assert turn.copy.snapshots == 1


def test_packets_are_lost(turn):
    cable = turn.host.cable
    cable.drop("numgen inc mod 5 == 0")
    while min(cable.to_hub.dropped(), cable.to_host.dropped()) < 15:
        turn.send()
        turn.check_tokens()
    turn.finish()
    assert turn.copy.snapshots == 1


def test_the_address_of_a_host_changes(turn):
    turn.host.cable.change_address()
    turn.finish()
    assert turn.copy.snapshots == 1


@pytest.mark.parametrize("hours", [7, -7])
def test_a_clock_is_hours_off(network, hours):
    hub = network.hub
    with Counting(hub, network.add("far", hours_ahead=hours)) as turn:
        turn.send()
        assert round(until(lambda: hub.get("/hosts")[1]["clock_ahead_ms"]) / HOUR_MS) == hours
        turn.host.kill()
        until_stale(turn, now_ms())
        turn.host.start()
        turn.finish()


def test_a_command_whose_reply_is_lost_is_sent_again_and_runs_once(network):
    hub, host = network.hub, network.add("far")
    first = {"prompts": "hello", "answer": ASK, "stop": ASK, "close": ASK}
    for command, text in first.items():
        hub.wait(hub.run("claude", text, id=command, host=host.name, cwd=str(host.project)))
    bodies = {"prompts": {"text": ASK}, "answer": {"request": hub.summary("answer")["requests"][0], "decision": "once"}}
    hub.wait(hub.run("claude", ASK, id="queue", host=host.name, cwd=str(host.project)))
    hub.send("queue", "unwanted", id="entry")
    make_published_repository(host.project)
    (host.project / "new").touch()

    host.cable.to_hub.drop(DATA)
    with ThreadPoolExecutor(len(first) + 2) as pool:
        commit = pool.submit(hub.post, "/sessions/queue/git/commit", message="Once")
        until(lambda: host.items("queue", "git"))
        removal = pool.submit(hub.api.delete, "/sessions/queue/queue/entry")
        until(lambda: not host.summary("queue")["queue"])
        replies = [pool.submit(hub.post, f"/sessions/{name}/{name}", **bodies.get(name, {})) for name in first]
        done = {"prompts": "requires_action", "answer": "idle", "stop": "idle", "close": "stopped"}
        until(lambda: {each["id"]: each["state"] for each in host.get("/sessions")}.items() >= done.items())
        for session in ("answer", "stop", "close"):  # a turn that a second run of the command would upset
            host.send(session, ASK)
        hub.until_host(host.name, "unreachable")
        assert not any(reply.done() for reply in replies)
        host.cable.mend()
        assert [reply.result(PATIENCE) for reply in replies][1]["status"] == "allowed"
        assert [event["text"] for event in commit.result(PATIENCE)] == ["Once"]
        assert removal.result(PATIENCE).is_success, "a second run would not find the entry"

    for session in first:
        assert hub.wait(session) == "requires_action"
        hub.post(f"/sessions/{session}/answer", decision="once")
        assert (hub.wait(session), hub.summary(session)["turns"]) == ("idle", 2)
    assert hub.texts("prompts")[1:] == hub.texts("close") == [ANSWER]
    assert hub.texts("answer") == [ANSWER, ANSWER]
    assert hub.texts("stop") == [INTERRUPT, ANSWER]


@pytest.mark.timeout(PARTITION_SECONDS + 2 * PATIENCE)
def test_after_two_silent_minutes_the_stream_resumes_from_its_cursor(partition):
    turn = partition.turn
    time.sleep(max(0, partition.ends - time.monotonic()))  # the length of the fault, and no wait for an effect
    until_stale(turn, partition.began_ms)
    turn.host.cable.mend()
    turn.finish()
    assert turn.copy.snapshots == 1
    assert turn.listed()["last_seen"] is None
    assert {session["id"] for session in turn.hub.get("/sessions")} == {
        each["id"] for each in turn.host.get("/sessions")
    }
