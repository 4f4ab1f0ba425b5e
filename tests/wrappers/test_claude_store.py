"""Transcripts that the real Claude Code wrote, with no host."""

import json
import os
import shutil
import subprocess
import uuid
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.model.script import PIXEL
from tests.model.server import ScriptedModel
from tests.support.agents import agent_environment
from tests.support.waiting import until
from tests.wrappers.store_checks import read_every_way, texts
from tests.wrappers.test_claude import tool
from wrappers.claude import CLAUDE
from wrappers.harness import Start
from wrappers.store import Writer
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.items import Assistant, Compaction, Notice, Tool, Turn, User

IMAGE = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": PIXEL}}


class Claude:
    def __init__(self, process):
        self.process = process

    def write(self, **record):
        print(json.dumps(record), file=self.process.stdin, flush=True)

    def read(self, kind):
        return next(record for record in map(json.loads, self.process.stdout) if record["type"] == kind)

    def send(self, content):
        self.write(type="user", uuid=(id := str(uuid.uuid4())), message={"role": "user", "content": content})
        return id

    def turn(self, content):
        id = self.send(content)
        self.read("result")
        return id

    def control(self, subtype, **fields):
        self.write(type="control_request", request_id=subtype, request={"subtype": subtype, **fields})
        self.read("control_response")


@contextmanager
def claude(environment, project, branch=None):
    command = ["claude", *CLAUDE.launch(Start(str(project), branch=branch), environment).arguments]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, cwd=project, env=environment, **pipes) as process:
        yield Claude(process)


@pytest.fixture
def environment(environment, tmp_path):
    return environment | {"CLAUDE_CONFIG_DIR": str(tmp_path / "elsewhere")}


@pytest.fixture(scope="module")
def eventful(tmp_path_factory):
    """The environment and transcript of a conversation with everything in it."""
    home, project = tmp_path_factory.mktemp("home"), tmp_path_factory.mktemp("a project.v1")
    (home / ".claude/commands").mkdir(parents=True)
    (home / ".claude/commands/greet.md").write_text("[[say hello $ARGUMENTS]]")
    (project / "note").write_text("noted")
    child = tool("Agent", description="child", prompt="[[run echo inner]][[say found]]", run_in_background=False)
    with ScriptedModel() as model, claude(environment := agent_environment(home, model.port), project) as agent:
        agent.turn("/greet you")
        agent.turn([IMAGE, {"type": "text", "text": "look"}])
        agent.control("rewind_conversation", target_message_uuid=agent.turn("mistake"))
        agent.turn("[[beside echo left]]" + tool("Read", file_path=str(project / "note")))
        agent.turn(child + "[[say delegated]]")
        agent.send("[[gate steer]][[run echo outer]]")
        until(lambda: model.saw("[[gate steer]]"))
        agent.send("[[say steered]]")
        agent.control("get_settings")  # once this is answered, the steer has been read
        model.open("steer")
        agent.read("result")
        agent.turn("/compact briefly")
        agent.turn("[[fail 400]]")
        agent.turn("/context")
        agent.turn("last")
        agent.control("rewind_conversation", target_message_uuid=agent.turn("second mistake"))
    [path] = home.glob(".claude/projects/*/*.jsonl")
    return environment, path, project


def test_only_the_live_branch_is_read_and_only_the_persons_words_are_prompts(eventful):
    environment, path, project = eventful
    reader = CLAUDE.store_reader(environment)
    items = read_every_way(reader, path)
    prompts = [item for item in items if isinstance(item, User)]
    assert [prompt.text[:13] for prompt in prompts] == [
        *("/greet you", "look", "[[beside echo", "[[tool Agent ", "[[gate steer]", "[[say steered"),
        *("/compact brie", "[[fail 400]]", "/context", "last"),
    ]
    assert prompts[1].images == ("image/png",) and [each.text for each in prompts if each.steered] == [prompts[5].text]
    assert "mistake" not in repr(items) and PIXEL not in repr(items)

    left, note, caller, inner, outer = (item for item in items if isinstance(item, Tool))
    assert (left.text, "noted" in note.text, inner.text, outer.text) == ("left", True, "inner", "outer")
    assert [item.text for item in items if item.parent == caller.id] == ["inner", "found"]
    assert texts(items, Compaction) == ["scripted summary"]
    assert [item.code for item in items if isinstance(item, Notice)] == ["error", "command_output"]
    turns = [item for item in items if isinstance(item, Turn)]
    assert [turn.first_item for turn in turns] == [prompt.id for prompt in prompts if not prompt.steered]
    assert [turn.outcome for turn in turns] == ["completed"] * 6 + ["failed"] + ["completed"] * 2
    assert not reader.unknown

    [entry] = reader.scan()
    description = reader.describe(entry)
    assert (description.conversation, description.cwd, description.title) == (path.stem, str(project), "look")


def test_anchors_branch_where_they_say(environment, tmp_path, model):
    with claude(environment, tmp_path) as agent:
        for word in ("alpha", "bravo"):
            agent.turn(word)
        agent.control("rename_session", title="Tides")
    reader = CLAUDE.store_reader(environment)
    [entry] = reader.scan()
    assert entry.key.startswith(environment["CLAUDE_CONFIG_DIR"]) and reader.describe(entry).title == "Tides"
    first, second = (item for item in reader.forwards(entry.key) if isinstance(item, Turn))
    assert first.anchor == Anchor()
    for anchor, word in ((second.anchor, "charlie"), (reader.tip(entry.key), "delta")):
        with claude(environment, tmp_path, anchor) as agent:
            agent.turn(word)
    assert model.saw("echo: alpha", "charlie") and not model.saw("bravo", "charlie")
    assert model.saw("echo: alpha", "echo: bravo", "delta")


def test_only_the_very_process_is_a_writer(environment, tmp_path):
    reader = CLAUDE.store_reader(environment)
    with claude(environment, tmp_path) as agent:
        agent.turn("hello")
        [entry] = until(lambda: list(reader.scan()))
        assert reader.writers() == [Writer(Path(entry.key).stem, agent.process.pid)]
        [note] = tmp_path.glob("elsewhere/sessions/*.json")
        claim = json.loads(note.read_text())
        note.write_text(json.dumps(claim | {"procStart": ""}))  # as where there is no /proc
        assert reader.writers()
        agent.process.kill()
    assert note.exists() and reader.writers() == []
    for reused in (claim, claim | {"procStart": "", "startedAt": 1000}):
        note.write_text(json.dumps(reused | {"pid": os.getpid()}))
        assert reader.writers() == []


@settings(max_examples=12)
@given(share=st.floats(0, 1), size=st.integers(3, 30))
def test_a_transcript_reads_alike_at_any_length_and_once_it_has_grown(eventful, tmp_path_factory, share, size):
    environment, source, _ = eventful
    path, whole = tmp_path_factory.mktemp("cut") / source.name, source.read_bytes()
    reader = CLAUDE.store_reader(environment)
    path.write_bytes(whole[: int(len(whole) * share)])
    read_every_way(reader, path, size)
    path.write_bytes(whole)
    assert list(reader.forwards(str(path))) == list(CLAUDE.store_reader(environment).forwards(str(path)))


@settings(max_examples=15)
@given(data=st.data(), damage=st.sampled_from([b'{"type":"user","mess', b"\0\xff", b'{"type":"novel"}', b"[]"]))
def test_a_damaged_line_hides_no_other_words(eventful, tmp_path_factory, data, damage):
    environment, source, _ = eventful
    path, lines = tmp_path_factory.mktemp("damaged") / source.name, source.read_bytes().splitlines()
    reader = CLAUDE.store_reader(environment)
    said = [item for item in reader.forwards(str(source)) if isinstance(item, User | Assistant) and not item.parent]
    lines[data.draw(st.sampled_from(range(len(lines))))] = damage
    path.write_bytes(b"\n".join([*lines, b""]))
    lost = set(texts(said, User, Assistant)) - set(texts(read_every_way(reader, path, 20), User, Assistant))
    assert len(lost) <= 1


def record(name, parent, text=None):
    message = {"role": "user", "content": name if text is None else text}
    return json.dumps({"type": "user", "uuid": name, "parentUuid": parent, "cwd": "/p", "message": message}) + "\n"


@settings(max_examples=60)
@given(parents=st.lists(st.integers(0, 4), min_size=1, max_size=12), size=st.integers(1, 5))
def test_any_tree_is_read_as_the_way_to_its_last_record(tmp_path_factory, parents, size):
    path, reader, ways = tmp_path_factory.mktemp("tree") / "c.jsonl", CLAUDE.store_reader({}), [[]]
    for number, back in enumerate(parents):
        way = ways[max(0, number - back)]
        ways.append([*way, f"n{number}."])
        with path.open("a") as file:
            file.write(record(ways[-1][-1], way[-1] if way else None))
        assert texts(read_every_way(reader, path, size), User) == ways[-1]


def test_a_huge_image_costs_a_prompt_nothing_and_what_is_unknown_is_counted(tmp_path):
    huge = {"type": "image", "source": IMAGE["source"] | {"data": "A" * 20_000_000}}
    contents = ["before", [huge, {"type": "text", "text": "look"}], "<system-reminder>psst</system-reminder>\nafter"]
    lines = [record(b, a, content) for (a, b), content in zip(pairwise([None, *"abc"]), contents, strict=True)]
    (path := tmp_path / "c.jsonl").write_text("".join([*lines, '{"type":"novel"}\n', "garbage\n"]))
    reader = CLAUDE.store_reader({})
    assert texts(read_every_way(reader, path), User) == ["before", "look", "after"]
    assert set(reader.unknown) == {"novel", "malformed record"}


def test_a_long_sub_agent_is_cut_short_within_the_ids_of_its_call(eventful, tmp_path):
    environment, source, _ = eventful
    path = shutil.copytree(source.parent, tmp_path / "copy") / source.name
    [child] = path.parent.glob("*/subagents/*.jsonl")
    answer = next(line for line in child.read_text().splitlines(keepends=True) if '"text":"found"' in line)
    child.write_text(answer * 1000)
    *shown, notice = (item for item in read_every_way(CLAUDE.store_reader(environment), path, 200) if item.parent)
    assert len(shown) > 200 and notice.code == "cut_short"
