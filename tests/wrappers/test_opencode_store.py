"""OpenCode's database, as the real OpenCode writes it. test_conformance.py holds it against the live timeline."""

import json
import sqlite3
import subprocess
from contextlib import closing
from types import SimpleNamespace

import httpx
import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.model.server import ScriptedModel
from tests.support.agents import agent_environment
from tests.support.waiting import until
from tests.wrappers.store_checks import contents, listed, prompts, read_every_way, turns
from wrappers import store_database
from wrappers.opencode import OPENCODE
from wrappers.opencode.launch import guarded_environment
from wrappers.opencode.store import TABLES
from wrappers.store_database import UnreadableDatabase, reading
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.items import Assistant, Compaction, Plan, Tool, Usage, User

TASK = json.dumps({"description": "help", "subagent_type": "general", "prompt": "child"})
WORK = f"[[think hm]][[run echo hi; exit 3]][[todo x]][[tool task {TASK}]][[say end]]"


class Server:
    def __init__(self, environment, folder):
        self.process = psutil.Popen(["opencode", "serve"], env=environment, cwd=folder, stdout=subprocess.PIPE)
        address = next(line for line in self.process.stdout if b"listening" in line).split()[-1].decode()
        self.client = httpx.Client(
            base_url=address,
            auth=("opencode", environment.get("OPENCODE_SERVER_PASSWORD", "")),
            timeout=50,
            trust_env=False,
        )

    def post(self, path, **body):
        reply = self.client.post(f"/session{path}", json=body).raise_for_status()
        return reply.content and reply.json()

    def say(self, session, text, how="message"):
        return self.post(f"/{session}/{how}", parts=[{"type": "text", "text": text}])

    def close(self):
        self.client.close()
        for process in (*self.process.children(recursive=True), self.process):
            process.kill()
        self.process.communicate()


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    root = tmp_path_factory.mktemp("opencode")
    (project := root / "project").mkdir()
    with ScriptedModel() as model:
        environment = {**agent_environment(root, model.port), "XDG_DATA_HOME": str(root / "data #1?")}
        reader = OPENCODE.store_reader(environment)
        assert not reader.scan()
        with closing(Server(environment, project)) as server:
            session, _ = server.post("")["id"], server.post("")  # the second never gets a prompt
            answer = server.say(session, WORK)["info"]["id"]
            server.say(session, "[[fail 400]]")
            yield SimpleNamespace(**locals())


def copy_of(made, name):
    """Return a reader of a copy, and a connection that changes it."""
    path = made.root / name
    database = sqlite3.connect(path, isolation_level=None)
    with reading(made.reader.path, TABLES) as source:
        source.backup(database)
    return OPENCODE.store_reader({**made.environment, "OPENCODE_DB": str(path)}), database


def test_a_session_is_read_from_the_wal_with_its_sub_agent_under_the_call(made):
    key, description = listed(made.reader)[made.session]
    assert (description.cwd, description.model) == (str(made.project), "scripted/one")
    assert len(made.reader.scan()) == len(listed(made.reader)) + 1
    items = read_every_way(made.reader, key)
    assert prompts(items) == [WORK, "[[fail 400]]"]
    command, _, task = (each for each in items if isinstance(each, Tool))
    assert (command.title, command.text, command.exit_code, command.status) == ("echo hi; exit 3", "hi\n", 3, "failed")
    assert [(type(each), each.parent) for each in items if each.parent] == [(Assistant, task.id)]
    assert [each.steps[0].text for each in items if isinstance(each, Plan)] == ["x"]
    first, second = turns(items)
    assert (first.outcome, first.first_item, first.anchor) == ("completed", items[0].id, Anchor())
    assert first.usage == Usage(240, 160, 0, 60, 20)
    assert (second.outcome, second.anchor) == ("failed", Anchor(made.session, made.answer))
    assert "scripted failure 400" in items[-2].text and not made.reader.unknown


def test_a_fork_is_followed_through_a_steer_a_stop_a_compaction_and_a_staged_revert(made):
    reader, server, changed = made.reader, made.server, [made.reader.path.with_suffix(".db-wal")]
    reader.scan()
    fork = server.post(f"/{made.session}/fork")["id"]
    assert reader.rescan(changed) is None and fork in listed(reader) and not reader.writers()

    with closing(Server(made.environment | guarded_environment(made.environment), made.project)) as ours:
        ours.client.get("/api/session").raise_for_status()
        assert str(reader.path) in {file.path for file in ours.process.open_files()}
        server.say(fork, "[[say early]][[gate steer]]", "prompt_async")
        [writer] = until(reader.writers)
    assert writer.conversation == fork and writer.pid in {
        each.pid for each in (server.process, *server.process.children())
    }
    assert reader.rescan(changed).keys() == {fork}
    server.say(fork, "[[run sleep 60]]", "prompt_async")
    until(lambda: len(prompts(reader.forwards(fork))) == 4)
    made.model.open("steer")
    until(lambda: getattr(next(reader.backwards(fork)), "title", "") == "sleep 60")
    assert next(reader.backwards(fork)).status == "open"
    server.post(f"/{fork}/abort")
    until(lambda: not reader.writers())
    *_, call, turn = items = read_every_way(reader, fork)
    assert (call.status, turn.outcome, len(turns(items))) == ("interrupted", "interrupted", 3)
    assert [each.steered for each in items if isinstance(each, User)] == [False, False, False, True]

    server.post(f"/{fork}/summarize", providerID="scripted", modelID="one")
    tip, items = reader.tip(fork), read_every_way(reader, fork)
    assert isinstance(items[-2], Compaction) and len(prompts(items)) == 4
    prompt = server.say(fork, "undone")["info"]["parentID"]
    server.post(f"/{fork}/revert", messageID=prompt)
    *kept, notice = read_every_way(reader, fork)
    assert (kept, notice.code, reader.tip(fork)) == (items, "revert_staged", tip)
    server.post(f"/{fork}/unrevert")
    assert prompts(reader.forwards(fork))[-1] == "undone" and not reader.unknown


def test_reading_changes_no_file_and_reaches_no_credential(made):
    (folder := made.root / "quiet").mkdir()
    reader, database = copy_of(made, "quiet/copy.db")
    database.execute("PRAGMA journal_mode = WAL")
    database.close()
    before = contents(folder)
    assert prompts(reader.forwards(listed(reader)[made.session][0])) and contents(folder) == before

    for suffix in ("", "-wal", "-shm"):  # as a killed OpenCode leaves them
        (folder / f"copy.db{suffix}").write_bytes(made.reader.path.with_suffix(f".db{suffix}").read_bytes())
    before = contents(folder)
    assert list(reader.forwards(made.session)) == list(made.reader.forwards(made.session))
    assert contents(folder) == before
    with pytest.raises(UnreadableDatabase, match="prohibited"), reading(reader.path, TABLES) as database:
        database.execute("SELECT * FROM credential")


def test_a_busy_foreign_or_corrupt_database_is_a_clear_problem(made, monkeypatch):
    monkeypatch.setattr(store_database, "BUSY_SECONDS", 0.05)
    reader, database = copy_of(made, "odd.db")
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA locking_mode = EXCLUSIVE; DROP TABLE event_sequence")
    with pytest.raises(UnreadableDatabase, match="is busy"):
        reader.scan()
    database.close()
    with pytest.raises(UnreadableDatabase, match="of a version that Outrider does not know: no such table"):
        reader.scan()
    reader.path.write_bytes(b"junk" * 1024)
    with pytest.raises(UnreadableDatabase, match="cannot be read"):
        reader.scan()


@settings(derandomize=True, deadline=None, max_examples=25)
@given(
    st.integers(1, 25), st.integers(1, 9), st.sampled_from(["{", "[]", '{"type":"novel"}', '{"type":"text","text":7}'])
)
def test_truncation_and_a_bad_part_hide_nothing_else(made, row, size, junk):
    reader, database = copy_of(made, "damaged.db")
    with closing(database):
        whole = [each.id for each in reader.forwards(made.session) if isinstance(each, User | Tool | Assistant)]
        database.execute("UPDATE part SET data = ? WHERE rowid = ?", (junk, row))
        assert len(set(whole) - {each.id for each in read_every_way(reader, made.session, size)}) <= 1
        database.execute("DELETE FROM part WHERE rowid >= ?", (row,))
        left = [
            each.id for each in read_every_way(reader, made.session, size) if isinstance(each, User | Tool | Assistant)
        ]
        assert left == whole[: len(left)]
