"""Recipes for files, git, and work that Outrider runs by itself."""

from pathlib import Path

from bench.sweep.stopwatch import Stopwatch
from tests.support import runs, workflows
from tests.support.repository import make_published_repository
from tests.support.waiting import until

WRITE = "python open('notes.txt', 'a').write('A line\\n')"
HOLD = "python time.sleep(600)"


def files(watch: Stopwatch) -> None:
    make_published_repository(folder := watch.new_folder())
    hub, session = watch.hub, watch.answered(WRITE, cwd=str(folder))
    path = f"/sessions/{session}"
    [change] = until(lambda: hub.get(f"{path}/changes", turn=1)["files"])
    watch.get(f"{path}/changes")
    watch.get(f"{path}/changes/patch", new=change["new"]["blob"])
    watch.cli("diff", session)
    watch.get(f"{path}/rewind")
    preview = watch.get(f"{path}/rewind/files", turn=1)
    watch.post(f"{path}/rewind", turn=1, files=True, expected=preview["present"])
    watch.get(f"{path}/redo/files")
    watch.post(f"{path}/redo")
    watch.cli(f"rewind {session} --turn 1 --yes")
    watch.cli(f"redo {session} --yes")

    watch.get(f"{path}/files")
    watch.get(f"{path}/files/info", path="notes.txt")
    watch.get(f"{path}/files/content", path="notes.txt")
    watch.request("PUT", f"{path}/files/content", {"path": "new.txt"}, content=bytes(20_000))
    watch.cli(f"files {session} ls")
    watch.cli(f"files {session} get new.txt", copy := folder.with_name("copy.txt"))
    watch.cli(f"files {session} put", copy)
    watch.get("/mentions", cwd=str(folder), text="app")
    watch.get("/folders", prefix=f"{folder}/")


def shipping(watch: Stopwatch) -> None:
    make_published_repository(folder := watch.new_folder())
    first, second = (watch.answered(cwd=str(folder), worktree=True) for _ in range(2))
    for session in (first, second):
        Path(watch.hub.summary(session)["cwd"], session).write_text("A line\n")
    watch.get(f"/sessions/{first}/git")
    watch.get(f"/sessions/{first}/worktree")
    watch.post(f"/sessions/{first}/git/commit", message="Add a line")
    watch.post(f"/sessions/{first}/git/push")
    watch.post(f"/sessions/{first}/git/merge")
    for line in ("commit {} -m Add", "push {}", "merge {}", "worktree {} show"):
        watch.cli(line.format(second))
    for session in (first, second):
        watch.hub.post(f"/sessions/{session}/close")
    watch.post(f"/sessions/{first}/worktree/remove")
    watch.cli(f"worktree {second} remove")


def tools(watch: Stopwatch) -> None:
    """Tools are called on the session's own host."""
    (watch.host.project / "report.html").write_text("<p>Done")
    session, own = watch.answered(runs.step("publish", path="report.html")), Stopwatch(watch.host, watch.host)
    own.costs = watch.costs
    own.post(f"/sessions/{session}/tools", tool="help")
    own.cli("tool help --session", session)
    [card] = watch.hub.items(session, "message")
    own.get(f"/sessions/{session}/published/{card['published']['id']}/report.html")


def jobs(watch: Stopwatch) -> None:
    schedule = {"cron": "0 0 29 2 *"}
    watch.post("/schedules", schedule=schedule, id="leap")
    plan = {"command": "echo begun; sleep 600", "cwd": str(watch.host.project), "schedule": schedule}
    job = watch.post("/jobs", plan=plan, host=watch.host.name)["id"]
    watch.post(f"/jobs/{job}", action="run")
    for path in ("/jobs", f"/jobs/{job}", f"/jobs/{job}/log"):
        watch.get(path)
    watch.delete(f"/jobs/{job}")
    watch.cli(f"job add --name {(job := watch.new_name())} --cron", schedule["cron"], "sleep", 600)
    watch.cli("job")
    watch.cli("job ls")
    for verb in ("pause", "resume", "run", "show", "logs", "stop", "remove"):
        watch.cli("job", verb, job)


def delegating(watch: Stopwatch) -> None:
    spec = {"harness": "claude", "prompt": HOLD, "cwd": str(watch.host.project), "host": watch.host.name}
    first, second = watch.post("/runs", spec=spec)["id"], watch.cli("runs delegate claude", HOLD, "--detach")
    watch.get("/runs")
    watch.get(f"/runs/{first}")
    for line in ("runs", "runs ls", f"runs show {second}"):
        watch.cli(line)
    for verb in ("cancel", "retry", "cancel"):
        watch.post(f"/runs/{first}/{verb}")
        watch.cli("runs", verb, second)
        for run in (first, second) if verb == "cancel" else ():
            runs.ended(watch.hub, run)


def flowing(watch: Stopwatch) -> None:
    plan = {"harness": "claude", "host": watch.host.name, "tasks": [{"key": "only", "prompt": HOLD}]}
    workflow = watch.post("/workflows", cwd=str(watch.host.project), plan=plan)["id"]
    watch.get("/workflows")
    watch.get(f"/workflows/{workflow}")
    watch.post(f"/workflows/{workflow}/cancel")
    workflows.ended(watch.hub, workflow)
    watch.post(f"/workflows/{workflow}/retry")
    (file := watch.new_folder() / "plan.toml").write_text(
        f'harness = "claude"\nhost = "{watch.host.name}"\n[[tasks]]\nkey = "only"\nprompt = "{HOLD}"'
    )
    for each in (workflow, watch.cli("runs start", file, "--detach")):
        watch.hub.post(f"/workflows/{each}/cancel")
        workflows.ended(watch.hub, each)
    watch.cli("runs workflows")


RECIPES = (files, shipping, tools, jobs, delegating, flowing)
