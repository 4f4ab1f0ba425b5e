"""Codex's reviews and background terminals, through the command line."""

from tests.support.repository import git, make_repository
from tests.support.waiting import until


def test_each_target_reaches_the_reviewer(host, model):
    session = host.run("codex")
    assert "not a git repository" in host.cli("review", session, "--base", "main", status=1).stderr
    make_repository(host.project)
    sha = git(host.project, "rev-parse", "HEAD")
    for arguments, asked in [([], "untracked"), (["--base", "main"], "'main'"), (["--commit", sha], sha)]:
        assert "echo: " in host.cli("review", session, *arguments).stdout
        assert asked in model.exchanges[-1].prompt
    for wrong in ({"base": "--all"}, {"base": "main", "text": "both"}, {"text": " "}):
        assert host.api.post(f"/sessions/{session}/reviews", json=wrong).is_client_error
    assert host.summary(session)["unknown_records"] == {}


def test_a_task_ends_by_its_own_stop_and_by_the_turns(host):
    session = host.run("codex", "[[spawn touch a; sleep 600]][[spawn touch b; sleep 600]][[say on]][[gate never]]")
    for _ in range(2):
        assert host.wait(session) == "requires_action"
        host.post(f"/sessions/{session}/answer")
    until(lambda: len(host.get(f"/sessions/{session}/tasks")) == 2)
    task = host.get(f"/sessions/{session}/tasks")[0]["id"]
    assert "by itself" in host.cli("tasks", session, "background", task, status=1).stderr
    host.cli("tasks", session, "stop", task)
    assert [call["status"] for call in host.items(session, "tool")] == ["interrupted", "open"]

    assert len(host.get(f"/sessions/{session}/tasks")) == 1
    host.post(f"/sessions/{session}/stop")
    until(lambda: not host.get(f"/sessions/{session}/tasks"))
