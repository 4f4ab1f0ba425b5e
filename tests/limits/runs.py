"""Limits on runs, workflows and jobs."""

import sqlite3
from contextlib import closing

import msgspec

from actors.jobs.store import read_end
from actors.runs.shapes import Attempt, ManagedRun, RunSpec
from actors.runs.states import check_retry
from actors.workflows.plan import Plan, Step, check_plan
from tests.limits.rig import FOREVER
from tests.limits.table import count, elsewhere, fits, size
from tests.support import workflows
from tests.support.runs import DONE, until_attempt
from tests.support.waiting import until

YEARLY = {"cron": "0 0 1 1 *"}

elsewhere(
    "Unfinished jobs of a session", "actors.jobs.admission.MOST_OF_SESSION", "tests/jobs/test_tool.py", "too_many_jobs"
)


def start_run(rig, prompt=FOREVER, **spec):
    return rig.post("/runs", parent=rig.busy, spec={"harness": "claude", "prompt": prompt, **spec})["id"]


@size("A run's prompt")
def prompt(rig, n):
    start_run(rig, "x" * n)


@size("A run's deadline")
def deadline(rig, n):
    start_run(rig, cap_seconds=n)


@count("Open runs of a session", "actors.runs.admission.MAX_OPEN_CHILDREN", shrunk=2)
def open_runs(rig, n):
    start_run(rig)


@size("Attempts of a run")
def attempts(rig, n):
    earlier = (Attempt(number=1, harness="h", host="a", session="s", permission="ask", state="failed"),) * (n - 1)
    spec = RunSpec(harness="h", prompt="p")
    check_retry(
        ManagedRun(id="r", owner="a", title="", spec=spec, state="failed", attempts=earlier, created=0, updated=0)
    )


@size("The summary in a report")
def summary(rig, n):
    child = until_attempt(rig.host, start_run(rig), state="running")["session"]
    rig.use_tool(child, "report", **DONE | {"summary": "x" * n})


def start_workflow(rig, tasks=1, prompt=FOREVER, **plan):
    """All tasks wait for the first, and it is cancelled at once."""
    steps = [{"key": f"t{each}", "prompt": prompt, "needs": ["t0"][:each]} for each in range(tasks)]
    started = rig.post("/workflows", cwd=rig.cwd, plan={"harness": "claude", "tasks": steps, **plan})["id"]
    rig.post(f"/workflows/{started}/cancel")
    workflows.ended(rig.host, started)
    return started


@size("Tasks of a workflow")
def tasks(rig, n):
    start_workflow(rig, n)


@size("A workflow's `parallel`")
def parallel(rig, n):
    start_workflow(rig, parallel=n)


@size("A task's prompt as written")
def task_prompt(rig, n):
    start_workflow(rig, prompt="x" * n)


@size("A workflow as JSON")
def workflow_bytes(rig, n):
    def plan(padding):
        return Plan(harness="h", tasks=(Step(key="a", prompt="x" * padding),))

    check_plan(plan(n - len(msgspec.json.encode(plan(0)))))


@size("Results in a task's prompt")
def results(rig, n):
    keys = tuple(f"t{each}" for each in range(n))
    steps = [Step(key=key, prompt="p") for key in keys]
    check_plan(Plan(harness="h", tasks=(*steps, Step(key="join", prompt="p", needs=keys))))


@fits("Ended workflows that are kept", "actors.workflows.store.KEPT", shrunk=2)
def kept_workflows(rig, n):
    started = {start_workflow(rig) for _ in range(n)}
    with closing(sqlite3.connect(rig.host.home / "workflows.db")) as store:
        until(lambda: not store.execute("SELECT id FROM workflows WHERE NOT settled").fetchall())
    start_workflow(rig)
    return started <= {workflow["id"] for workflow in rig.get("/workflows")}


def add_job(rig, command="true", **plan):
    return rig.post("/jobs", plan={"command": command, "cwd": rig.cwd, **plan})["id"]


def add_and_remove_job(rig, **plan):
    rig.request("DELETE", f"/jobs/{add_job(rig, schedule=YEARLY, **plan)}")


@size("Unfinished jobs of a host", "actors.jobs.admission.MOST_OF_HOST", shrunk=3)
def jobs(rig, n):
    try:
        for _ in range(n):
            add_job(rig, schedule=YEARLY)
    finally:
        for job in rig.get("/jobs")["jobs"]:
            rig.request("DELETE", f"/jobs/{job['id']}")


@fits("Finished jobs that a host keeps, of yours and again of sessions", "actors.jobs.actor.KEPT_FINISHED", shrunk=2)
def kept_jobs(rig, n):
    def states():
        return {job["id"]: job["state"] for job in rig.get("/jobs")["jobs"]}

    added = {add_job(rig) for _ in range(n)}
    until(lambda: set(states().values()) == {"done"})
    add_and_remove_job(rig)
    return added <= states().keys()


@size("A job's command or prompt")
def command(rig, n):
    add_and_remove_job(rig, command="#" * n)


@size("A job's timeout")
def timeout(rig, n):
    add_and_remove_job(rig, timeout=n)


@size("A task's key")
def key(rig, n):
    check_plan(Plan(harness="h", tasks=(Step(key="k" * n, prompt="p"),)))


@fits("Runs that a job keeps", "actors.jobs.record.KEPT_RUNS", shrunk=2)
def job_runs(rig, n):
    path = f"/jobs/{add_job(rig, schedule=YEARLY)}"
    for _ in range(n):
        rig.post(path, action="run")
        until(lambda: rig.get(path)["state"] == "waiting")
    kept = rig.get(path)["runs"]
    rig.request("DELETE", path)
    return len(kept) == n


@fits("The output that is kept of a job's run")
def job_output(rig, n):
    (output := rig.folder / "output").write_bytes(bytes(n))
    return len(read_end(output)[0]) == n
