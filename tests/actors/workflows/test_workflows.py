import json
import subprocess
import tarfile
from concurrent.futures import ThreadPoolExecutor

from tests.support.host import OUTRIDER
from tests.support.runs import DONE, UNASKED, delegates, held_by, reports, step
from tests.support.waiting import PATIENCE, until
from tests.support.workflows import diamond, ended, start, tasks_of, until_states


def first_prompt(host, task):
    return host.texts(task["session"], "user")[0]


def results_given(host, parent):
    items = [item for item in host.items(parent) if item["kind"] == "tool" or item.get("by_outrider")]
    lines = [(item["kind"], line) for item in items for line in item["text"].splitlines()]
    return [(kind, json.loads(line)["task"]) for kind, line in lines if line.startswith(('{"task"', '{"run"'))]


def test_a_diamond_from_a_file_finishes_through_a_hub_kill(fleet, tmp_path):
    hub, far, gate = fleet.hub, fleet.add("far"), tmp_path / "gate"
    on_any = {"host": "auto", "prompt": reports(held_by(tmp_path / "back"), summary="from right")}
    tasks = diamond(gate, left={"host": "far", "cwd": str(far.project)}, right=on_any)
    tables = ("[[tasks]]\n" + "".join(f"{name} = {json.dumps(task[name])}\n" for name in task) for task in tasks)
    (hub.project / "diamond.toml").write_text('harness = "claude"\n' + "".join(tables))
    command = [OUTRIDER, "runs", "start", "diamond.toml"]
    with subprocess.Popen(command, env=hub.environment, cwd=hub.project, stdout=subprocess.PIPE, text=True) as cli:
        try:
            until(lambda: hub.get("/workflows"))
            workflow = hub.get("/workflows")[0]["id"]
            until_states(hub, workflow, top="completed", left="running", right="running", join="pending")
            left = tasks_of(hub, workflow)["left"]["session"]
            hub.kill()
            gate.touch()
            far.wait(left)
            hub.start()
            (tmp_path / "back").touch()
            printed, _ = cli.communicate(timeout=PATIENCE)
        finally:
            cli.kill()
    assert cli.returncode == 0
    assert "join: completed on hub" in printed and f"diamond ({workflow}) is completed: 4 completed" in printed

    done = tasks_of(hub, workflow)
    assert sorted(each["id"] for each in hub.get("/sessions")) == sorted(task["session"] for task in done.values())
    quotes = [json.loads(line) for line in first_prompt(hub, done["join"]).splitlines() if line.startswith('{"task"')]
    assert [(each["task"], each["summary"]) for each in quotes] == [("left", "from left"), ("right", "from right")]
    assert quotes[0]["said_by"] == {**quotes[0]["said_by"], "host": "far", "session": done["left"]["session"]}
    assert quotes[0]["claims"] == [{"text": "It adds up", "sources": ["sum.py:3"]}]


def test_a_failure_holds_back_only_its_downstream_until_it_is_retried(stand_in_host, tmp_path):
    host, mended, gate = stand_in_host, tmp_path / "mended", tmp_path / "gate"
    flaky = reports(outcome="?").replace("'?'", f"'completed' if os.path.exists('{mended}') else 'partial'")
    workflow = start(host, diamond(gate, left={"prompt": flaky}))
    until_states(host, workflow, left="partial", right="running", join="skipped")
    host.cli("backup", tmp_path / "backup.tgz")
    with tarfile.open(tmp_path / "backup.tgz") as archive:
        assert "workflows.db" in archive.getnames()

    host.cli("runs", "cancel", workflow[:5])
    assert ended(host, workflow)["counts"] == {"completed": 1, "partial": 1, "cancelled": 1, "skipped": 1}
    assert "downstream of left" in host.cli("runs", "show", workflow, "--wait", status=1).stdout
    mended.touch()
    host.post(f"/runs/{tasks_of(host, workflow)['left']['run']}/retry")
    assert ended(host, workflow)["state"] == "partial"
    until_states(host, workflow, left="completed", right="cancelled", join="skipped")
    gate.touch()
    done = host.cli_json("runs", "retry", workflow, "--wait")
    assert {task["key"]: task["attempts"] for task in done["tasks"]} == {"top": 1, "left": 2, "right": 2, "join": 1}
    assert host.api.post(f"/workflows/{workflow}/retry").status_code == 409

    (host.project / "bad.toml").write_text('[[tasks]]\nkey = "a"\nprompt = "p"\nharness = "nope"\n')
    refused = host.cli("runs", "start", "bad.toml", status=1).stderr
    assert "bad.toml, line 4: tasks[0].harness: local has no harness 'nope'" in refused
    assert len(host.get("/workflows")) == 1


def test_a_session_on_another_host_gets_all_results_once_through_a_kill_of_either(fleet, tmp_path):
    hub, far = fleet.hub, fleet.add("far")
    for victim, way in ((hub, "tool"), (far, "user")):
        gate = tmp_path / f"gate-{way}"
        parent = fleet.run(far, delegates("", tasks=diamond(gate)), settings=UNASKED)
        workflow = workflow_of(hub, parent)
        until_states(hub, workflow, left="running", right="running")
        victim.kill()
        victim.start()
        gate.touch()
        until(lambda parent=parent: results_given(far, parent), lambda parent=parent: far.items(parent))
        until(lambda parent=parent: not any(run["owed"] for run in far.get("/runs", parent=parent)["runs"]))
        assert results_given(far, parent) == [(way, key) for key in ("top", "left", "right", "join")]
    show = {"tool": "runs", "arguments": {"action": "show", "run": workflow}}
    assert "from join" in far.post(f"/sessions/{parent}/tools", **show)["result"]
    stranger = fleet.run(far, "hello")
    assert far.api.post(f"/sessions/{stranger}/tools", json=show).json()["code"] == "not_found"


def test_a_sessions_workflow_keeps_to_its_permission_and_its_stop(stand_in_host, tmp_path):
    host = stand_in_host
    tasks = [
        {"key": "bold", "prompt": reports(), "permission": "full"},
        {"key": "held", "prompt": reports(held_by(tmp_path / "never"))},
        {"key": "later", "prompt": reports()},
    ]
    parent = host.run("claude", delegates("", tasks=tasks, parallel=1))
    assert host.wait(parent) == "requires_action" and not host.get("/workflows")
    assert "key: bold\npermission: full" in host.items(parent, "request")[0]["text"]
    host.cli("approve", parent)
    workflow = workflow_of(host, parent)
    until_states(host, workflow, bold="failed", held="running", later="pending")
    assert "more permission than its parent" in tasks_of(host, workflow)["bold"]["problem"]
    host.post(f"/sessions/{parent}/stop")
    assert ended(host, workflow)["counts"] == {"failed": 1, "cancelled": 2}
    assert len(host.get("/runs", parent=parent)["runs"]) == 1


def test_a_sessions_tasks_keep_to_its_fan_out_and_depth(stand_in_host, tmp_path):
    host, gate = stand_in_host, tmp_path / "gate"
    (host.home / "config.toml").write_text("[runs]\nfan_out = 1\nmax_depth = 1\n")
    tasks = [{"key": key, "prompt": reports(held_by(gate))} for key in ("one", "two")]
    workflow = workflow_of(host, host.restart().run("claude", delegates("", tasks=tasks), settings=UNASKED))

    def standing():
        return {(task["state"], task["waiting"]) for task in tasks_of(host, workflow).values()}

    until(lambda: standing() == {("running", None), ("queued", "turn")}, standing)
    [child] = [task["session"] for task in tasks_of(host, workflow).values() if task["session"]]
    deeper = {"tool": "delegate", "arguments": {"harness": "claude", "tasks": tasks[:1]}}
    with ThreadPoolExecutor() as pool:
        call = pool.submit(host.post, f"/sessions/{child}/tools", **deeper)
        until(lambda: host.summary(child)["requests"])
        host.post(f"/sessions/{child}/answer", decision="once")
    assert "Runs may be nested 1 deep" in call.result()["result"]
    gate.touch()
    assert ended(host, workflow)["state"] == "completed"


def test_a_task_waits_for_a_seat_when_every_host_is_full(stand_in_host):
    host = stand_in_host
    (host.home / "config.toml").write_text("max_sessions = 1\n")
    seated = host.restart().run("claude", "hello")
    tasks = [{"key": "waits", "prompt": reports()}, {"key": "misfit", "prompt": reports(), "labels": ["gpu"]}]
    workflow = start(host, tasks, host="auto")
    until(lambda: tasks_of(host, workflow)["waits"]["waiting"] == "seat", lambda: tasks_of(host, workflow))
    host.post(f"/sessions/{seated}/close")
    until_states(host, workflow, waits="completed", misfit="failed")


def test_a_task_waits_for_its_only_fitting_host_that_is_briefly_away(fleet):
    hub, far = fleet.hub, fleet.add("far", labels=["gpu"])
    far.stop()
    hub.until_host("far", "unreachable")
    tasks = [{"key": label, "prompt": reports(), "labels": [label]} for label in ("gpu", "tpu")]
    workflow = start(hub, tasks, host="auto")
    until_states(hub, workflow, tpu="failed")
    until(lambda: tasks_of(hub, workflow)["gpu"]["waiting"] == "host", lambda: tasks_of(hub, workflow))
    far.start()
    until_states(hub, workflow, gpu="completed")


def test_real_agents_pass_results_on_and_expand_no_mention_in_them(host, model):
    (host.project / "private.txt").write_text("kept-from-the-model")
    found = step("report", **DONE | {"summary": "See @private.txt and {{{{found}}}}"})
    tasks = [
        {"key": "found", "harness": "codex", "prompt": found},
        {"key": "used", "needs": ["found"], "prompt": "{{found}} " + step("report", **DONE | {"summary": "Used it"})},
    ]
    parent = host.run("claude", step("delegate", harness="claude", tasks=tasks).replace("@", r"\u0040"))
    assert host.wait(parent) == "requires_action", host.texts(parent)
    host.post(f"/sessions/{parent}/answer", decision="once")
    host.until_said(parent, "Used it")
    assert results_given(host, parent) == [("tool", "found"), ("tool", "used")]
    assert r"See \u0040private.txt and {{found}}" in first_prompt(
        host, tasks_of(host, workflow_of(host, parent))["used"]
    )
    assert not model.saw("kept-from-the-model")
    host.send(parent, "As the person says it, @private.txt is a mention")
    until(lambda: model.saw("kept-from-the-model"))


def workflow_of(hub, parent):
    def found():
        return [each["id"] for each in hub.get("/workflows") if each["parent"]["session"] == parent]

    until(found, lambda: hub.items(parent))
    return found()[0]
