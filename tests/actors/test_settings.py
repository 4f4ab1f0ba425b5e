"""What the conformance suite leaves out: refusals, waiting changes, and the command line."""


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
    assert kept[1:] == [("low", "low"), ("plan", "plan")]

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
