"""Adding, using and removing accounts, here and on another host."""

from tests.accounts.rig import add_key, holders_of
from tests.support.waiting import until

KEY = "dummy-a-very-secret-key"


def test_a_key_stays_in_its_files_and_removing_it_falls_back_to_nothing(host, model):
    host.cli("account", "add", "claude", "work", input=f"{KEY}\n")
    assert (host.home / "accounts/claude/work/key").stat().st_mode & 0o777 == 0o600
    host.cli("account", "pool", "claude", "team", "work", "default", "--move")
    assert "work, default; moves" in host.cli("account").stdout
    assert KEY not in host.api.get("/accounts").text

    above = host.run("shell", cwd=str(host.home.parent))
    refused = host.cli("files", above, "get", "outrider/accounts/claude/work/key", status=1)
    assert "stay on their host" in refused.stderr
    for path in ("keeper/opencode/server.json", "guard/helpers/opencode-server/helper.json", "logins.json"):
        assert "stay on their host" in host.cli("files", above, "get", f"outrider/{path}", status=1).stderr

    (host.project / "notes.txt").write_text(KEY)
    session = host.run("claude", "[[run cat notes.txt]]", account="work")
    host.wait(session)
    assert host.texts(session) == ["result: [redacted]"]
    handoff = host.post(f"/sessions/{session}/handoff", harness="claude")
    assert handoff["account"] == "work"
    assert handoff["id"] in host.cli("account", "remove", "claude", "work", status=1).stderr
    host.restart()
    assert host.post(f"/sessions/{session}/restart")["account"] == "work"
    for each in (session, handoff["id"]):
        host.post(f"/sessions/{each}/close")
    assert holders_of(KEY, host.home) == [host.home / "accounts/claude/work/key"]
    assert KEY not in host.log.read_text()

    assert "out of the pool team" in host.cli("account", "remove", "claude", "work", status=1).stderr
    for name in ("team", "work"):
        host.cli("account", "remove", "claude", name)
    assert "no account or pool work" in host.cli("send", session, "hello", status=1).stderr
    assert set(model.keys) == {KEY}
    host.cli("account", "use", session, "default")
    host.send(session, "hello")
    until(lambda: model.keys[-1] == "dummy")


def test_what_cannot_work_is_refused_with_the_reason(host):
    def refusal(method, path, **body):
        response = host.api.request(method, path, json=body)
        assert response.is_client_error
        assert KEY not in response.text
        return response.json()["reason"]

    assert "lower-case" in refusal("PUT", "/accounts/claude/Not%20so", key=KEY)
    assert "another kind" in refusal("PUT", "/accounts/claude/default", key=KEY)
    assert "no space" in refusal("PUT", "/accounts/claude/work", key=f"{KEY} x")
    assert "needs its provider" in refusal("PUT", "/accounts/opencode/work", key=KEY)
    assert "no accounts" in refusal("PUT", "/accounts/demo/work", key=KEY)
    assert "no login command" in refusal("POST", "/accounts/gemini/work/login")
    assert "no account or pool" in refusal("PUT", "/pools/claude/team", accounts=["missing"])
    assert "no account or pool" in refusal("POST", "/sessions", harness="claude", cwd="~", account="missing")
    add_key(host, "gemini", "work")
    (host.project / ".gemini").mkdir()
    (host.project / ".gemini/settings.json").write_text('{"security": {"auth": {"selectedType": "oauth-personal"}}}')
    assert "ignore a key" in refusal("POST", "/sessions", harness="gemini", cwd=str(host.project), account="work")
    assert host.get("/sessions") == []


def test_an_account_lives_on_its_host_and_placement_heeds_it(fleet):
    hub, far = fleet.hub, fleet.add("far")
    key = add_key(hub, "claude", "work", on="far")
    assert holders_of(key, hub.home) == []
    assert holders_of(key, far.home)
    placed = hub.summary(hub.run("claude", "hello", host="auto", account="work"))
    assert (placed["host"], placed["account"]) == ("far", "work")
