"""Slash commands and failed MCP servers and plugins, on the real agents."""

import json
import socket
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.fleet import Fleet
from tests.support.host import Host
from tests.support.waiting import until
from wrappers.timeline.commands import MAX_TEXT, SlashCommand, tidied
from wrappers.timeline.health import fault

SECRET = "s3cr3t"


@pytest.fixture
def dead_url():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{deaf.getsockname()[1]}/mcp?key={SECRET}"


def write(host, name, text):
    path = Path(host.environment["HOME"], name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def read(host, name):
    return Path(host.environment["HOME"], name).read_text()


def commands(host, session):
    return {command["name"]: command for command in host.get(f"/sessions/{session}/commands")}


def faults(host, session, count):
    """From the list, which is what a window that opens later gets."""

    def listed():
        [summary] = [each for each in host.get("/sessions") if each["id"] == session]
        return {each["name"]: each["reason"] for each in summary["agent"]["faults"] if each["reason"]}

    until(lambda: len(listed()) == count, listed)
    assert SECRET not in json.dumps([host.summary(session), host.items(session)])
    assert host.summary(session)["unknown_records"] == {}
    return listed()


def test_claude(host, dead_url):
    web = {"type": "http", "url": dead_url, "headers": {"Authorization": SECRET}}
    write(host, ".claude.json", json.dumps({"mcpServers": {"gone": {"command": "/no/such"}, "web": web}}))
    write(host, ".claude/skills/torn/.claude-plugin/plugin.json", "{")
    write(host, ".claude/commands/greet.md", "---\ndescription: Greets\nargument-hint: NAME\n---\n[[say hello]]")
    session = host.run("claude")
    host.wait(session)
    before, revision = commands(host, session), host.summary(session)["agent"]["commands_revision"]
    assert before["greet"] == {"name": "greet", "description": "Greets (user)", "hint": "NAME"}
    assert "compact" in before
    assert "color" not in before

    host.send(session, "/greet you")
    host.wait(session)
    assert host.texts(session) == ["hello"]
    write(host, ".claude/commands/later.md", "Later")
    host.send(session, "/reload-skills")
    host.wait(session)
    assert set(commands(host, session)) == {*before, "later"}
    assert host.summary(session)["agent"]["commands_revision"] > revision

    found = faults(host, session, 3)
    assert "ENOENT" in found["gone"]
    assert "parse error" in found["torn@skills-dir"]
    assert f"gone failed in {session}. ENOENT" in host.cli("doctor", status=None).stdout


def test_codex_on_a_remote_host(tmp_path, environment, dead_url):
    with Fleet(tmp_path) as fleet, fleet.hub.enrol(Host(tmp_path / "far", environment, "far")) as far:
        hub, sound = fleet.hub, read(far, ".codex/config.toml")
        hub.until_host("far")
        write(far, ".codex/config.toml", f'{sound}[mcp_servers.web]\nurl = "{dead_url}"\n')
        session = hub.run("codex", "[[say hello]]", host="far", cwd=str(far.project))
        hub.wait(session)
        assert "error sending request" in faults(hub, session, 1)["web"]

        hub.post(f"/sessions/{session}/close")
        assert [command["name"] for command in hub.cli_json("commands", session)] == ["compact"]
        write(far, ".codex/config.toml", sound)
        hub.send(session, "/compact")
        assert hub.wait(session) == "idle"
        assert [each["status"] for each in hub.items(session, "compaction")] == ["done"]
        assert hub.summary(session)["agent"]["faults"] == []


def test_opencode(host):
    name = ".config/opencode/opencode.json"
    added = {
        "mcp": {"gone": {"type": "local", "command": ["/no/such"]}},
        "command": {"greet": {"template": "[[say hello]]", "description": "Greets"}},
    }
    write(host, name, json.dumps(json.loads(read(host, name)) | added))
    session = host.run("opencode", "/greet")
    host.wait(session)
    assert host.texts(session) == ["hello"]
    assert "slash_command" not in [notice["code"] for notice in host.items(session, "notice")]
    assert commands(host, session)["greet"]["description"] == "Greets"
    assert "ENOENT" in faults(host, session, 1)["gone"]


def test_gemini(host):
    session = host.run("gemini", "/about")
    host.wait(session)
    assert "Version" in "".join(host.texts(session))
    assert {"about", "memory show"} <= set(commands(host, session))


@pytest.mark.parametrize(
    ("reason", "shown"),
    [
        (f"url (https://me:{SECRET}@example.com:8/{SECRET}?a={SECRET}), again", "url (https://example.com:8), again"),
        (f'401 {{"X-Api-Key": "{SECRET}"}}\nTry again', '401 {"X-Api-Key": [redacted] Try again'),
        (f"refused Bearer {SECRET}", "refused Bearer [redacted]"),
    ],
)
def test_a_reason_keeps_no_credential(reason, shown):
    assert fault("mcp_server", "web", reason).reason == shown


@given(st.lists(st.builds(SlashCommand, st.text("ab\n", max_size=2), st.text("a \n").map(lambda text: text * 50))))
def test_a_tidied_list_is_brief_and_stays_the_same(listed):
    once = tidied(listed)
    assert tidied(once) == once
    assert len({command.name for command in once}) == len(once)
    assert all(len(command.description) <= MAX_TEXT for command in once)
