from contextlib import suppress
from typing import get_args

from hypothesis import given
from hypothesis import strategies as st

from actors.runs.orders import Assignment
from actors.runs.shapes import FINAL, Attempt, ManagedRun, Progress, RunLink, RunSpec
from actors.runs.states import advance, conclude, progress_of, reopen
from actors.runs.verdict import judge
from bus.messages import Refusal
from wrappers.permissions import PERMISSIONS, least
from wrappers.registry import RESERVED
from wrappers.timeline.items import Failure
from wrappers.timeline.runs import Report, RunState

WHY = Failure("why", "Because.")
progress = st.builds(Progress, state=st.sampled_from(get_args(RunState)), output=st.sampled_from("abc"))
reports = st.builds(
    Report, st.sampled_from(["completed", "partial", "failed"]), st.just("x"), unfinished=st.sampled_from([(), ("y",)])
)


def attempt(number):
    return Attempt(number=number, harness="h", host="a", session=f"s{number}", permission="ask")


@given(st.lists(progress | st.sampled_from(["cancelled", "timed_out", "retry"]), max_size=30))
def test_an_attempt_keeps_its_first_result(events):
    spec = RunSpec(harness="h", prompt="p")
    run = ManagedRun(
        id="r", owner="a", title="t", spec=spec, state="queued", attempts=(attempt(1),), created=0, updated=0
    )
    results = {}
    for time, event in enumerate(events, 1):
        before = run
        if event == "retry":
            with suppress(Refusal):
                run = reopen(run, attempt(len(run.attempts) + 1))
            assert (run != before) == (before.state in FINAL - {"completed"})
        elif isinstance(event, str):
            run = conclude(run, event, WHY, time)
            assert run.has_ended
            assert run.attempt.output == before.attempt.output
        else:
            run = advance(run, event, time)
            assert progress_of(run.attempt) == event or before.has_ended or event.state == "queued" != before.state
        assert run.state == run.attempt.state
        assert run.state != "queued" or before.state == "queued" or event == "retry"
        for each in run.attempts:
            assert bool(each.ended) == (each.state in FINAL)
            if each.ended or each.number in results:
                assert results.setdefault(each.number, each) == each


@given(
    st.none() | reports,
    st.booleans(),
    st.sampled_from([None, "completed", "interrupted", "failed"]),
    st.sampled_from([None, WHY]),
    st.booleans(),
)
def test_completion_needs_a_report_that_nothing_contradicts(report, wavered, turn, failure, has_output):
    assignment = Assignment(RunLink(id="r", attempt=1, owner="a"), "ask", 1, 1, report=report, wavered=wavered)
    state, why = judge(assignment, turn, failure, has_output=has_output)
    clean = report == Report("completed", "x") and not wavered and turn == "completed" and not failure
    assert state in FINAL
    assert (state == "completed") == clean
    assert why or state == report.outcome


def test_no_harness_gives_a_child_settings_that_rank_above_its_limit():
    for ranking in (harness.ranking for harness in RESERVED if harness.capabilities.plan_approval):
        for limit in PERMISSIONS:
            assert least(limit, rank := ranking.rank(ranking.settings[ranking.within(limit)])) == rank
