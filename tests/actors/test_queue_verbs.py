"""The queue through the API and the command line, on a remote host."""

import pytest

from tests.support.waiting import until

FAIL_ON_GO = """python say('begun')
while not os.path.exists('go'): time.sleep(0.01)
sys.exit(3)"""
ECHO_TWO = "python say('begun'); [say(take()) for _ in 'ab']"


@pytest.fixture
def remote(fleet):
    return fleet.add("far")


def begin(fleet, remote, first, **queued):
    session = fleet.run(remote, first)
    fleet.hub.until_said(session, "begun")
    for id, text in queued.items():
        fleet.hub.send(session, text, id=id)
    return session


def order(hub, session):
    return "".join(entry["id"] for entry in hub.summary(session)["queue"])


def test_a_queue_is_changed_paused_by_a_failure_and_run_after_a_restart(fleet, remote):
    hub = fleet.hub
    session = begin(fleet, remote, FAIL_ON_GO, **{id: f"python say('{id}')" for id in "abcd"})
    hub.cli("queue", session, "edit", "b", "-", input="python say('edited')")
    hub.send(session, "python say('b')", id="b")  # a late repeat of the original
    hub.cli("queue", session, "move", "a", "--after", "c")
    hub.cli("queue", session, "remove", "d")
    assert order(hub, session) == "bca"
    assert hub.cli("queue", session, "edit", "d", "my words", status=1).stdout == "my words\n"
    assert hub.api.patch(f"/sessions/{session}/queue/a", json={"text": " "}).json()["code"] == "empty_prompt"
    assert "busy" in hub.api.post(f"/sessions/{session}/queue/a/run").json()["reason"]
    assert "ID, or --all" in hub.cli("queue", session, "run", status=2).stderr

    (remote.project / "go").touch()
    assert hub.wait(session) == "failed"
    remote.restart()
    until(lambda: hub.api.get(f"/sessions/{session}/queue").is_success)
    assert hub.summary(session)["queue_paused"]
    assert "python say('edited')" in hub.cli("queue", session).stdout

    hub.cli("queue", session, "run", "c")
    assert hub.wait(session) == "idle"
    hub.send(session, "python say('new')")
    assert (hub.wait(session), order(hub, session)) == ("idle", "ba")
    hub.cli("queue", session, "run", "--all")
    assert hub.wait(session) == "idle"
    assert hub.texts(session) == ["begun", "c", "new", "edited", "a"]


def test_steering_takes_only_what_is_named_and_stop_prints_the_rest(fleet, remote):
    hub = fleet.hub
    session = begin(fleet, remote, ECHO_TWO, a="one", b="two")
    hub.cli("queue", session, "steer", "b")
    hub.until_said(session, "two")
    assert order(hub, session) == "a"
    hub.cli("queue", session, "steer", "--all")
    assert hub.wait(session) == "idle"
    assert hub.texts(session) == ["begun", "two", "one"]

    session = begin(fleet, remote, "python say('begun'); sys.stdin.buffer.readline()", a="one\nmore", b="two")
    assert hub.cli("stop", session).stdout == "one\nmore\n\ntwo\n"
    assert hub.cli_json("stop", session)["not_sent"] == []
