"""The core of the stores, with the demo agent's: listing, reading, adopting and minding other writers."""

import json
import os
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from actors.store.shapes import stored_id
from actors.store.watching import FolderWatch
from tests.support.waiting import PATIENCE, until
from wrappers.demo.store import FOLDER_VARIABLE
from wrappers.store import Watched


def write(folder, name, cwd, *prompts, time=1_000, ended=True):
    folder.mkdir(parents=True, exist_ok=True)
    with (path := folder / f"{name}.jsonl").open("a") as file:
        for prompt in prompts:
            for role, text in [("user", prompt), ("assistant", f"re: {prompt}"), ("end", "")][: 3 if ended else 1]:
                print(json.dumps({"role": role, "time": time, "cwd": str(cwd), "text": text}), file=file)
    os.utime(path, ns=(time * 10**6,) * 2)


def titles(host, **query):
    return [each["title"] for each in host.get("/conversations", **query)["conversations"]]


def until_frame(socket, wanted):
    while wanted not in (frame := socket.recv(PATIENCE).decode()):
        pass
    return json.loads(frame)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "not" / "yet" / "there"


@pytest.fixture
def environment(environment, store):
    return environment | {FOLDER_VARIABLE: str(store)}


@pytest.fixture
def outsider():
    process = subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE)
    yield process
    process.kill()
    process.communicate()


def test_a_watch_follows_new_folders_to_its_depth_and_tells_of_an_overflow(tmp_path):
    if sys.platform != "linux":
        with pytest.raises(OSError, match="only on Linux"):
            FolderWatch([])
        return
    with closing(FolderWatch([Watched(tmp_path, 1)])) as watch:
        (tmp_path / "a/deeper").mkdir(parents=True)
        (first := tmp_path / "a/first").touch()
        assert first in watch.changes()
        (tmp_path / "a/deeper/unseen").touch()
        first.write_text("more")
        assert watch.changes() == {first}
        with first.open("wb", 0) as one, (tmp_path / "second").open("wb", 0) as other:
            for _ in range(int(Path("/proc/sys/fs/inotify/max_queued_events").read_text())):
                one.write(b".")
                other.write(b".")
        assert watch.changes() is None


def test_the_list_follows_the_store_and_survives_bad_files_and_a_bad_cache(host, store):
    with host.socket() as socket:
        socket.send(json.dumps({"type": "watch_conversations"}))
        assert host.get("/conversations") == {"conversations": [], "next": None, "incomplete": [], "flaws": []}
        for number in range(100):
            write(
                store, f"c{number}", "/work/a/b" if number % 2 else "/work/ab", f"t{number}", time=1_000 + number // 3
            )
        (store / "corrupt.jsonl").write_bytes(b"\xff{\n")
        os.mkfifo(store / "pipe.jsonl")
        while len(titles(host, limit=1000)) < 100:
            until_frame(socket, "conversations_changed")

    pages = [host.get("/conversations", limit=7)]
    while pages[-1]["next"]:
        pages.append(host.get("/conversations", limit=7, cursor=pages[-1]["next"]))
    everything = [each["title"] for page in pages for each in page["conversations"]]
    assert everything == titles(host, limit=1000) and everything[0] == "t99"
    assert sorted(titles(host, cwd="/work/a/")) == sorted(f"t{number}" for number in range(1, 100, 2))
    assert titles(host, harness="claude") == [] == host.cli_json("ls")
    assert len(host.cli_json("ls", "--all")) == 100
    corrupt = str(store / "corrupt.jsonl")
    assert corrupt in host.cli("ls", "--all").stderr and corrupt in host.cli("doctor", "--json", status=None).stdout
    assert host.api.get("/conversations", params={"cursor": "x"}).status_code == 400

    host.kill()
    (store / "c99.jsonl").unlink()
    host.start()
    assert titles(host, limit=1000) == everything[1:]
    assert [(flaw["code"], flaw["count"]) for flaw in host.get("/conversations")["flaws"]] == [("corrupt", 1)]
    host.stop()
    (host.home / "catalogue.db").write_bytes(b"rubbish" * 1000)
    (host.home / "catalogue.db-wal").unlink(missing_ok=True)
    host.start()
    assert titles(host, limit=3) == everything[1:4]
    store.rename(store.with_name("gone"))
    store.symlink_to(store)  # which cannot be watched
    until(lambda: not titles(host))
    store.unlink()
    write(store, "again", "/", "again")
    until(lambda: titles(host) == ["again"])

    os.mkfifo(store / "hangs.pid")
    until(lambda: [gap["code"] for gap in host.get("/conversations")["incomplete"]] == ["no_answer"])
    assert titles(host) == ["again"]
    assert "does not answer" in host.cli("ls", "--all").stderr


def test_a_stored_conversation_works_as_a_stopped_session(host, store):
    write(store, "old", host.project, *(f"p{number}" for number in range(200)))
    write(store, "other", host.project, "other", "later")
    write(store, "third", host.project, "third")
    session = stored_id(host.name, "demo", "old")

    assert "re: p199" in host.cli("log", session[:6], "--tail", 2).stdout
    before = host.items(session)
    assert len(before) == 600 and host.cli("wait", "p0").stdout.strip() == "stopped"
    assert host.get(f"/sessions/{session}/items", before=before[5]["id"], limit=2)["items"] == before[3:5]
    for part in ("queue", "commands", "settings", "changes"):
        assert host.api.get(f"/sessions/{session}/{part}").status_code < 500
    assert host.get(f"/drafts/{session}")["key"] == session
    assert host.get("/sessions") == []

    starred = host.api.patch(f"/sessions/{session}", json={"starred": True, "title": "Mine"}).json()
    assert (starred["stored"], starred["updated"], host.get("/sessions")) == (True, 1_000, [starred])
    assert sorted(titles(host)) == ["other", "third"] and host.items(session) == before

    host.send(session, "[[say resumed]]")
    assert host.wait(session) == "idle"
    summary, after = host.summary(session), host.items(session)
    assert (summary["title"], summary["turns"], summary["agent"]["conversation"]) == ("Mine", 201, "old")
    assert [item["id"] for item in after[:600]] == [item["id"] for item in before] and len(after) == 603

    fork = host.post("/sessions/other/fork")["session"]["id"]
    assert host.texts(fork, "user") == ["other", "later"]
    handed = host.post("/sessions/third/handoff", harness="demo", prompt="[[say ok]]")["id"]
    host.wait(handed)
    assert "re: third" in json.dumps(host.items(handed, "user"))
    assert not any(each["external"] for each in host.get("/sessions"))
    until(lambda: titles(host) == [])
    assert titles(host.restart()) == []


def test_another_writer_can_be_followed_but_not_joined_and_its_turns_reach_our_session(fleet, store, outsider):
    far = fleet.prepare("far")
    far.environment[FOLDER_VARIABLE] = str(store)
    hub = fleet.hub
    hub.enrol(far).start()
    hub.until_host("far")
    ours = fleet.run(far, "[[say one]]", harness="demo")
    hub.wait(ours)
    conversation = hub.post(f"/sessions/{ours}/close")["agent"]["conversation"]
    assert titles(hub) == []

    write(store, "theirs", far.project, "first")
    for name in ("theirs", conversation):
        (store / f"{name}.pid").write_text(str(outsider.pid))
    theirs = stored_id("far", "demo", "theirs")
    until(lambda: [each["external"] for each in hub.get("/conversations")["conversations"]] == [True])
    until(lambda: hub.get("/sessions")[0]["external"])
    for session in (theirs, ours):
        assert f"outrider fork {session}" in hub.cli("send", session, "hello", status=1).stderr
    with hub.socket() as socket:
        socket.send(json.dumps({"type": "watch", "session": theirs}))
        until_frame(socket, "re: first")
        write(store, "theirs", far.project, "second", time=2_000)
        until_frame(socket, "re: second")

    later = hub.get(f"/sessions/{ours}/clock")["now"] + 1
    write(store, conversation, far.project, "outside", time=later)
    write(store, conversation, far.project, "unfinished", time=later + 1, ended=False)
    until(lambda: hub.texts(ours, "user") == ["[[say one]]", "outside"])
    outsider.kill()
    outsider.wait()
    until(lambda: not hub.get("/sessions")[0]["external"])
    hub.send(ours, "[[say two]]")
    hub.wait(ours)
    hub.post(f"/sessions/{ours}/close")
    assert hub.texts(ours, "user") == ["[[say one]]", "outside", "unfinished", "[[say two]]"]
    assert [turn["number"] for turn in hub.items(ours, "turn")] == [1, 2, 3, 4]

    far.kill()
    hub.until_host("far", "unreachable")
    assert [(gap["host"], gap["code"]) for gap in hub.get("/conversations")["incomplete"]] == [("far", "no_answer")]


def test_turns_and_rewinds_made_elsewhere_are_neither_lost_nor_doubled(host, store):
    def found(text):
        return [hit["session"] for hit in host.get("/search", text=text, kind="user")["hits"]]

    def soon():
        return host.get(f"/sessions/{session}/clock")["now"] + 1

    write(store, "old", host.project, "first")
    kept = (store / "old.jsonl").read_text() + '{"role": "novel"}\n'
    (store / "old.jsonl").write_text(kept)
    session = stored_id(host.name, "demo", "old")
    host.api.patch(f"/sessions/{session}", json={"title": "Renamed"})
    until(lambda: [hit["title"] for hit in host.get("/search", text="renamed")["hits"]] == ["Renamed"])
    host.send(session, "[[say second]]")
    host.wait(session)
    assert list(host.summary(session)["unknown_records"]) == ["malformed line"]
    assert "malformed line" in host.cli("ls", "--all").stderr

    write(store, "old", host.project, "while it rested", time=soon())
    host.post(f"/sessions/{session}/close")
    assert host.texts(session, "user") == ["first", "[[say second]]", "while it rested"]
    assert host.items(session, "notice") == []

    later = soon() + 1
    host.stop()
    (store / "old.jsonl").write_text(kept)
    write(store, "old", host.project, "instead", time=later)
    host.start()
    until(lambda: found("instead") == [session])
    assert host.texts(session, "user") == ["first", "[[say second]]", "while it rested", "instead"]
    assert host.texts(session, "notice") == ["This conversation was rewound elsewhere, to before turn 2."]
    assert found("first") == [session]


def test_a_prompt_is_taken_before_a_long_conversation_is_copied_and_outlasts_a_crash(host, store):
    write(store, "long", host.project, *map(str, range(5_000)))
    session = stored_id(host.name, "demo", "long")
    taken = host.post(f"/sessions/{session}/prompts", text="[[say at last]]")
    assert (taken["state"], taken["stored"]) == ("running", True)
    host.kill()
    host.start()
    assert host.wait(session) == "idle"
    assert host.summary(session)["turns"] == 5_001
    last = host.get(f"/sessions/{session}/items", limit=6)["items"]
    assert [item["text"] for item in last if item["kind"] == "user"] == ["4999", "[[say at last]]"]


def test_each_agent_s_corrupt_file_is_named_and_an_empty_one_is_not(host):
    home, id = Path(host.environment["HOME"]), "0a1b2c3d-0000-4000-8000-00000000000"
    names = {
        "claude": f".claude/projects/p/{id}{{}}.jsonl",
        "codex": f".codex/sessions/2026/01/02/rollout-2026-01-02T03-04-05-{id}{{}}.jsonl",
        "gemini": ".gemini/tmp/p/chats/session-{}.jsonl",
    }
    for name in names.values():
        (home / name).parent.mkdir(parents=True)
        (home / name.format(1)).write_bytes(b"\xff\0{\n" * 3)
        (home / name.format(2)).touch()
    assert host.cli("ls", "--all").stderr.count("Files that cannot be read") == len(names)
    for flaw in host.get("/conversations")["flaws"]:
        assert [name.partition(": ")[0] for name in flaw["names"]] == [str(home / names[flaw["harness"]].format(1))]
