"""What the scripted model receives proves which credential a real agent used."""

import json
from pathlib import Path

import psutil
import pytest

from tests.accounts.rig import add_claude_login, add_key, claude_login, holders_of, register_login
from tests.support.screens import Viewer
from tests.support.waiting import until


def plant_rivals(home):
    """Credentials of the person's own, in each place from which an agent might take them."""
    claude_login(home / ".claude", "dummy-own-login")
    settings = {"apiKeyHelper": "echo dummy-helper", "env": {"ANTHROPIC_AUTH_TOKEN": "dummy-from-settings"}}
    (home / ".claude/settings.json").write_text(json.dumps(settings))
    (home / ".codex/auth.json").write_text('{"OPENAI_API_KEY": "dummy-own-login"}')
    (home / ".local/share/opencode").mkdir(parents=True)
    (home / ".local/share/opencode/auth.json").write_text('{"scripted": {"type": "api", "key": "dummy-own-login"}}')


def answer(host, session, text):
    host.send(session, text)
    while host.wait(session) == "requires_action":
        host.post(f"/sessions/{session}/answer")
    assert host.summary(session)["state"] == "idle", host.items(session)[-3:]


@pytest.mark.parametrize("harness", ["claude", "codex", "opencode", "gemini"])
def test_a_conversation_goes_on_under_another_key_and_none_leaks(host, model, harness):
    home = Path(host.environment["HOME"])
    plant_rivals(home)
    first, second = add_key(host, harness, "first"), add_key(host, harness, "second")
    session = host.run(harness, account="first")
    answer(host, session, "marmalade [[run env > seen.txt]]")
    assert set(model.keys) == {first}
    seen_by_commands = (host.project / "seen.txt").read_text()
    assert "PATH=" in seen_by_commands
    assert first not in seen_by_commands
    tree = psutil.Process(host.summary(session)["pid"]).children(recursive=True)
    assert not any(first in word for process in tree if process.status() != "zombie" for word in process.cmdline())
    assert {path.stat().st_mode & 0o077 for path in holders_of(first, host.home)} == {0}

    host.cli("account", "use", session, "second")
    host.cli("account", "remove", harness, "first")
    assert holders_of(first, host.home, home) == []
    model.keys.clear(), model.requests.clear()
    answer(host, session, "[[say once more]]")
    assert set(model.keys) == {second}
    assert model.saw("marmalade", "once more")
    assert [turn["account"] for turn in host.items(session, "turn")] == ["first", "second"]
    assert host.items(session, "assistant")[-1]["account"] == "second"

    conversation = host.summary(session)["agent"]["conversation"]
    listed = until(lambda: host.cli_json("ls", "--all"))
    assert [each["agent"]["conversation"] for each in listed] == [conversation]
    assert holders_of("marmalade", home), "the transcript is in the shared store"


def test_claude_uses_a_login_in_chats_forks_and_terminals(host, model):
    home = Path(host.environment["HOME"])
    plant_rivals(home)
    token = add_claude_login(host, "work")
    session = host.run("claude", "hello", account="work")
    host.wait(session)
    host.cli("settings", session, "effort", "low")  # which changes the layer of settings that holds the account's
    answer(host, session, "with less effort")
    fork = host.post(f"/sessions/{session}/fork")["session"]["id"]
    answer(host, fork, "again")
    trusted = {"hasCompletedOnboarding": True, "projects": {str(host.project): {"hasTrustDialogAccepted": True}}}
    for each in (session, fork):
        host.post(f"/sessions/{each}/close")
    (home / ".claude.json").write_text(json.dumps(trusted))
    terminal = host.run("claude", "in a terminal", account="work", mode="terminal")
    with Viewer(host, terminal) as screen:
        screen.until_shown("echo: in a terminal")
    assert set(model.keys) == {token}
    assert host.post(f"/sessions/{terminal}/close")["agent"]["conversation"]
    assert holders_of(token, host.home) == [host.home / "accounts/claude/work/.credentials.json"]


def test_opencode_logs_in_with_its_own_command(host, model):
    config = Path(host.environment["HOME"], ".config/opencode/opencode.json")
    config.write_text(config.read_text().replace("scripted", "deepseek"))  # its login takes only providers it knows
    login = host.cli("account", "login", "opencode", "work", "--provider", "deepseek", "--detach").stdout.strip()
    with Viewer(host, login) as screen:
        screen.until_shown("API key")
        refused = host.cli("run", "opencode", "hello", "--account", "work", status=1)
        assert "not logged in" in refused.stderr
        screen.type("dummy-typed")
        screen.type("\r")
        assert host.wait(login) == "stopped"
    host.wait(host.run("opencode", "hello", account="work"))
    assert set(model.keys) == {"dummy-typed"}
    assert holders_of("dummy-typed", Path(host.environment["HOME"])) == []


def test_codex_with_its_own_provider_takes_a_key_or_a_login(host, model):
    home = Path(host.environment["HOME"])
    assert "takes no login" in host.cli("account", "login", "codex", "work", "--detach", status=1).stderr
    plant_rivals(home)
    config = home / ".codex/config.toml"
    trust = f'[projects."{host.project}"]\ntrust_level = "trusted"\n'
    settings = config.read_text().replace("gpt-5.5", "unknown")  # for which its interface offers no upgrade
    config.write_text(settings.replace('env_key = "SCRIPTED_API_KEY"', "requires_openai_auth = true") + trust)
    key = add_key(host, "codex", "metered")
    with Viewer(host, host.run("codex", "in a terminal", account="metered", mode="terminal")) as screen:
        screen.until_shown("echo: in a terminal")
    assert set(model.keys) == {key}

    own = register_login(host, "codex", "work") / "home"
    own.mkdir(parents=True)
    (own / "auth.json").write_text('{"OPENAI_API_KEY": "dummy-of-work"}')
    host.wait(host.run("codex", "hello", account="work"))
    assert model.keys[-1] == "dummy-of-work"
    assert "dummy-own-login" in (home / ".codex/auth.json").read_text()
