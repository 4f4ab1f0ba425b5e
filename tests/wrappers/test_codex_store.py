"""Codex's store, as the real Codex leaves it. test_conformance.py holds it against the live timeline."""

import json
import os
import shutil
import sqlite3
import subprocess
import time
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.model.server import ScriptedModel
from tests.support.agents import agent_environment
from tests.support.codex import LiveCodex
from tests.support.waiting import until
from tests.wrappers.store_checks import contents, listed, prompts, read_every_way, turns
from wrappers.codex import CODEX, served
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.items import Compaction, Notice, Plan, Tool, Usage, User

CHILD = "[[say 0]][[think t]]" * 80  # more than fits under its call
SPAWN = "[[tool multi_agent_v1.spawn_agent {}]]".format(
    json.dumps({"message": CHILD}).replace("[[", r"\u005b\u005b").replace("]]", r"\u005d\u005d")
)
WORK = "[[think hm]][[search tides]][[run echo hi; exit 3]][[write a.txt one]][[todo x]][[say end]]"
FROM_AN_EDITOR = b"# Context from my IDE setup:\n\n## Active file: a.py\n\n## My request for Codex:\noutside\n"


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """A thread that was named and reverted, its fork, and an archived legacy thread."""
    root = tmp_path_factory.mktemp("codex")
    (project := root / "project").mkdir()
    (project / "AGENTS.md").write_text("Injected, and never said.")
    with ScriptedModel() as model:
        environment = agent_environment(root, model.port)
        home = (root / ".codex").rename(root / "elsewhere")
        environment["CODEX_HOME"] = str(home)
        config = home / "config.toml"
        config.write_text(f'approval_policy = "never"\n{config.read_text()}')
        codex, reader = LiveCodex(environment, project), CODEX.store_reader(environment)
        thread = codex.state.main
        for script in (WORK, "[[fail 400]]", "undone"):
            codex.turn(script)
        live = codex.items()
        codex.ask("thread/revert", threadId=thread, beforeTurnId=codex.timeline.anchor.at)
        codex.turn("kept")
        fork = codex.state.main = codex.ask("thread/fork", threadId=thread, excludeTurns=True)["thread"]["id"]
        codex.ask("thread/name/set", threadId=thread, name="Named")
        codex.turn("/compact")
        codex.begin("[[say partial]][[gate never]]")
        codex.until(lambda: getattr(codex.items()[-1], "text", "") == "partial")
        codex.begin(SPAWN, "steer")
        codex.until(lambda: not codex.timeline.in_turn and codex.items(Tool)[-1].status == "done")
        codex.begin("[[run while echo tick; do sleep 0.05; done]]")
        codex.until(lambda: any("tick" in call.text for call in codex.items(Tool)))
        codex.call("interrupt")
        codex.finish()
        legacy = codex.state.main = codex.ask("thread/start", historyMode="legacy")["thread"]["id"]
        codex.turn(WORK)
        writers = {each.conversation: psutil.Process(each.pid).ppid() for each in reader.writers()}
        codex.ask("thread/archive", threadId=legacy)
        codex.close()
        yield SimpleNamespace(**locals())


@pytest.fixture
def copy(made, tmp_path):
    """A reader of a store that the test may damage."""
    for folder in ("sessions", "archived_sessions"):
        shutil.copytree(made.home / folder, tmp_path / folder)
    shutil.copy(made.config, tmp_path)
    return CODEX.store_reader({**made.environment, "CODEX_HOME": str(tmp_path)})


def read(reader, thread):
    return read_every_way(reader, listed(reader)[thread][0])


def calls(items):
    return [(each.name, each.title, each.text, each.status, each.diffs) for each in items if isinstance(each, Tool)]


def test_threads_are_listed_and_read_through_their_chains_without_a_write(made):
    before, reader = contents(made.home), made.reader
    assert {id: (each.title, each.cwd, each.model) for id, (_, each) in listed(reader).items()} == {
        id: (title, str(made.project), "gpt-5.5")
        for id, title in {made.thread: "Named", made.fork: WORK, made.legacy: WORK}.items()
    }
    assert len(list(reader.scan())) == 4  # with the sub-agent
    items, forked = read(reader, made.thread), read(reader, made.fork)
    assert prompts(items) == [WORK, "[[fail 400]]", "kept"]
    assert calls(items) == calls(read(reader, made.legacy)) == calls(made.live)
    assert [turn.outcome for turn in turns(items)] == ["completed", "failed", "completed"]
    assert turns(items)[0].usage == turns(made.live)[0].usage != Usage()
    assert [each.steps[0].text for each in items if isinstance(each, Plan)] == ["x"]
    assert ["scripted failure" in each.text for each in items if isinstance(each, Notice)] == [True]
    assert prompts(forked)[:-1] == [*prompts(items), "[[say partial]][[gate never]]", SPAWN]
    assert [each.text for each in forked if isinstance(each, User) and each.steered] == [SPAWN]
    agent, stopped = calls(forked)[-2:]
    assert (agent[:2], stopped[3], turns(forked)[-1].outcome) == (("agent", CHILD), "interrupted", "interrupted")
    [call] = (each for each in forked if isinstance(each, Tool) and each.category == "agent")
    *said, notice = (each for each in forked if each.parent == call.id)
    assert (said[0].text, notice.code) == ("0", "cut_short") and len(said) > 20
    assert any(isinstance(each, Compaction) for each in forked)
    assert (reader.unknown, contents(made.home)) == ({}, before)


def test_a_writer_is_known_while_it_lives(made):
    assert {made.writers[thread] for thread in (made.thread, made.fork, made.legacy)} == {made.codex.process.pid}
    assert not made.reader.writers()


def test_codex_compresses_a_chain_and_forks_it_at_a_stored_anchor(made, copy):
    items = read(copy, made.fork)
    assert turns(items)[0].anchor == Anchor() and turns(items)[0].first_item == items[0].id
    assert copy.tip(listed(copy)[made.thread][0]).at == turns(items)[3].anchor.at
    for path in copy.home.rglob("*.jsonl"):
        os.utime(path, (1e9, 1e9))
    codex = LiveCodex(copy.environment, made.project)
    codex.ask("rollout/compress")
    until(lambda: not list(copy.home.glob("sessions/*/*/*/*.jsonl")))
    codex.close()
    assert read(copy, made.fork) == items

    branch = LiveCodex(copy.environment, made.project, branch=turns(items)[1].anchor)
    branch.turn("other")
    branch.close()
    assert prompts(read(copy, branch.state.main)) == [WORK, "other"]


def test_an_archived_legacy_thread_is_resumed_and_forked(made, copy):
    tip = copy.tip(listed(copy)[made.legacy][0])
    for script, start in {"resumed": {"conversation": made.legacy}, "forked": {"branch": tip}}.items():
        codex = LiveCodex(copy.environment, made.project, **start)
        assert not codex.items()
        codex.turn(script)
        codex.close()
        assert prompts(read(copy, codex.state.main)) == [WORK, script]


def test_a_thread_of_codex_exec_shows_in_a_rescan(made, copy):
    known = {entry.key for entry in copy.scan()}
    command = ["codex", "exec", "--skip-git-repo-check", "-"]
    subprocess.run(
        command, input=FROM_AN_EDITOR, env=copy.environment, cwd=made.project, check=True, capture_output=True
    )
    [(key, entry)] = copy.rescan([max(copy.home.glob("sessions/*/*/*/*")), copy.home / "logs_2.sqlite"]).items()
    assert key not in known and copy.describe(entry).title == "outside"
    assert (prompts(read_every_way(copy, key)), copy.unknown) == (["outside"], {})
    os.unlink(key)
    assert copy.rescan([Path(key)]) is None


@pytest.mark.parametrize("damage", ["missing", "corrupt", "cycle"])
def test_a_lost_base_leaves_the_rest(made, copy, damage):
    base = next(copy.home.rglob(f"*-{made.thread}.jsonl"))
    if damage == "missing":
        base.unlink()
    elif damage == "corrupt":
        base.write_bytes(b"\0\xff\n" * 100)
    else:
        meta = json.loads(base.read_text().partition("\n")[0])
        meta["payload"]["history_base"] = {"thread_id": made.fork, "end_byte_offset": 10**6}
        base.write_text(f"{json.dumps(meta)}\n")
    items = read(copy, made.fork)
    assert (items[0].code, prompts(items)[0]) == ("history_missing", "kept")
    assert turns(items)[0].anchor is None


def test_a_thread_with_no_file_in_the_folders_is_read_over_the_protocol(made, copy, monkeypatch):
    codex = LiveCodex(copy.environment, made.project)
    codex.turn(WORK)
    codex.turn("second")
    codex.close()
    key, _ = listed(copy)[codex.state.main]
    stored = list(copy.forwards(key))
    moved = shutil.move(key, copy.home)
    with closing(sqlite3.connect(next(copy.home.glob("state_*.sqlite")))) as index, index:
        index.execute("UPDATE threads SET rollout_path = ? WHERE rollout_path = ?", (moved, key))

    key, description = listed(copy)[codex.state.main]
    items = list(copy.backwards(key))[::-1]
    assert (description.title, description.cwd) == (WORK, str(made.project))
    assert (prompts(items), calls(items)) == (prompts(stored), calls(stored))
    assert [turn.anchor for turn in turns(items)] == [turn.anchor for turn in turns(stored)]

    (hung := copy.home / "codex").write_text("#!/bin/sh\n/bin/sleep 60\n")
    hung.chmod(0o755)
    monkeypatch.setattr(served, "DEADLINE", 0.1)
    began, stalled = time.monotonic(), CODEX.store_reader({**copy.environment, "PATH": str(copy.home)})
    assert listed(stalled).keys() == {made.thread, made.fork, made.legacy}
    with pytest.raises(OSError, match="no answer"):
        next(stalled.forwards(key))
    assert time.monotonic() - began < 30


STRAY = [
    b"\xff\x00",
    b"[]",
    b'{"timestamp":"2030-01-01T00:00:00Z","type":"novel","payload":{}}',
    b'{"timestamp":"","type":"event_msg","payload":{"type":"agent_message","message":7}}',
]


@settings(derandomize=True, deadline=None, max_examples=25)
@given(data=st.data())
def test_truncation_and_stray_lines_hide_nothing_else(made, data):
    source = next(made.home.rglob(f"*-{data.draw(st.sampled_from([made.thread, made.legacy]))}.jsonl"))
    reader, path, whole = CODEX.store_reader(made.environment), made.root / source.name, source.read_bytes()
    items, size = list(reader.forwards(str(source))), data.draw(st.integers(2, 9))
    path.write_bytes(whole[: data.draw(st.integers(whole.index(b"\n") + 1, len(whole)))])
    cut = read_every_way(reader, str(path), size)
    assert cut == items[: len(cut)] and not reader.unknown

    lines = whole.splitlines()
    lines.insert(data.draw(st.integers(1, len(lines))), data.draw(st.sampled_from(STRAY)))
    path.write_bytes(b"\n".join([*lines, b""]))
    assert [(type(each), each.time) for each in reader.forwards(str(path))] == [
        (type(each), each.time) for each in items
    ]
    assert sum(reader.unknown.values()) == 1
