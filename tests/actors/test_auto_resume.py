"""Real agents meet a scripted limit, and continue by themselves."""

import json

import pytest

from tests.support.host import Host
from tests.support.waiting import until

QUICK = "[auto_resume]\nstagger_seconds = 0.3\nretry_seconds = 0.1\n"
CARRY_ON = "Automatic message from Outrider"


@pytest.fixture
def prepared(tmp_path, environment):
    """A host that has yet to start, on which Claude Code has a subscription."""
    del environment["ANTHROPIC_API_KEY"]
    host = Host(tmp_path / "subscribed", {**environment, "CLAUDE_CODE_OAUTH_TOKEN": "dummy"}, "far")
    (host.home / "config.toml").write_text(QUICK)
    yield host
    host.__exit__()


def wait_of(host, session):
    return until(lambda: host.summary(session)["quota_wait"], lambda: host.items(session)[-4:])


def prompts(host, session):
    return [("ours" if item["by_outrider"] else item["text"]) for item in host.items(session, "user")]


def times_in_context(model, text):
    return json.dumps([body for body in model.requests if body.get("tools") or "input" in body][-1]).count(text)


def test_claude_continues_once_across_a_kill_of_host_and_agent_with_its_queue(prepared, model):
    host = prepared.start()
    model.limit(used=0.42)
    session = host.run("claude", "warm up")
    assert host.wait(session) == "idle"
    [account] = host.cli_json("quota")
    assert [(window["name"], window["used"]) for window in account["windows"]] == [("5h", 0.42), ("7d", 0.17)]
    assert (account["account"], account["host"], account["room"]) == ("default", "far", 0.58)

    reset = model.limit(seconds=4)
    host.send(session, "the big task")
    host.send(session, "queued behind it")
    assert wait_of(host, session)["resets_at"] == reset
    summary = host.summary(session)
    assert (summary["state"], summary["failure"], summary["queue_paused"]) == ("running", None, False)
    assert host.get("/inbox") == []
    host.kill_agent(session)
    until(lambda: host.summary(session)["pid"] is None)
    host.restart()

    assert host.wait(session) == "idle"
    assert prompts(host, session) == ["warm up", "the big task", "ours", "queued behind it"]
    assert host.items(session, "user")[2]["time"] >= reset
    assert model.times_prompted(CARRY_ON) == times_in_context(model, "the big task") == 1
    assert host.get("/prompt-history", session=session) == ["queued behind it", "the big task", "warm up"]
    assert "[sent by Outrider]" in host.cli("log", session).stdout
    assert not host.get("/quota")[0]["blocked"]


def test_codex_sessions_of_a_remote_host_continue_one_after_the_other(fleet, prepared, model):
    hub = fleet.hub
    hub.enrol(prepared).start()
    hub.until_host("far")
    sessions = [fleet.run(prepared, harness="codex") for _ in range(2)]
    assert [hub.wait(session) for session in sessions] == ["idle", "idle"]
    reset = model.limit(seconds=3)
    for session in sessions:
        hub.send(session, "the big task")
    assert [wait_of(hub, session)["resets_at"] for session in sessions] == [reset, reset]

    assert [hub.wait(session) for session in sessions] == ["idle", "idle"]
    assert [prompts(hub, session) for session in sessions] == [["the big task", "ours"]] * 2
    first, second = sorted(hub.items(session, "user")[1]["time"] for session in sessions)
    assert reset <= first <= second - 100
    assert (model.times_prompted(CARRY_ON), times_in_context(model, "the big task")) == (2, 1)
    until(lambda: [(each["host"], each["room"]) for each in hub.get("/quota")] == [("far", 0.83)])


def test_a_wait_is_tried_cancelled_stopped_and_parked(prepared, model):
    (prepared.home / "config.toml").write_text(f"{QUICK}attempts = 2")
    host, reset = prepared.start(), model.limit()
    session = host.run("codex", "the big task")
    wait_of(host, session)
    assert "running (waits for quota until" in host.cli("ls").stdout
    assert "quota spent until" in host.cli("quota").stdout
    [queued] = host.send(session, "later")["queue"]
    host.cli("quota", "try", session)
    assert wait_of(host, session)["attempt"] == 2

    host.cli("quota", "cancel", session)
    summary = host.summary(session)
    assert (summary["state"], summary["failure"]["code"]) == ("failed", "quota_spent")
    assert summary["queue"] == [{**queued, "paused": True}]
    assert host.api.post(f"/sessions/{session}/quota-wait/try").status_code == 409

    host.send(session, "once more")
    wait_of(host, session)
    assert host.post(f"/sessions/{session}/stop")["state"] == "idle"
    host.restart()
    assert host.summary(session)["quota_wait"] is None
    assert host.get("/quota")[0]["blocked_until"] == reset

    model.limit(used=0.5)
    model.refuse_all("429 usage_limit_reached")
    host.send(session, "with no reset")
    assert host.wait(session) == "failed"
    assert prompts(host, session)[-3:] == ["with no reset", "ours", "ours"]
    [entry] = host.get("/inbox")
    assert (entry["kind"], entry["session"]["failure"]["code"]) == ("failure", "resume_parked")

    for refusal, cause, blocked in [
        ("429 insufficient_quota", "credit_spent", True),
        ("429", "rate_limited", False),
        ("503 server_is_overloaded", "overloaded", False),
    ]:
        model.refuse_all(refusal)
        host.send(session, cause)
        assert host.wait(session) == "failed"
        [account] = host.get("/quota")
        assert (account["trouble"]["cause"], account["blocked"], account["blocked_until"]) == (cause, blocked, None)


@pytest.mark.parametrize("harness", ["opencode", "gemini"])
def test_the_prompt_is_neither_lost_nor_doubled(prepared, model, harness):
    (prepared.home / "config.toml").write_text("")
    host, reset = prepared.start(), model.limit()
    session = host.run(harness, "the big task [[say done]]")
    assert wait_of(host, session)["resets_at"] == {"opencode": reset, "gemini": None}[harness]
    assert bool(host.summary(session)["agent"]["conversation"]) == (harness == "opencode")  # Gemini keeps nothing
    model.limit(used=0)
    host.post(f"/sessions/{session}/quota-wait/try")
    assert host.wait(session) == "idle"
    assert prompts(host, session) == ["the big task [[say done]]", "ours"]
    assert times_in_context(model, "the big task") == 1


def test_claude_tells_spent_credit_which_no_wait_mends(host, model):
    session = host.run("claude", "[[fail 400 credit]]")
    assert host.wait(session) == "failed"
    assert host.summary(session)["failure"]["code"] == "credit_spent"
