"""What the conformance suite leaves out: refusals, waiting changes, and the command line."""

import json

import psutil

from wrappers.timeline.timeline import REDACTED


def by_id(host, session, *change):
    return {setting["id"]: setting for setting in host.cli_json("settings", session, *change)}


def test_a_refusal_leaves_the_session_and_the_agents_files_as_they_were(host, tmp_path):
    session = host.run("claude", "[[say one]]")
    host.wait(session)
    assert all(setting["requested"] is None for setting in by_id(host, session).values())
    assert "acts without asking" in host.cli("settings", session, "mode").stdout
    for setting, value in [("model", "opus"), ("effort", "low"), ("mode", "plan")]:
        assert host.api.patch(f"/sessions/{session}/settings", json={"id": setting, "value": value}).is_success

    assert (
        "did not take bypassPermissions" in host.cli("settings", session, "mode", "bypassPermissions", status=1).stderr
    )
    assert "did not take heroic" in host.cli("settings", session, "effort", "heroic", status=1).stderr
    assert "It offers: model, effort, mode" in host.cli("settings", session, "colour", "red", status=1).stderr
    kept = [(setting["requested"], setting["effective"]) for setting in by_id(host, session).values()]
    assert kept[1:3] == [("low", "low"), ("plan", "plan")]

    host.send(session, "[[say two]]")
    assert host.wait(session) == "idle"
    assert host.items(session, "turn")[-1]["requested_model"] == "opus"
    assert not list(tmp_path.glob("*/.claude/settings*.json"))


def test_a_change_waits_for_the_turn_across_a_restart_and_precedes_the_queue(host, model, tmp_path):
    config = tmp_path / "home/.codex/config.toml"
    written = config.read_text()
    session = host.run("codex", "[[say held ]][[gate go]]")
    host.until_said(session, "held")
    host.send(session, "[[say queued]]")
    waiting = by_id(host, session, "model", "unlisted")["model"]
    assert (waiting["pending"], waiting["requested"], waiting["effective"]) == (True, "unlisted", "gpt-5.5")

    host.restart()
    model.open("go")
    host.until_said(session, "queued")
    assert model.was_asked_as("say queued", "unlisted", None)

    host.post(f"/sessions/{session}/close")
    assert by_id(host, session, "plan", "plan")["plan"]["applies"] == "restart"
    host.send(session, "[[say planning]]")
    assert host.wait(session) == "idle"
    assert by_id(host, session)["plan"]["effective"] == "plan"
    assert model.was_asked_as("say planning", "unlisted", None)
    assert config.read_text() == written


def test_claude_starts_with_settings_and_restarts_for_its_launch_options(host, model):
    given = ["--model=fable", "--set=tier=fast", "--set=style=Concise", "--set=effort=low", "--set=autocompact=100000"]
    session = host.cli("run", "claude", "[[say one]]", "--cwd", host.project, "-d", *given).stdout.strip()
    assert host.wait(session) == "idle"
    assert model.saw("say one", '"speed": "fast"', "Concise", '"effort": "low"')
    assert "It has: default" in host.cli("settings", session, "style", "Florid", status=1).stderr
    assert "cannot be '12'" in host.cli("settings", session, "autocompact", "12", status=1).stderr

    def arguments():
        return set(psutil.Process(host.summary(session)["pid"]).cmdline())

    wanted = {"--brief", "--system-prompt-snapshot=off", "--exclude-dynamic-system-prompt-sections"}
    assert "--autocompact=100000" in arguments() and not wanted & arguments()
    for id, value in {
        "brief": "on",
        "system_prompt_snapshot": "off",
        "exclude_dynamic_sections": "on",
        "tier": None,
    }.items():
        assert host.api.patch(f"/sessions/{session}/settings", json={"id": id, "value": value}).is_success
    assert by_id(host, session, "autocompact", "--unset")["autocompact"]["pending"]
    assert host.summary(session)["needs_restart"]

    assert not host.cli_json("restart", session)["needs_restart"]
    host.send(session, "[[say two ]][[gate go]]")
    host.until_said(session, "two")
    assert wanted <= arguments() and "--autocompact=100000" not in arguments()
    assert model.saw("say one", "say two") and not model.saw("say two", '"speed": "fast"')
    assert "at work" in host.cli("restart", session, status=1).stderr
    assert host.api.post(f"/sessions/{session}/restart").status_code == 409


def test_codex_holds_the_first_prompt_if_a_setting_is_refused(host, model):
    session = host.run("codex", "[[say one]]", settings={"tier": "priority", "style": "high", "paln": "plan"})
    assert host.wait(session) == "failed"
    assert "It has no such setting" in host.summary(session)["failure"]["text"]
    assert not model.saw("say one")
    host.cli("queue", session, "run", host.summary(session)["queue"][0]["id"])
    host.until_said(session, "one")
    assert model.saw("say one", '"service_tier": "priority"', '"verbosity": "high"')


def test_no_secret_of_the_configuration_is_kept_or_shown(host, tmp_path):
    config = {
        "permission": {"bash": {"curl -u me:hunter22 *": "allow"}},
        "provider": {"x": {"options": {"apiKey": "hunter33"}}},
    }
    (host.project / "opencode.json").write_text(json.dumps(config))
    session = host.run("opencode")
    host.wait(session)
    rules = host.cli_json("rules", session)
    assert {"layer": "project", "action": "allow", "text": f"bash curl -u me:{REDACTED} *"} in rules
    assert {"layer": "outrider", "action": "ask", "text": "edit *"} in rules
    host.post(f"/sessions/{session}/close")
    assert "Resume the session" in host.cli("rules", session, status=1).stderr
    kept = [file for file in (host.log, *host.home.rglob("*")) if file.is_file()]
    assert not [file for file in kept if b"hunter" in file.read_bytes()]


def test_claudes_own_fallback_is_shown_once(host):
    configured = {"fallbackModel": ["sonnet"], "env": {"CLAUDE_CODE_MAX_RETRIES": "4"}}
    (host.project / ".claude").mkdir()
    (host.project / ".claude/settings.json").write_text(json.dumps(configured))
    session = host.run("claude", "[[flaky 3 529]][[say late]]")
    assert host.wait(session) == "idle"
    [told] = [notice["text"] for notice in host.items(session, "notice") if notice["code"] == "model_fallback"]
    assert "opus" in told and "sonnet" in told and "sonnet" in host.items(session, "turn")[0]["model"]
