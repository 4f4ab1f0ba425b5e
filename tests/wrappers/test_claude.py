"""What is particular to Claude Code, on the real binary."""

import json
import sys
from pathlib import Path

from tests.support import mcp_form_server
from tests.support.waiting import until


def tool(name, **arguments):
    escaped = json.dumps(arguments).replace("[[", "\\u005b\\u005b").replace("]]", "\\u005d\\u005d")
    return f"[[tool {name} {escaped} ]]"


def answer(host, session, **body):
    assert host.wait(session) == "requires_action"
    return host.post(f"/sessions/{session}/answer", **body)


def test_always_writes_nothing_into_the_project(host):
    session = host.run("claude", "[[run python3 -V]][[run python3 -V]][[run sh -c 'exit 3']]")
    assert answer(host, session, decision="always")["choices"][1]["label"] == "Allow python3 -V for this session"
    assert answer(host, session)["text"] == "sh -c 'exit 3'"
    assert host.wait(session) == "idle"
    assert [(call["status"], call["exit_code"]) for call in host.items(session, "tool")] == [
        ("done", None),
        ("done", None),
        ("failed", 3),
    ]
    assert list(host.project.iterdir()) == []


def test_a_configured_mode_and_effort_are_kept_and_an_edit_shows_its_true_hunk(host):
    settings = Path(host.environment["HOME"], ".claude", "settings.json")
    settings.parent.mkdir(exist_ok=True)
    settings.write_text('{"permissions": {"defaultMode": "acceptEdits"}, "effortLevel": "low"}')
    path = host.project / "f.txt"
    path.write_text("a\nb\nc\n")
    session = host.run(
        "claude",
        tool("Read", file_path=str(path)) + tool("Edit", file_path=str(path), old_string="b", new_string="B"),
        model="haiku",
    )
    assert host.wait(session) == "idle"
    assert host.items(session, "tool")[1]["diffs"][0]["patch"] == "@@ -1,3 +1,3 @@\n a\n-b\n+B\n c"
    summary = host.summary(session)
    assert (summary["agent"]["mode"], summary["requested_model"]) == ("acceptEdits", "haiku")
    assert "haiku-" in summary["agent"]["model"]

    for value, effective in (("high", "high"), (None, "low")):
        changed = host.api.patch(f"/sessions/{session}/settings", json={"id": "effort", "value": value}).json()
        assert next(each["effective"] for each in changed["settings"] if each["id"] == "effort") == effective


def test_a_background_agent_asks_after_the_turn_and_its_words_are_not_the_parents(host, model):
    task = tool("Agent", description="child", prompt="[[say looking]][[gate child]][[run touch s]][[say found]]")
    session = host.run("claude", task + "[[say launched]]")
    until(lambda: host.items(session, "turn"))
    assert host.summary(session)["state"] == "running"
    [listed] = host.get(f"/sessions/{session}/tasks")
    assert (listed["kind"], listed["title"], listed["background"]) == ("agent", "child", True)
    model.open("child")
    request = answer(host, session)
    host.until_said(session, "task finished")
    assert host.wait(session) == "idle"
    call = host.items(session, "tool")[0]["id"]
    assert request["parent"] == listed["item"] == call
    assert host.get(f"/sessions/{session}/tasks") == []
    said = {item["text"]: item["parent"] for item in host.items(session, "assistant")}
    assert (said["looking"], said["launched"], said["task finished"]) == (call, None, None)
    assert host.summary(session)["unknown_records"] == {}


def test_compact_and_clear_end_their_turns_and_clear_changes_the_conversation(host):
    session = host.run("claude", "hello")
    host.wait(session)
    first = host.summary(session)["agent"]["conversation"]
    for prompt in ("/compact", "/clear", "again"):
        host.send(session, prompt)
    assert host.wait(session) == "idle"
    assert "cleared" in [notice["code"] for notice in host.items(session, "notice")]
    assert host.texts(session, "compaction") == ["scripted summary"]
    assert [turn["outcome"] for turn in host.items(session, "turn")] == ["completed"] * 4
    assert host.summary(session)["agent"]["conversation"] not in (first, None)
    assert host.summary(session)["unknown_records"] == {}


def test_a_lost_transcript_is_reported_and_the_session_stays_usable(host):
    session = host.run("claude", "hello")
    host.wait(session)
    host.post(f"/sessions/{session}/close")
    [transcript] = Path(host.environment["HOME"]).glob(".claude/projects/*/*.jsonl")
    transcript.unlink()
    host.send(session, "lost")
    assert host.wait(session) == "failed"
    assert "new conversation" in host.summary(session)["failure"]["text"]
    assert host.items(session, "user")[-1]["delivery"] == "not_sent"
    host.send(session, "anew")
    assert host.wait(session) == "idle"


def test_a_spent_subscription_is_told_from_a_passing_limit(host):
    (host.home / "config.toml").write_text("auto_resume.enabled = false")
    del host.environment["ANTHROPIC_API_KEY"]
    host.environment["CLAUDE_CODE_OAUTH_TOKEN"] = "dummy"
    session = host.restart().run("claude", "[[fail 429 usage_limit_reached]]")
    assert host.wait(session) == "failed"
    assert host.summary(session)["failure"]["code"] == "quota_spent"


def test_an_mcp_servers_form_becomes_questions(host):
    server = {"command": sys.executable, "args": [mcp_form_server.__file__], "alwaysLoad": True}
    Path(host.environment["HOME"], ".claude.json").write_text(json.dumps({"mcpServers": {"shop": server}}))
    session = host.run("claude", tool("mcp__shop__order"))
    assert answer(host, session)["title"] == "Use mcp__shop__order?"
    assert answer(host, session, answers={"size": ["L"], "count": ["2"]})["title"] == "shop asks: What for?"
    assert host.wait(session) == "idle"
    assert json.loads(host.texts(session, "tool")[0]) == {"action": "accept", "content": {"size": "L", "count": 2}}
