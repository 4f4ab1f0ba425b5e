"""Handoff between real agents, and the digest's bounds."""

import tracemalloc

from hypothesis import given, settings
from hypothesis import strategies as st

from actors.handoff.digest import Digest
from tests.support.agents import agent_environment
from tests.support.host import Host
from wrappers.timeline.items import Answer, Assistant, Diff, Plan, Question, Request, Step, Tool, User

BOUND = 40_500


def digest_of(items):
    digest = Digest()
    for item in items:
        digest.take(item)
    return digest.text()


def test_claude_hands_off_to_codex_on_another_host(host, model, tmp_path):
    host.open_bus()
    far = Host(tmp_path / "far", agent_environment(tmp_path / "far/home", model.port), "far")
    with host.enrol(far):
        host.until_host("far")
        # The model reads a script wherever it stands, so the digest would replay one that called a tool.
        source = host.run("claude", "Chart the tides [[say The ebb is at noon]]", title="Tides")
        assert host.wait(source) == "idle"
        before = host.items(source)

        where = ["--host", "far", "--cwd", far.project]
        done = host.cli("handoff", "Tides", "codex", *where, "Now the flood")
        assert "Files were not carried from local to far." in done.stderr
        received = model.exchanges[-1].prompt
        assert "input" in model.requests[-1]  # Codex's API, and not Claude's
        assert all(said in received for said in ("Chart the tides", "Agent: The ebb is at noon", "not carried here"))
        assert received.endswith("Now the flood")

        new = host.summary("Tides (handoff)")
        [first] = host.items(new["id"], "user")
        assert (new["host"], new["harness"], first["text"]) == ("far", "codex", "Now the flood")
        assert (first["handoff"]["session"], first["handoff"]["moved"]) == (source, True)
        assert f"[handoff from {source}, claude on local] Now the flood" in host.cli("log", new["id"]).stdout
        assert host.items(source) == before

        back = {"harness": "demo", "id": "back"}  # from the remote journal, and with no prompt
        for _ in range(2):
            assert host.post(f"/sessions/{new['id']}/handoff", **back)["cwd"] == str(far.project)
            assert host.wait("back") == "idle"
        [again] = host.items("back", "user")
        assert "Chart the tides" in again["handoff"]["digest"]
        assert not again["handoff"]["moved"]

        assert "no chat mode" in host.cli("handoff", source, "shell", status=1).stderr
        assert "no conversation" in host.cli("handoff", host.run("demo"), "demo", status=1).stderr


def test_a_long_session_is_digested_in_bounded_memory():
    def items():
        yield User("Build the lighthouse", "first")
        yield Plan(steps=(Step("Lay the stones", "in_progress"),))
        for turn in range(20_000):
            yield User(f"Request {turn}", "id")
            yield Tool("Edit", "a file", diffs=(Diff(f"src/{turn}.py", ""),), status="done")
            yield Assistant(f"Answer {turn} " + "word " * 100, "done")

    tracemalloc.start()
    text = digest_of(items())
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 1_000_000
    for kept in ("Build the lighthouse", "[in_progress] Lay the stones", "src/19999.py", "Answer 19999"):
        assert kept in text
    assert "earlier entries of the conversation; files that were edited earlier" in text


def test_what_a_digest_never_holds():
    questions = (Question("pin", "Your PIN?", secret=True), Question("hue", "Which colour?"))
    answer = Answer(answers={"pin": ("hunter2",), "hue": ("Red",)})
    text = digest_of(
        [
            User("Start", "1"),
            Request("Questions", questions=questions, status="answered", answer=answer),
            Tool("Ask", text="The person said hunter2", status="done"),
            User("hunter2, never sent", "2", delivery="not_sent"),
            Assistant("Read @notes.txt", "done"),
        ]
    )
    assert "Person answered: Red" in text
    assert "hunter2" not in text
    assert " @" not in text


texts = st.builds(lambda word, times: word * times, st.text("ab \n", max_size=5), st.integers(0, 5_000))
edits = st.builds(lambda path: Tool(path, path, diffs=(Diff(path, ""),), status="done"), texts)


@settings(max_examples=50)
@given(st.lists(st.builds(User, texts, st.just("id")) | st.builds(Assistant, texts) | st.builds(Plan, texts) | edits))
def test_a_digest_is_bounded(items):
    assert len(digest_of(items * 20)) < BOUND
