"""Gemini's chats: real ones, and logs of changes that are checked against a plain list."""

import hashlib
import json
import subprocess

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.model.gemini import USAGE
from tests.support.waiting import until
from tests.wrappers.store_checks import read_every_way, texts
from wrappers.gemini import GEMINI
from wrappers.store import Writer
from wrappers.timeline.items import Assistant, Compaction, Tool, Turn, User

TIME = "2026-01-02T03:04:05.000Z"
HEADER = {"sessionId": "0a1b2c3d-0000-4000-8000-000000000000", "projectHash": "p", "startTime": TIME}
IDS = st.sampled_from("abcde")
CHANGES = st.tuples(st.sampled_from(["put"] * 4 + ["rewind", "update", "remove", "order", "reset", "junk"]), IDS)


def message(id, text):
    return {"id": id, "timestamp": TIME, "type": "user" if id in "ace" else "gemini", "content": [{"text": text}]}


def test_a_real_chat_with_failures_and_a_compression(host, monkeypatch):
    session = host.run("gemini", "[[run sh -c 'echo oops; exit 3']][[run touch never]][[say went on]]")
    for decision in ("once", "deny"):
        assert host.wait(session) == "requires_action"
        host.post(f"/sessions/{session}/answer", decision=decision)
    host.wait(session)
    host.send(session, "[[fail 400]]")
    host.wait(session)
    host.post(f"/sessions/{session}/close")
    host.send(session, "again")  # the new process leaves a second file, with only its context
    host.wait(session)
    for prompt, tokens in (("full", 600_000), ("compressed", 100)):
        monkeypatch.setitem(USAGE, "promptTokenCount", tokens)
        host.send(session, f"[[say {prompt}]]")
        host.wait(session)

    reader = GEMINI.store_reader(host.environment)
    [entry] = filter(reader.describe, entries := reader.scan())
    assert len(entries) == 2 and reader.describe(entry).title.startswith("[[run sh")
    items = read_every_way(reader, entry.key)
    failed, denied = (item for item in items if isinstance(item, Tool))
    assert (failed.status, failed.exit_code, failed.text, denied.status) == ("failed", 3, "oops", "denied")
    assert texts(items, User)[1:] == ["again", "[[say full]]", "[[say compressed]]"] and not reader.unknown
    summary = "<state_snapshot>scripted summary</state_snapshot>"
    assert texts(items, Assistant, Compaction) == ["went on", "echo: again", "full", summary, "compressed"]
    assert [item.outcome for item in items if isinstance(item, Turn)] == ["completed"] * 4


def test_an_older_chat_is_listed_once_before_and_after_gemini_converts_it(tmp_path, environment, model):
    environment["GEMINI_CLI_HOME"] = str(home := tmp_path / "elsewhere")
    home.mkdir(), (project := tmp_path / "project").mkdir()
    (tmp_path / "home/.gemini").rename(home / ".gemini")
    (home / ".gemini/projects.json").write_text(json.dumps({"projects": {str(project): "project"}}))
    (chats := home / ".gemini/tmp/project/chats").mkdir(parents=True)
    messages = [message("a", "alpha"), message("b", "") | {"content": "bravo"}]
    old = HEADER | {"projectHash": hashlib.sha256(bytes(project)).hexdigest(), "lastUpdated": TIME, "summary": "Tides"}
    (chats / "session-2026-01-02T03-04-0a1b2c3d.json").write_text(json.dumps(old | {"messages": messages}, indent=2))
    reader = GEMINI.store_reader(environment)

    def listed():
        [entry] = filter(reader.describe, reader.scan())
        assert (reader.describe(entry).cwd, reader.describe(entry).title) == (str(project), "Tides")
        return read_every_way(reader, entry.key)

    assert list(map(type, listed())) == [User, Assistant, Turn]
    command = ["gemini", "--resume", HEADER["sessionId"], "--prompt", "charlie"]
    subprocess.run(command, cwd=project, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=True)
    assert model.saw("bravo", "charlie")
    assert texts(listed(), User, Assistant) == ["alpha", "bravo", "charlie", "echo: charlie"]


def test_a_living_gemini_is_the_writer_of_the_chat_that_it_began(tmp_path, environment, model):
    reader, command = GEMINI.store_reader(environment), ["gemini", "--prompt", "[[gate held]]"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stdin=subprocess.DEVNULL) as process:
        [chat] = until(lambda: list(filter(None, map(reader.describe, reader.scan()))))
        writers = reader.writers()
        model.open("held")
    assert Writer(chat.conversation, process.pid) in writers
    assert chat.conversation not in dict(reader.writers())


def apply(kept, change, id, text):
    """Change ``kept`` as Gemini would, and return the line that says so."""
    if change == "put":
        kept[id] = text
        return message(id, text)
    if change == "rewind":
        for each in list(kept)[list(kept).index(id) if id in kept else 0 :]:
            del kept[each]
        return {"$rewindTo": id}
    if change == "update":
        kept.update({id: text} if id in kept else {})
        return {"$patch": {"updates": [{"id": id, "content": text}]}}
    if change in ("remove", "order"):
        if (moved := kept.pop(id, None)) and change == "order":
            kept[id] = moved
        return {"$patch": {f"{change}Ids": [id]}}
    if change == "reset":
        kept.clear(), kept.update({id: text})
        return {"$set": {"messages": [message(id, text)]}}
    return {"novel": id}


@settings(max_examples=60)
@given(changes=st.lists(CHANGES, max_size=12), size=st.integers(1, 5), torn=st.floats(0, 1))
def test_any_log_of_changes_reads_as_its_outcome_while_it_grows(tmp_path_factory, changes, size, torn):
    path, reader, kept = tmp_path_factory.mktemp("chat") / "session-1.jsonl", GEMINI.store_reader({}), {}
    with path.open("w") as file:
        print(json.dumps(HEADER), file=file)
        for number, (change, id) in enumerate(changes):
            before, line = list(kept.values()), json.dumps(apply(kept, change, id, f"text {number}"))
            cut = int(len(line) * torn)
            for part, expected in ((line[:cut], before), (line[cut:] + "\n", list(kept.values()))):
                file.write(part), file.flush()
                assert texts(read_every_way(reader, path, size), User, Assistant) == expected
    assert bool(reader.unknown) == any(change == "junk" for change, _ in changes)
