import msgspec
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from tests.support.timeline_copy import TimelineCopy
from wrappers.timeline.diffs import diff_between
from wrappers.timeline.items import Assistant, Request, Tool
from wrappers.timeline.state import TimelineState
from wrappers.timeline.timeline import Timeline

keys = st.sampled_from("abc")


def as_json(value):
    return msgspec.json.decode(msgspec.json.encode(value))


class TimelineMachine(RuleBasedStateMachine):
    """Whatever a wrapper does, and wherever restarts fall, a client's copy equals what is stored."""

    def __init__(self):
        super().__init__()
        self.timeline = Timeline(TimelineState())
        self.copy, self.stored = TimelineCopy("s"), {}

    @rule(key=keys, kind=st.sampled_from([Assistant, Tool, Request]), lasting=st.booleans())
    def put(self, key, kind, lasting):
        self.timeline.put(key, kind("x"), lasting=lasting)

    @rule(pieces=st.lists(st.tuples(keys, st.text(max_size=3))))
    def append(self, pieces):
        for key, text in pieces:
            self.timeline.append(key, text)

    @rule(key=keys)
    def remove(self, key):
        self.timeline.remove(key)

    @rule(outcome=st.sampled_from(["completed", "interrupted", "failed"]), final=st.booleans())
    def turn(self, outcome, final):
        self.timeline.begin_turn()
        self.timeline.end_turn(outcome, final=final)
        assert set(self.timeline.state.open) == (set() if final else self.timeline.state.lasting)

    @rule()
    def restart(self):
        self.timeline = Timeline(msgspec.json.decode(msgspec.json.encode(self.timeline.state), type=TimelineState))

    @invariant()
    def client_agrees_with_storage(self):
        for operation in as_json(self.timeline.take_operations()):
            self.copy.operate(operation)
        self.stored |= self.timeline.unsaved | {item.id: item for item in self.timeline.open_items().values()}
        self.timeline.unsaved.clear()
        assert self.copy.items == {number: as_json(item) for number, item in self.stored.items() if item}


TestTimeline = TimelineMachine.TestCase


def test_a_secret_that_streams_in_pieces_is_never_whole():
    timeline, copy = Timeline(TimelineState()), TimelineCopy("s")
    timeline.secrets = ("hunter2",)
    timeline.put("a", Assistant())
    for piece in ["it is hu", "nt", "er2, ", "yes"]:
        timeline.append("a", piece)
        for operation in as_json(timeline.take_operations()):
            copy.operate(operation)
            assert "hunter2" not in copy.texts()[0]
    assert copy.texts() == [timeline.get("a").text] == ["it is [redacted], yes"]


def test_a_call_without_a_result_says_so():
    timeline = Timeline(TimelineState())
    timeline.put("a", Tool("Bash"))
    timeline.end_turn("completed")
    assert timeline.unsaved[1].status == "no_result"


def test_a_diff_of_a_large_file_shows_the_changed_middle():
    lines = [f"line {number}" for number in range(50_000)]
    changed = [*lines[:30_000], "new", *lines[30_001:]]
    before, after = ("".join(f"\n {line}" for line in lines[start : start + 3]) for start in (29_997, 30_001))
    patch = f"@@ -29998,7 +29998,7 @@{before}\n-line 30000\n+new{after}"
    assert diff_between("f", "\n".join(lines), "\n".join(changed)).patch == patch
