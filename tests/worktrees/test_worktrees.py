"""Worktrees, through the API and the command line."""

import json
import os
from pathlib import Path

import psutil
import pytest

from gateway.config import load_config
from gateway.home import StartupError
from tests.support.fleet import faulty_host
from tests.support.host import Host
from tests.support.repository import commit, git, make_repository
from tests.support.waiting import until

WHERE = "python import os; say(os.getcwd() + ' ' + ' '.join(sorted(os.listdir())))"


def configure(host, setup, more=""):
    make_repository(host.project)
    (host.home / "config.toml").write_text(f'[projects."{host.project}"]\nsetup = {json.dumps(setup)}\n{more}')
    return host


def refusal(host, path, /, **body):
    return host.api.post(path, json=body).json()["code"]


def deliveries(host, session):
    return [(item["text"], item["delivery"]) for item in host.items(session, "user")]


def test_a_remote_worktree_from_start_to_removal(fleet):
    hub = fleet.hub
    far = hub.enrol(configure(fleet.prepare("far"), "echo once >> src/built")).start()
    hub.until_host("far")
    project = far.project
    (project / "src/app.txt").write_text("stashed")
    git(project, "stash")
    (project / "staged").touch()
    git(project, "add", "staged")
    before = (project / ".git/index").read_bytes(), git(project, "stash", "list"), git(project, "rev-parse", "main")

    asked = {"host": "far", "cwd": str(project / "src"), "id": "one", "worktree": True}
    assert hub.run("claude", WHERE, **asked) == hub.run("claude", WHERE, **asked) == "one"
    assert refusal(hub, "/sessions", harness="claude", **{**asked, "worktree": False}) == "conflict"
    assert hub.wait("one") == "idle"
    tree = far.home / "worktrees/one/project"
    assert hub.texts("one") == [f"{tree}/src app.txt built"]
    assert refusal(hub, "/sessions/one/worktree/remove", force=True) == "agent_runs"

    hub.post("/sessions/one/close")
    hub.send("one", "again")
    assert hub.wait("one") == "idle"
    hub.post("/sessions/one/close")
    assert (tree / "src/built").read_text() == "once\n"
    assert "src/built" in hub.cli("worktree", "one", "remove", status=1).stderr
    commit(tree, "src/built")
    assert "Add src/built" in hub.cli("worktree", "one").stdout
    assert refusal(hub, "/sessions/one/worktree/remove") == "unsaved_work"
    git(tree, "checkout", "--detach")
    commit(tree, "adrift")
    hub.cli("worktree", "one", "remove", "--force")
    assert not tree.parent.exists()
    assert hub.post("/sessions/one/worktree/remove")["worktree"]["removed"]
    assert git(project, "log", "-1", "--format=%s", "outrider/one") == "Add src/built"
    assert git(project, "log", "-1", "--format=%s", "outrider/one-detached") == "Add adrift"
    after = (project / ".git/index").read_bytes(), git(project, "stash", "list"), git(project, "rev-parse", "main")
    assert after == before


def test_what_is_refused_leaves_nothing_and_a_merged_tree_goes_with_its_branch(stand_in_host):
    host, project = stand_in_host, stand_in_host.project
    asked = {"harness": "claude", "cwd": str(project), "worktree": True}
    assert refusal(host, "/sessions", **asked) == "not_a_repository"
    git(project, "init", "-b", "main")
    assert refusal(host, "/sessions", **asked) == "no_commit"
    assert host.get("/sessions") == []
    assert not (host.home / "worktrees").exists()

    commit(project, "first")
    for name in ("post-checkout", "post-index-change"):
        (hook := project / ".git/hooks" / name).write_text(f"#!/bin/sh\ntouch {project}/hooked")
        hook.chmod(0o755)
    session = host.cli("run", "claude", "hello", "--worktree", "--detach").stdout.strip()
    assert host.wait(session) == "idle"
    tree = Path(host.post(f"/sessions/{session}/close")["cwd"])
    assert not (project / "hooked").exists()
    commit(tree, "second")
    git(project, "merge", f"outrider/{session}")
    guest = host.run("claude", "hello", cwd=str(tree))
    assert refusal(host, f"/sessions/{session}/worktree/remove") == "agent_runs"
    host.post(f"/sessions/{guest}/close")
    host.post(f"/sessions/{session}/worktree/remove")
    assert not tree.exists()
    assert git(project, "branch") == "* main"


def test_a_set_up_can_fail_be_stopped_and_outlive_its_host(tmp_path):
    gate, pid = tmp_path / "gate", tmp_path / "pid"
    os.mkfifo(gate)
    setup = f"echo $$ > {pid}; read status < {gate}; seq 100000; echo the end; exit $status"

    def resend():
        host.post(f"/sessions/{session}/items/{host.items(session, 'user')[-1]['id']}/resend")

    with configure(faulty_host(tmp_path), setup) as host:
        session = host.run("claude", "hello", worktree=True)
        until(lambda: pid.exists() and pid.read_text())
        shell = psutil.Process(int(pid.read_text()))
        assert host.post(f"/sessions/{session}/stop")["state"] == "stopped"
        until(lambda: not shell.is_running())
        assert deliveries(host, session) == [("hello", "not_sent")]

        resend()
        host.kill()
        gate.write_text("3\n")
        assert host.start().wait(session) == "failed"
        failure = host.summary(session)["failure"]
        assert failure["code"] == "setup_failed"
        assert "status 3" in failure["text"]
        assert failure["text"].endswith("100000\nthe end")
        assert len(failure["text"]) < 2_000

        resend()
        host.restart()
        gate.write_text("0\n")
        assert host.wait(session) == "idle"
        assert [delivery for _, delivery in deliveries(host, session)] == ["not_sent", "not_sent", "sent"]


def test_a_set_up_that_runs_out_of_time_keeps_a_terminals_prompt(tmp_path):
    with configure(faulty_host(tmp_path), "sleep 600", "setup_seconds = 1") as host:
        session = host.run("shell", "touch ran", worktree=True)
        assert host.wait(session) == "failed"
        assert "ran out of time" in host.summary(session)["failure"]["text"]
        assert deliveries(host, session) == [("touch ran", "not_sent")]


def test_a_real_agent_works_in_the_tree(tmp_path, environment):
    with configure(Host(tmp_path, environment), "echo prepared > built") as host:
        session = host.run("codex", "[[run cat built src/app.txt > copy]]", worktree=True)
        while host.wait(session) == "requires_action":
            host.cli("approve", session)
        assert Path(host.summary(session)["cwd"], "copy").read_text() == "prepared\ntext"
        assert git(host.project, "status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("table", "problem"),
    [
        ('[projects."/b.c"]\nsetup = 1', "line 4: projects./b.c.setup: Expected `str`"),
        ('[projects."~/b"]\nset_up = ""', "line 4: .*no such setting"),
        ("[projects.b]", "line 3: .*absolute path"),
    ],
)
def test_a_mistake_in_a_project_names_its_line(tmp_path, table, problem):
    (path := tmp_path / "config.toml").write_text(f'[projects."/a"]\nsetup = "true"\n{table}')
    with pytest.raises(StartupError, match=problem):
        load_config(path)
