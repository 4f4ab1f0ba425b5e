"""Each real agent's own sub-agents: live, after a restart, and as the agent's store holds them."""

import json

import pytest

from tests.support.host import Host
from tests.support.subagents import sub_agent_script
from tests.support.waiting import until

WORK = "[[say first look]][[run touch made]][[say the report]]"
CASES = {
    "claude-foreground": ("claude", None, {"run_in_background": False}),
    "claude-background": ("claude", None, {}),
    "codex": ("codex", None, {}),
    "codex-newest": ("codex", "gpt-6.3-astra", {}),
    "opencode": ("opencode", None, {}),
}


def calls(host, session):
    return [tool for tool in host.items(session, "tool") if tool["agent"]]


def start(host, harness, chosen, options):
    """Return the session once its sub-agent asks, with the call."""
    session = host.run(harness, sub_agent_script(chosen or harness, WORK, **options) + "[[say mine]]", model=chosen)
    until(lambda: any(request["asker"] for request in host.items(session, "request")), lambda: host.items(session))
    [call] = calls(host, session)
    return session, call


def assert_shown_whole(host, session):
    [call] = calls(host, session)
    assert (call["status"], call["text"]) == ("done", "the report")
    assert call["agent"]["model"]
    work, page = [], {"more": True}
    while page["more"]:
        after = work[-1]["id"] if work else 0
        page = host.get(f"/sessions/{session}/subagents/{call['id']}/items", after=after, limit=2)
        work += page["items"]
    assert {item["parent"] for item in work} == {call["id"]}
    steps = [item.get("title", item["text"]) for item in work if item["kind"] != "request"]
    assert steps == ["first look", "touch made", "the report"]
    said = [*host.items(session, "assistant"), *host.items(session, "notice")]
    own = [item["text"] for item in said if item["parent"] is None]
    assert "mine" in own
    assert not any("first look" in text or "the report" in text for text in own)


@pytest.mark.parametrize(("harness", "chosen", "options"), CASES.values(), ids=CASES)
def test_a_sub_agent_live_after_a_restart_and_stored(host, tmp_path, environment, harness, chosen, options):
    session, call = start(host, harness, chosen, options)
    if call["agent"]["background"]:
        until(lambda: host.items(session, "turn"))
    host.restart()
    assert calls(host, session)[0]["status"] == "open"
    assert f"(asked by {call['title']})" in host.cli("approve", session).stdout
    until(lambda: calls(host, session)[0]["status"] != "open" and host.wait(session) == "idle")
    assert_shown_whole(host, session)

    host.post(f"/sessions/{session}/close")
    with Host(tmp_path / "other", environment) as other:
        [stored] = until(lambda: other.get("/conversations", harness=harness)["conversations"])
        assert_shown_whole(other, stored["id"])


def test_a_sub_agents_words_are_marked_everywhere_and_its_call_ends_with_the_agent(host):
    session, _ = start(host, *CASES["claude-background"])
    until(lambda: host.items(session, "turn"))
    assert "assistant (sub-agent) first look" in host.cli("log", session).stdout
    assert "Answer (sub-agent)\n\n> first look" in host.cli("export", session).stdout
    until(lambda: "subagent" in [hit["kind"] for hit in host.get("/search", text="first look")["hits"]])
    assert not host.get("/search", text="first look", kind="assistant")["hits"]
    assert host.api.get(f"/sessions/{session}/subagents/1/items").status_code == 404

    host.kill_agent(session)
    until(lambda: calls(host, session)[0]["status"] != "open")
    assert calls(host, session)[0]["status"] == "interrupted"

    script = sub_agent_script("claude", "[[say first look]]", run_in_background=False)
    printed = host.cli("run", "claude", f"{script}[[say mine]]")
    assert printed.stdout == "mine\n"
    assert "(sub-agent) first look" in printed.stderr


def test_claudes_sub_agents_fail_nest_and_are_resumed(host):
    def turn(script, count):
        host.send(session, f"{script}[[say mine]]")
        until(lambda: len(calls(host, session)) == count and host.wait(session) == "idle")
        return calls(host, session)

    session = host.run("claude")
    [failed] = turn(sub_agent_script("claude", "[[fail 400]]"), 1)
    assert failed["status"] == "failed"
    assert "scripted failure" in failed["text"]

    inner = sub_agent_script("claude", "[[say deep]]", run_in_background=False)
    _, outer, nested = turn(sub_agent_script("claude", f"{inner}[[say middle]]", run_in_background=False), 3)
    assert (outer["text"], nested["text"], nested["parent"]) == ("middle", "deep", outer["id"])

    message = json.dumps({"to": outer["agent"]["id"], "summary": "more", "message": "once more"})
    *_, resumed = turn(f"[[tool SendMessage {message}]]", 4)
    assert (resumed["status"], resumed["title"]) == ("done", "Look round")
    [answer] = host.get(f"/sessions/{session}/subagents/{resumed['id']}/items")["items"]
    assert answer["text"] == resumed["text"]
