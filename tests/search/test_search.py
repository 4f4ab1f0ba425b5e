"""Searching through real hosts."""

import os
import shutil
import signal
import subprocess
from contextlib import closing

from msgspec.structs import replace

from actors.following.shapes import Job
from actors.journal.schema import connect, migrate
from actors.search import indexer
from actors.search.database import opened
from actors.search.finding import find
from actors.search.index import Index
from actors.search.shapes import Wanted
from actors.store.catalogue import Catalogue
from tests.actors.test_stores import write
from tests.support.agents import agent_environment
from tests.support.host import Host
from tests.support.waiting import until
from wrappers.demo.store import FOLDER_VARIABLE, DemoStore
from wrappers.store import Description, Entry


def found(host, text, *options):
    return [(hit["session"], hit["kind"]) for hit in host.cli_json("search", text, "--wait", *options)]


def hits(host, text, **filters):
    until(lambda: not host.get("/search", text="")["indexing"])
    return host.get("/search", text=text, **filters)["hits"]


def test_a_conversation_made_outside_on_one_host_is_found_and_exported_from_the_hub(fleet, tmp_path, model):
    environment = agent_environment(tmp_path / "home", model.port)
    with fleet.hub.enrol(Host(tmp_path / "far", environment, "far")) as far:
        hub = fleet.hub
        hub.until_host("far")
        assert hits(hub, "迁移") == []
        command = ["claude", "-p", "数据库迁移 uses ptr->next"]
        subprocess.run(command, env=environment, cwd=far.project, stdin=subprocess.DEVNULL, check=True)
        until(lambda: hits(hub, "迁移", kind="assistant"))
        [hit] = hub.cli_json("search", "->", "--kind", "assistant", "--folder", far.project, "--since", "1h")
        [(start, end)], session = hit["marks"], hit["session"]
        assert (hit["host"], hit["harness"], hit["snippet"][start:end]) == ("far", "claude", "->")
        assert "数据库" in hub.get(f"/sessions/{session}/items", after=hit["item"] - 1)["items"][0]["text"]
        assert "> echo: 数据库迁移 uses ptr->next" in hub.cli("export", session).stdout

        hub.send(session, "afterwards")  # now the journal has it too
        hub.wait(session)
        assert [each["session"] for each in hits(hub, "迁移", kind="assistant")] == [session]
        hub.post(f"/sessions/{session}/close")
        assert len(hits(hub, "afterwards")) == 2
        hub.cli("rewind", session, "--turn", 2, "--yes")
        assert hits(hub, "afterwards") == []
        hub.cli("redo", session)
        assert len(hits(hub, "afterwards", session=session[:8])) == 2

        far.kill()
        hub.until_host("far", "unreachable")
        silence = hub.cli("search", "迁移")
        assert not silence.stdout
        assert "far did not answer" in silence.stderr


def test_the_index_follows_sessions_and_is_made_anew_when_damaged(stand_in_host):
    host = stand_in_host
    session = host.run("claude", "python say('red \\x1b[2J alert')")
    host.wait(session)
    assert found(host, "ALERT") == [(session, "assistant"), (session, "user")]
    assert "\x1b" not in host.cli("search", "alert").stdout
    host.cli("rename", session, "Kestrel")
    assert [(hit["kind"], hit["item"]) for hit in hits(host, "kestrel")] == [("title", None)]
    first = host.get("/search", text="alert", limit=1)
    second = host.get("/search", text="alert", limit=1, cursor=first["next"])
    assert ([hit["kind"] for hit in first["hits"] + second["hits"]], second["next"]) == (["assistant", "user"], None)
    assert hits(host, "alert", until=1) == hits(host, '" OR * \0') == []
    for bad in ({"folder": "relative"}, {"cursor": "x"}, {"kind": "x"}, {"host": "nowhere"}, {"session": "nothing"}):
        assert host.api.get("/search", params={"text": "a", **bad}).status_code in (400, 404)

    file = host.home / "search" / "index.db"
    assert file.stat().st_mode & 0o077 == 0
    file.write_bytes(file.read_bytes()[:8192] + b"damage" * 5_000)
    until(lambda: len(hits(host, "alert")) == 2)


def test_indexing_pauses_on_a_full_disk_and_goes_on_after_a_kill(stand_in_host):
    host = stand_in_host
    session = host.run("claude", "python [say(f'line {n}.') for n in range(1200)]")
    host.wait(session)
    host.stop()
    folder, reports = host.home / "search", []
    job = Job(host.name, str(folder), str(host.home / "journal.db"), [], reserve_mb=2**40)
    indexer.update(job, reports.append)
    assert (reports[-1].done, reports[-1].total) == (0, 1)
    assert "nearly full" in reports[-1].problem

    def count():
        with opened(folder, host.name) as database:
            return database.execute("SELECT count(*) FROM passages WHERE kind = 'assistant'").fetchone()[0]

    job = replace(job, reserve_mb=0)
    if not (child := os.fork()):  # it dies inside the transaction of its second batch
        Index.entitle = lambda *_: count() and os.kill(os.getpid(), signal.SIGKILL)
        try:
            indexer.update(job, reports.append)
        finally:
            os._exit(0)
    assert os.waitpid(child, 0)[1] == signal.SIGKILL
    assert 0 < count() < 1200
    indexer.update(job, reports.append)
    assert (count(), reports[-1].done, reports[-1].problem) == (1200, 1, None)
    with opened(folder, host.name) as database:
        assert [hit.snippet for hit in find(database, host.name, Wanted(text="1199.")).hits.values()] == ["line 1199."]


def test_a_conversation_that_only_its_agent_can_read_is_found_by_its_title(tmp_path):
    migrate(journal := tmp_path / "journal.db")
    job = Job("local", str(tmp_path / "search"), str(journal), ["own"], 0, str(tmp_path / "catalogue.db"))
    catalogue = Catalogue(tmp_path / "catalogue.db", "local", "1")
    for title in ("Tides", "Spring tides"):
        catalogue.put("own", {Entry("s1", 1_000): Description("s1", "/work", title, 1_000, 1_000)})
        indexer.update(job, [].append)
        with opened(tmp_path / "search", "local") as database:
            [hit] = find(database, "local", Wanted(text="tide")).hits.values()
        assert (hit.session, hit.snippet) == (catalogue.find("own", "s1").id, title)


def test_each_stored_conversation_is_held_once_and_as_it_now_is(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(store := tmp_path / "store"))
    migrate(journal := tmp_path / "journal.db")

    def prompts(host="local"):
        indexer.update(Job(host, str(tmp_path / "search"), str(journal), ["demo"], 0), (reports := []).append)
        assert (reports[-1].done, reports[-1].problem) == (reports[-1].total, None)
        with opened(tmp_path / "search", host) as database:
            return [hit.snippet for hit in find(database, host, Wanted(text="o", kind="user")).hits.values()]

    write(store, "a", "/work", "one", time=1_000)
    write(store, "b", "/work", "two", time=2_000)
    (store / "bad.jsonl").write_bytes(b"\xff{\n")
    assert prompts() == ["two", "one"]
    write(store, "a", "/work", "more", time=3_000)
    assert prompts() == ["more", "two", "one"]
    (store / "a.jsonl").unlink()
    write(store, "a", "/work", "other", time=4_000)
    assert prompts() == prompts("renamed") == prompts() == ["other", "two"]

    describe = DemoStore.describe
    with monkeypatch.context() as copies:  # both files now hold one conversation
        copies.setattr(DemoStore, "describe", lambda *given: replace(describe(*given), conversation="same"))
        shutil.rmtree(tmp_path / "search")
        assert prompts() == ["other"]
        (store / "a.jsonl").unlink()
        assert prompts() == ["two"]


def test_the_indexer_reads_no_summary_of_a_session_that_has_not_changed(stand_in_host):
    host = stand_in_host
    host.wait(host.run("claude", "needle"))
    host.stop()
    folder, reports = host.home / "search", []
    job = Job(host.name, str(folder), str(host.home / "journal.db"), [], reserve_mb=0)
    indexer.update(job, reports.append)
    with closing(connect(host.home / "journal.db")) as journal, journal:
        journal.execute("UPDATE sessions SET summary = 'unreadable', record = 'unreadable'")
    indexer.update(job, reports.append)
    assert (reports[-1].done, reports[-1].total) == (1, 1)
    with opened(folder, host.name) as database:
        assert len(find(database, host.name, Wanted(text="needle")).hits) == 1
