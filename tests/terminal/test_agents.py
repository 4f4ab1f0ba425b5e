"""Each real agent's own interface, and one conversation carried from it to a chat and back."""

import json

import psutil
import pytest

from tests.support.agents import restore_codex_sandbox
from tests.support.host import Host
from tests.support.screens import Viewer
from tests.support.waiting import until
from wrappers.claude import CLAUDE
from wrappers.codex import CODEX
from wrappers.harness import Start
from wrappers.opencode import OPENCODE
from wrappers.registry import harnesses

CODEX_PREAMBLE = """\
check_for_update_on_startup = false
notice.model_migrations."gpt-5.5" = "gpt-6-sol"
projects."{project}".trust_level = "trusted"
"""
GUARDED = {
    "claude": "Do you want to proceed?",
    "codex": "Read-only file system",
    "gemini": "Allow once",
    "opencode": "Permission required",
}


@pytest.fixture
def environment(environment, tmp_path):
    """As for a person who has been through each interface's first-run screens."""
    home, project = tmp_path / "home", str(tmp_path / "project")
    claude = {
        "hasCompletedOnboarding": True,
        "customApiKeyResponses": {"approved": ["dummy"]},
        "projects": {project: {"hasTrustDialogAccepted": True}},
    }
    (home / ".claude.json").write_text(json.dumps(claude))
    restore_codex_sandbox(home)
    codex = home / ".codex" / "config.toml"
    codex.write_text(CODEX_PREAMBLE.format(project=project) + codex.read_text())
    return environment


@pytest.mark.parametrize("harness", GUARDED)
def test_a_conversation_goes_from_the_terminal_to_a_chat_and_back(host, model, harness):
    session = host.run(harness, "[[stream 3]] alpha", mode="terminal")
    with Viewer(host, session) as viewer:
        viewer.until_shown("w0 w1 w2")
        if harness == "opencode":  # its port, if it had one, would run commands
            tree = psutil.Process(host.summary(session)["pid"]).children(recursive=True)
            assert not [link for process in tree for link in process.net_connections() if link.status == "LISTEN"]
        if harness in ("claude", "gemini"):  # the interface leaves evidence of writing, as a piped run does
            writers = harnesses({})[harness].store_reader(host.environment).writers()
            tree = psutil.Process(host.summary(session)["pid"]).children(recursive=True)
            assert {writer.pid for writer in writers} & {process.pid for process in tree}
        for path, body in (("resume", {"mode": "chat"}), ("prompts", {"text": "unseen"})):
            assert host.api.post(f"/sessions/{session}/{path}", json=body).json()["code"] == "wrong_mode"
        viewer.until_still()
        until(lambda: host.get("/conversations") == {"conversations": [], "next": None, "incomplete": [], "flaws": []})
        assert host.post(f"/sessions/{session}/close")["agent"]["conversation"]
    assert host.texts(session, "user") == ["[[stream 3]] alpha"] and "w0 w1 w2" in host.texts(session)[0]

    assert host.send(session, "bravo")["mode"] == "chat"
    assert host.wait(session) == "idle"
    assert model.saw("alpha", "w0 w1 w2", "bravo")
    host.post(f"/sessions/{session}/close")

    host.post(f"/sessions/{session}/resume", mode="terminal")
    with Viewer(host, session) as viewer:
        viewer.until_shown("echo: bravo")
        viewer.until_still()
        viewer.type("\x1b[200~[[run touch charlie]]\x1b[201~")
        viewer.until_shown("touch charlie")
        viewer.until_still()
        viewer.type("\r")
        viewer.until_shown(GUARDED[harness])
    assert model.saw("alpha", "echo: bravo", "charlie")
    assert not (host.project / "charlie").exists()
    marks = [item["code"] for item in host.items(session, "notice") if item["code"].startswith("terminal")]
    assert marks == ["terminal_started", "terminal_ended", "terminal_started"]


@pytest.mark.parametrize("harness", ["claude", "codex", "opencode"])
def test_an_agent_in_a_terminal_calls_our_tools_unasked(host, model, harness):
    step = '[[tool mcp__outrider.call {"tool": "status"}]]' if harness == "codex" else "[[outrider status]]"
    session = host.run(harness, step, mode="terminal")
    with Viewer(host, session):
        until(lambda: model.saw(session, "context_used"))


@pytest.mark.parametrize("variable", [{"OPENCODE_PURE": "1"}, {"OPENCODE_CONFIG_CONTENT": "{"}])
def test_opencode_does_not_start_without_its_plugin(variable):
    assert "plugin" in OPENCODE.terminal.obstacle(variable)


def test_a_mode_that_the_person_configured_is_kept(tmp_path, environment):
    start = Start(str(tmp_path), folder=str(tmp_path))

    def arguments():
        return " ".join(
            word for agent in (CLAUDE, CODEX) for word in agent.terminal.launch(start, environment).arguments
        )

    assert all(flag in arguments() for flag in ("--permission-mode", "--sandbox", "--ask-for-approval"))
    (tmp_path / "home/.claude").mkdir()
    (tmp_path / "home/.claude/settings.json").write_text('{"permissions": {"defaultMode": "plan"}}')
    (tmp_path / "home/.codex/config.toml").write_text('sandbox_mode = "workspace-write"')
    assert [flag in arguments() for flag in ("--permission-mode", "--sandbox", "--ask-for")] == [False, False, True]


def test_an_agents_interface_runs_on_a_remote_host_from_the_command_line(fleet, tmp_path, environment):
    with fleet.hub.enrol(Host(tmp_path, environment, "far")) as far:
        fleet.hub.until_host("far")
        options = ("--terminal", "--detach", "--host", "far", "--cwd", far.project)
        session = fleet.hub.cli("run", "codex", "[[stream 3]]", *options).stdout.strip()
        with Viewer(fleet.hub, session) as viewer:
            viewer.until_shown("w0 w1 w2")
