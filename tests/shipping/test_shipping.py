"""Commits, merges, pushes and pull requests, with the real git and gh."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from actors.shipping.programs import run_unattended
from bus.messages import Refusal
from tests.support.github import PULL_REQUEST, REMOTE, GitHub
from tests.support.repository import commit, git, make_published_repository
from tests.support.waiting import until


def hook(project, name, script):
    path = project / ".git/hooks" / name
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


def marks(host, session):
    return [(item["action"], item["by"], item["text"] or item["ref"]) for item in host.items(session, "git")]


def refused(host, *command):
    return host.cli(*command, status=1).stderr


def test_a_remote_worktree_is_committed_merged_and_pushed(fleet, tmp_path):
    with GitHub(tmp_path / "gh") as github:
        hub, far = fleet.hub, fleet.prepare("far")
        far.environment |= github.environment
        hub.enrol(far).start()
        hub.until_host("far")
        remote = make_published_repository(project := far.project)
        session = fleet.run(far, "say hello", worktree=True)
        hub.wait(session)
        tree, branch = Path(hub.summary(session)["cwd"]), f"outrider/{session}"

        for name in ("--all", "*", "staged", "src/app.txt"):
            (tree / name).write_text("new")
        git(tree, "add", "staged")
        listed = {file["path"]: file["change"] for file in hub.cli_json("commit", session, "--list")}
        assert listed == {"--all": "added", "*": "added", "staged": "added", "src/app.txt": "modified"}
        before = git(tree, "status", "--porcelain")
        veto = hook(project, "pre-commit", "echo Not on a Friday; exit 1")
        assert "Not on a Friday" in refused(hub, "commit", session, "-m", "All")
        assert git(tree, "status", "--porcelain") == before
        veto.unlink()
        hub.cli("commit", session, "--message=--amend $(id)", "--", "*", "src/app.txt")
        assert git(tree, "show", "--name-only", "--format=%an: %s") == "The Person: --amend $(id)\n\n*\nsrc/app.txt"
        assert git(tree, "status", "--porcelain") == "A  staged\n?? --all"
        assert "no change to commit: *" in refused(hub, "commit", session, "-m", "Again", "*")

        (project / "src/app.txt").write_text("other")
        assert "uncommitted changes: src/app.txt" in refused(hub, "merge", session)
        git(project, "commit", "-am", "Clash")
        assert "conflicts with main in: src/app.txt" in refused(hub, "merge", session)
        git(project, "reset", "--hard", "HEAD~")
        commit(project, "beside.txt")
        (project / ".git/info/exclude").write_text("\\*\n")
        (project / "*").write_text("ignored, and mine")
        assert "would overwrite" in refused(hub, "merge", session)
        (project / "*").unlink()
        assert "not release" in refused(hub, "merge", session, "--into", "release")
        veto = hook(project, "pre-merge-commit", "echo Not now; exit 1")
        assert "Not now" in refused(hub, "merge", session)
        assert (git(project, "status", "--porcelain"), (project / ".git/MERGE_HEAD").exists()) == ("", False)
        veto.unlink()
        hub.cli("merge", session)
        assert (project / "src/app.txt").read_text() == "new"
        assert "already has every commit" in refused(hub, "merge", session)

        assert "The branch is pushed, but gh pr failed" in refused(hub, "push", session, "--pr")
        assert git(remote, "rev-parse", branch) == git(tree, "rev-parse", "HEAD")
        git(project, "remote", "set-url", "origin", REMOTE)
        git(project, "remote", "set-url", "--push", "origin", remote)
        assert PULL_REQUEST in hub.cli("push", session, "--pr", "--title=--web", "--body=Why", "--draft").stdout
        hub.cli("push", session, "--pr")
        fields = ("title", "body", "draft", "headRefName", "baseRefName")
        assert [[made[field] for field in fields] for made in github.created] == [
            ["--web", "Why", True, branch, "main"],
            ["--amend $(id)", "", False, branch, "main"],
        ]
        git(tree, "commit", "--amend", "-m", "Rewritten")
        assert "rejected" in refused(hub, "push", session)
        assert marks(hub, session) == [
            ("commit", "person", "--amend $(id)"),
            ("merge", "person", branch),
            ("push", "person", f"origin/{branch}"),
            ("pull_request", "person", "--web"),
        ]


def test_a_real_agents_commits_and_pushes_are_marked_and_a_slow_hook_holds_up_nothing(host, model):
    make_published_repository(project := host.project)
    git(project, "switch", "-c", "other")
    commit(project, "earlier.txt")
    git(project, "switch", "main")
    (project / "ship.sh").write_text(
        f"""git merge other && touch a && git add a && git commit -m 'By the agent' && git push origin main
        {Path(host.command[0])} push own > denied 2>&1"""
    )
    host.run("claude", "[[run sh ship.sh]] [[say Shipped]]", id="own")
    assert host.wait("own") == "requires_action"
    host.post("/sessions/own/answer")
    assert host.wait("own") == "idle"
    by_agent = [("commit", "turn", "By the agent"), ("push", "turn", "origin/main")]
    until(lambda: marks(host, "own") == by_agent, lambda: host.items("own"))
    assert "This is for the person to do" in (project / "denied").read_text()

    host.send("own", "[[say Working]] [[gate never]]")
    host.post("/sessions/own/git/commit", message="In a turn", files=["denied"])
    os.mkfifo(gate := project / ".git/gate")
    hook(project, "pre-commit", "cat .git/gate")
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(host.post, "/sessions/own/git/commit", message="Slowly")
        with gate.open("w"):  # the hook runs from now until this is closed
            host.until_said("own", "Working")
            host.post("/sessions/own/stop")
            assert host.wait("own") == "idle"
            assert not slow.done()
        slow.result()
    assert marks(host, "own") == [*by_agent, ("commit", "person", "In a turn"), ("commit", "person", "Slowly")]


def test_a_program_has_no_terminal_and_a_deadline(tmp_path):
    script = "read answer || echo no input; (: </dev/tty) 2>/dev/null || echo no terminal; sleep 60"
    with pytest.raises(Refusal, match=r"ended after 1 seconds\.\nno input\nno terminal"):
        run_unattended({"PATH": os.defpath}, str(tmp_path), "sh", "-c", script, seconds=1)
