"""A workflow of stand-ins that Outrider spreads over five hosts.

Scheduling is the time from the end of the last run that a task needs until its own run has been placed and made.
"""

import statistics
from collections import Counter
from collections.abc import Iterator

from bench.fleet import hub_with
from tests.support.host import Host
from tests.support.runs import reports
from tests.support.workflows import start

TASKS, HOSTS = 200, 5


def workflows(count: int = TASKS) -> Iterator[tuple[str, str]]:
    with hub_with(HOSTS - 1) as (hub, _):
        for seconds in (0.0, 0.5):
            yield from _measure(hub, count, seconds)


def _measure(hub: Host, count: int, seconds: float) -> Iterator[tuple[str, str]]:
    """Each task needs two of the layer before it, and no layer is wider than the limit on tasks at once."""
    needs = {
        f"t{n}": [f"t{n - n % HOSTS - HOSTS + (n + step) % HOSTS}" for step in (0, 1) if n >= HOSTS]
        for n in range(count)
    }
    tasks = [{"key": key, "needs": some, "prompt": reports(f"time.sleep({seconds})")} for key, some in needs.items()]
    workflow = hub.get(f"/workflows/{start(hub, tasks, host='auto')}")["workflow"]
    while not workflow["ended"]:
        workflow = hub.get(f"/workflows/{workflow['id']}", after=workflow["revision"], wait=20)["workflow"]
    assert workflow["state"] == "completed", workflow

    runs = {run["key"]: run for run in hub.get("/runs", workflow=workflow["id"], limit=count)["runs"]}
    ends = {key: run["attempts"][0]["ended"] for key, run in runs.items()}
    due = {key: max((ends[need] for need in needs[key]), default=workflow["created"]) for key in runs}
    gaps = [run["created"] - due[key] for key, run in runs.items()]
    spread = Counter(run["attempts"][0]["host"] for run in runs.values())
    row = f"{count} tasks that work for {seconds:g} s"
    yield f"{row}: in all", f"{(workflow['ended'] - workflow['created']) / 1000:.1f} s"
    yield f"{row}: share of scheduling", f"{sum(gaps) / sum(ends[key] - due[key] for key in runs):.1%}"
    yield f"{row}: scheduling one, p50", f"{statistics.median(gaps):g} ms"
    yield f"{row}: on each host", ", ".join(str(tasks) for _, tasks in spread.most_common())
