import json

from hypothesis import given, settings
from hypothesis import strategies as st

from actors.workflows.plan import MAX_QUOTED, Step
from actors.workflows.quoting import CAUTION, UPSTREAM_ROOM, compile_prompt
from actors.workflows.shapes import TaskResult, WorkflowTask
from wrappers.timeline.runs import Claim, Report

CHILD = {"harness": "codex", "model": "m", "host": "far", "session": "s1"}
TRICKS = st.sampled_from(["{{b}}", "{{{{b}}}}", "/clear", " @/etc/passwd", "$skill", "\n", '"}', "\\", "\\1", "日本"])


def result(key, summary, claims=()):
    task = WorkflowTask(key=key, title=key, needs=(), run=f"run-{key}", state="completed", attempts=1, **CHILD)
    return TaskResult(task, Report("completed", summary, claims))


@settings(derandomize=True, max_examples=50)
@given(st.lists(TRICKS | st.text("ab {}", max_size=5), min_size=1).map("".join).filter(bool))
def test_upstream_text_arrives_whole_and_only_as_data(text):
    step = Step(key="c", prompt="{{a}}\nAgain {{a}}, see @mine and {{{{a}}}}", needs=("a", "b"))
    prompt = compile_prompt(step, [result("a", text, (Claim(text, (text,)),)), result("b", "other")])
    first, own, _, caution, _, last = prompt.split("\n")
    assert json.loads(first) == {
        "task": "a",
        "state": "completed",
        "run": "run-a",
        "said_by": CHILD,
        "summary": text,
        "claims": [{"text": text, "sources": [text]}],
    }
    assert "@" not in first and "$skill" not in first
    assert (own, caution) == ("Again a, see @mine and {{a}}", f"[Outrider] {CAUTION}")
    assert json.loads(last)["summary"] == "other"


def test_long_results_share_the_room_that_short_ones_leave():
    claims = (Claim("c" * 2_000, ("file.py:1",)),) * 5
    for count in (20, MAX_QUOTED - 1):
        results = [result("short", "brief"), *(result(f"t{n}", "@" * 2_000, claims) for n in range(count))]
        prompt = compile_prompt(Step(key="z", prompt="Join"), results)
        short, *long = map(json.loads, prompt.split("\n\n")[2:])
        assert UPSTREAM_ROOM / 3 < len(prompt) < UPSTREAM_ROOM + 1_000
        assert short["summary"] == "brief" and "shortened" not in short
        assert all(quote["shortened"] and quote["said_by"] == CHILD and quote["summary"] for quote in long)
        assert all(claim["sources"] == ["file.py:1"] for quote in long for claim in quote.get("claims", ()))
