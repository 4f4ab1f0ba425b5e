"""Each turn's changes, through the API and the command line."""

import fcntl
import json
from contextlib import ExitStack, contextmanager

from tests.support.host import Host
from tests.support.repository import commit, git, make_repository
from tests.support.waiting import until

FOR_EVER = "say('begun'); sys.stdin.buffer.read()"


def writing(name, then=""):
    return f"python open({name!r}, 'w').write('x\\n'); {then}"


def paths(host, session, **query):
    return [file["path"] for file in host.get(f"/sessions/{session}/changes", **query)["files"]]


def until_measured(host, session, number):
    return until(lambda: [turn["changes"] for turn in host.items(session, "turn") if turn["changes"]][number - 1 :])[0]


@contextmanager
def snapshots_stuck(host):
    with ExitStack() as locks:
        for path in (host.home / "changes").glob("*.lock"):
            fcntl.flock(locks.enter_context(path.open()), fcntl.LOCK_EX)
        yield


def test_a_real_agent_edits_through_the_shell_on_a_remote_host(fleet, tmp_path, environment):
    hub = fleet.hub
    far = hub.enrol(fleet.push(Host(tmp_path / "far", environment, "far"))).start()
    hub.until_host("far")
    project = far.project
    make_repository(project)
    commit(project, "old.txt", "a\nb\nc\n")
    (project / "src/app.txt").write_text("stashed")
    git(project, "stash")
    (project / "staged").write_text("before\n")
    git(project, "add", "staged")

    def repository():
        objects = sorted((project / ".git/objects").rglob("*"))
        return git(project, "ls-files", "--stage"), git(project, "for-each-ref"), objects

    before = repository()
    session = fleet.run(far, r"[[run mv old.txt new.txt; printf 'after\033c\n' > staged; echo 1 > added]]")
    assert hub.wait(session) == "requires_action"
    hub.cli("approve", session)
    changes = until_measured(hub, session, 1)
    assert (changes["files"], changes["added"], changes["removed"]) == (3, 2, 1)
    assert repository() == before

    git(project, "gc", "--quiet", "--prune=now")
    (project / "by-hand").touch()
    hub.send(session, "hello")
    assert hub.wait(session) == "idle"
    assert paths(hub, session, turn=2) == []
    assert paths(hub, session) == ["added", "by-hand", "new.txt", "staged"]
    printed = hub.cli("diff", session, "--turn", 1).stdout
    assert "rename from old.txt\nrename to new.txt\n" in printed
    assert "--- a/staged\n+++ b/staged\n@@ -1 +1 @@\n-before\n+after\\x1bc\n" in printed
    assert hub.cli("diff", session, "--stat").stdout.endswith("4 files +2 -1\n")
    assert hub.cli_json("diff", session)["files"][0]["patch"] == {"text": "@@ -0,0 +1 @@\n+1\n", "cut": False}
    assert "no turn 3" in hub.cli("diff", session, "--turn", 3, status=1).stderr
    for blob, status in (("--output=x", 400), ("0" * 40, 404), (changes["snapshot"], 404)):
        assert hub.api.get(f"/sessions/{session}/changes/patch", params={"new": blob}).status_code == status


def test_queued_failed_self_started_and_cut_off_turns_each_get_their_own(stand_in_host):
    host = stand_in_host
    gate = "[time.sleep(0.01) for _ in iter(lambda: os.path.exists('../go'), True)]"
    session = host.run("claude", writing("first", gate))
    call = {"type": "tool_use", "id": "call", "name": "Bash", "input": {"command": "touch own"}}
    by_itself = f"""python emit(type="result", subtype="success", is_error=False, usage=USAGE)
emit(type="system", subtype="init", model="stand-in", permissionMode="default")
emit(type="assistant", message=message({json.dumps(call)})); open("own", "w").close()"""
    host.send(session, writing("failed", "sys.exit(3)"))
    until(lambda: paths(host, session) == ["first"] == paths(host, session, turn=1))
    (host.project.parent / "go").touch()
    until_measured(host, session, 2)

    host.send(session, writing("cut", FOR_EVER))
    host.until_said(session, "begun")
    with snapshots_stuck(host):
        assert host.post(f"/sessions/{session}/close")["state"] == "stopped"
        host.restart()
    until_measured(host, session, 3)
    assert [paths(host, session, turn=turn) for turn in (1, 2, 3)] == [["first"], ["failed"], ["cut"]]

    host.send(session, by_itself)
    until(lambda: len(host.items(session, "turn")) == 5)
    until(lambda: paths(host, session, turn=4) + paths(host, session, turn=5) == ["own"])


def test_a_prompt_waits_for_its_snapshot_and_nothing_else_does(stand_in_host, tmp_path):
    host = stand_in_host
    session = host.run("claude", writing("first"))
    until_measured(host, session, 1)
    with snapshots_stuck(host):
        host.send(session, writing("second"))
        host.send(session, "queued", id="queued")
        host.api.delete(f"/sessions/{session}/queue/queued").raise_for_status()
        (tmp_path / "other").mkdir()
        assert host.wait(host.run("claude", "hello", cwd=str(tmp_path / "other"))) == "idle"
        host.restart()
        assert host.summary(session)["state"] == "running"
        assert not (host.project / "second").exists()
    until_measured(host, session, 2)
    assert paths(host, session, turn=2) == ["second"]

    with snapshots_stuck(host):
        host.send(session, "hello")
        host.post(f"/sessions/{session}/stop")
        assert host.wait(session) == "idle"
        assert "turn 3 were not recorded" in host.cli("diff", session, "--turn", 3, status=1).stderr


def test_a_folder_that_cannot_be_recorded_gets_one_notice(stand_in_host):
    host = stand_in_host
    session = host.run("claude", "hello", cwd=host.environment["HOME"])
    host.send(session, "again")
    assert host.wait(session) == "idle"
    assert [notice["code"] for notice in host.items(session, "notice")].count("no_snapshots") == 1
    assert "home folder" in host.cli("diff", session, status=1).stderr
