"""``outrider backup`` and ``restore``."""

import gzip
import io
import json
import os
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import pytest

from gateway.backup.contents import KIND_OF, BackupError, kind_of
from gateway.backup.restoring import restore_archive
from gateway.home import Home
from tests.support import runs
from tests.support.host import Host
from tests.support.repository import commit, make_repository


def test_every_entry_of_a_home_is_classified_and_documented():
    home = Home(Path("/home"))
    assert [path.name for path in vars(home).values() if path != home.path and not kind_of(path.name)] == []
    manual = (Path(__file__).parents[2] / "docs/backup.md").read_text()
    assert [name for name in KIND_OF if "*" not in name and f"`{name}`" not in manual] == []


def test_a_running_host_is_restored_elsewhere_and_its_session_resumes(host, model, tmp_path):
    session = host.run("claude", "[[say zebra]] [[run touch file]]")
    assert host.wait(session) == "requires_action"
    host.send(session, "queued")
    host.cli("draft", session, "unsent")
    with closing(sqlite3.connect(host.home / "journal.db")) as journal, journal:  # as if an answer were under way
        [record] = journal.execute("SELECT record FROM sessions").fetchone()
        record = json.loads(record)
        record["run"]["wrapper_state"]["answer"] = "open sesame " * 2_000
        journal.execute("UPDATE sessions SET record = ?", [json.dumps(record).encode()])
    archive, before = tmp_path / "backup.tar.gz", host.summary(session)
    assert host.cli_json("backup", archive)["left_out"] == []
    assert archive.stat().st_mode & 0o777 == 0o600
    content = gzip.decompress(archive.read_bytes())
    assert b"open sesame" not in content
    assert not any(key.encode() in content for key in json.loads((host.home / "logins.json").read_text())["logins"])
    assert "already exists" in host.cli("backup", archive, status=1).stderr
    assert "already runs" in host.cli("restore", archive, "--replace", status=1).stderr

    twin = Host(tmp_path / "twin", host.environment)
    twin.cli("restore", archive)
    with twin:
        found = twin.summary(session)
        assert (found["state"], found["pid"], found["requests"], found["queue"]) == ("stopped", None, [], [])
        assert not [item for item in twin.items(session) if item.get("status") == "open"]
        assert twin.items(session, "user")[-1]["delivery"] == "not_sent"
        assert twin.cli("draft", session).stdout.strip() == "unsent"
        assert twin.api.get("/sessions", headers=host.headers).status_code == 401
        assert "Another process" in twin.cli("send", session, "too soon", status=1).stderr
        assert host.summary(session) == before
        host.kill()
        assert "Agents still run" in host.cli("restore", archive, "--replace", status=1).stderr
        host.start().post(f"/sessions/{session}/close")
        twin.send(session, "[[say resumed]]")
        twin.until_said(session, "resumed")
        assert "zebra" in str(model.requests[-1])


def test_work_that_waited_does_not_start_in_a_restored_home(stand_in_host, tmp_path):
    host, limited = stand_in_host, stand_in_host.project / "limited"
    limited.mkdir()
    (host.home / "config.toml").write_text("[runs]\nfan_out = 1\n")
    host.restart()
    parent = host.run("claude", "hello", settings=runs.UNASKED)
    host.wait(parent)
    working, queued = (runs.start(host, runs.reports(runs.held_by(tmp_path / "gate")), parent) for _ in range(2))
    runs.until_attempt(host, working, state="running")
    host.cli("budget", "set", "project", limited, "--tokens", 1)
    held = host.run("claude", "deltas 1 0 1", cwd=str(limited))
    host.wait(held)
    host.post(f"/sessions/{held}/close")
    host.send(held, "held by the budget")
    host.cli("backup", archive := tmp_path / "backup.tar.gz")

    twin = Host(tmp_path / "twin", host.environment)
    twin.cli("restore", archive)
    with twin:
        twin.cli("budget", "remove", "project", limited)
        for run in (working, queued):
            assert runs.ended(twin, run)["failure"]["code"] == "restored"
            runs.until_delivered(twin, run)
        assert [card["state"] for card in twin.items(parent, "run")] == ["cancelled", "cancelled"]
        assert twin.summary(parent)["notifications"] is None
        assert twin.summary(held)["queue_paused"]
        assert [each["pid"] for each in twin.get("/sessions")] == [None] * 3


def test_a_remote_host_is_replaced_by_its_backup_and_stays_in_the_fleet(fleet, tmp_path):
    hub, far, archive = fleet.hub, fleet.add("far"), tmp_path / "far.tar.gz"
    make_repository(far.project)
    commit(far.project, ".gitignore", ".env")
    session = fleet.run(far, "hello", worktree=True)
    hub.wait(session)
    tree = Path(hub.post(f"/sessions/{session}/close")["cwd"])
    (tree / "work").write_bytes(work := os.urandom(1_500_000))
    (tree / ".env").touch()
    (tree / "near").symlink_to("work")
    (tree / "far").symlink_to(tmp_path)
    left_out = hub.cli_json("backup", archive, "--host", "far")["left_out"]
    assert left_out == [str((tree / "far").relative_to(far.home))]

    far.stop()
    assert "--replace" in far.cli("restore", archive, status=1).stderr
    old = Path(far.cli_json("restore", archive, "--replace")["old_home"])
    assert (old / tree.relative_to(far.home) / ".env").exists()
    assert ((tree / "near").read_bytes(), (tree / ".env").exists()) == (work, False)
    far.start()
    hub.until_host("far")
    assert hub.get(f"/sessions/{session}/worktree")["uncommitted"] == ["near", "work"]


def packed(*members, format=1, end=True):
    buffer = io.BytesIO()
    manifest = ("manifest.json", tarfile.REGTYPE, json.dumps({"format": format}))
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for name, kind, content in (manifest, *members, *[("end", tarfile.REGTYPE, "")] * end):
            member = tarfile.TarInfo(name)
            member.type = kind
            if member.isreg():
                member.size = len(content)
            else:
                member.linkname = content
            archive.addfile(member, io.BytesIO(content.encode()))
    return buffer.getvalue()


JOURNAL = ("journal.db", tarfile.REGTYPE, "")
BAD_ARCHIVES = {
    "not an archive": (b"text", "damaged"),
    "cut in its checksum": (packed(JOURNAL)[:-3], "cut short"),
    "cut between members": (packed(JOURNAL, end=False), "cut short"),
    "newer": (packed(JOURNAL, format=2), "Upgrade"),
    "no journal": (packed(), "no journal"),
    "a broken journal": (packed(("journal.db", tarfile.REGTYPE, "text" * 99)), "cannot be opened"),
    "a path upwards": (packed(("drafts/../../../out", tarfile.REGTYPE, "")), "no part"),
    "an absolute path": (packed(("/drafts/out", tarfile.REGTYPE, "")), "no part"),
    "a credential": (packed(("logins.json", tarfile.REGTYPE, "")), "no part"),
    "a daemon": (packed(("guard/helpers/one/record", tarfile.REGTYPE, "")), "no part"),
    "a link outwards": (packed(JOURNAL, ("drafts/link", tarfile.SYMTYPE, "../..")), "leads out"),
    "a hard link": (packed(("drafts/link", tarfile.LNKTYPE, "../out")), "hard link"),
    "a file behind a link": (
        packed(("drafts/link", tarfile.SYMTYPE, "../../.."), ("drafts/link/out", tarfile.REGTYPE, "")),
        "leads out",
    ),
}


@pytest.mark.parametrize(("archive", "reason"), BAD_ARCHIVES.values(), ids=BAD_ARCHIVES)
def test_a_bad_archive_changes_nothing(tmp_path, archive, reason):
    home = Home(tmp_path / "home")
    home.path.mkdir()
    home.config.write_text("# mine")
    with pytest.raises(BackupError, match=reason):
        restore_archive(home, io.BytesIO(archive), replace=True)
    assert (os.listdir(tmp_path), home.config.read_text()) == (["home"], "# mine")
