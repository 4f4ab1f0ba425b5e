from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from actors.workflows.flow import UNSUCCESSFUL, Flow
from actors.workflows.plan import Plan, Step

OUTCOMES = st.sampled_from(["completed"] * 8 + sorted(UNSUCCESSFUL))


@st.composite
def plans(draw):
    keys = [f"t{n}" for n in range(draw(st.integers(1, 10)))]
    steps = [
        Step(
            key=key, prompt="p", needs=tuple(sorted(draw(st.sets(st.sampled_from(keys[:n]), max_size=3)) if n else ()))
        )
        for n, key in enumerate(keys)
    ]
    return Plan(harness="h", parallel=draw(st.integers(1, 4)), tasks=tuple(draw(st.permutations(steps))))


def states(flow):
    return {key: task.state for key, task in flow.tasks.items()}


def play(flow, data, outcomes):
    """End open tasks in any order, with restarts between. Return the flow, and how often each task started."""
    starts = Counter()
    while True:
        starts.update(due := flow.advance())
        now = states(flow)
        assert all(now[need] == "completed" for key in due for need in flow.tasks[key].needs)
        assert flow.workflow.counts == Counter(now.values())
        at_work = sorted(key for key in now if now[key] == "queued")
        could = [
            key for key in now if now[key] == "pending" and all(now[n] == "completed" for n in flow.tasks[key].needs)
        ]
        assert len(at_work) == min(flow.plan.parallel, len(at_work) + len(could))
        assert (flow.workflow.state == "running") == bool(at_work)
        if not at_work:
            break
        if data.draw(st.booleans(), label="restart"):
            flow = Flow(flow.workflow, flow.plan, flow.tasks.values())
        flow.end(data.draw(st.sampled_from(at_work)), data.draw(outcomes), None)
    for task in flow.tasks.values():
        assert task.state != "pending"
        assert (task.state == "skipped") == any(now[need] != "completed" for need in task.needs)
    return flow, starts


@settings(derandomize=True, max_examples=80, deadline=None)
@given(plans(), st.data())
def test_each_task_runs_once_after_all_that_it_needs_and_a_retry_does_the_rest(plan, data):
    flow, starts = play(Flow.begin("w", plan, "hub", None), data, OUTCOMES)
    assert starts == {key: 1 for key, state in states(flow).items() if state != "skipped"}
    while failed := sorted(key for key, state in states(flow).items() if state in UNSUCCESSFUL):
        assert flow.workflow.state in ("partial", "failed")
        before, chosen = states(flow), data.draw(st.sets(st.sampled_from(failed), max_size=2))
        flow.retry(chosen)
        flow, starts = play(flow, data, st.just("completed"))
        assert {key for key in starts if before[key] != "skipped"} == set(chosen or failed)
        assert set(starts.values()) == {1}
    assert flow.workflow.state == "completed"


def test_a_step_touches_only_the_tasks_that_it_changes():
    steps = tuple(Step(key=f"t{n}", prompt="p", needs=(f"t{n - 1}",) * bool(n)) for n in range(1_000))
    flow = Flow.begin("w", Plan(harness="h", tasks=steps), "hub", None)
    flow.advance()
    flow.unsaved.clear()
    flow.end("t0", "completed", None)
    assert flow.advance() == ["t1"]
    assert list(flow.unsaved) == ["t0", "t1"]
