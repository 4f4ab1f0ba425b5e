"""What a run's end says of its child, on one host."""

import sqlite3
from contextlib import closing

from tests.support.runs import (
    DONE,
    UNASKED,
    attempt,
    delegates,
    ended,
    held_by,
    reports,
    results_given,
    runs_of,
    start,
    step,
    until_attempt,
    until_delivered,
)
from tests.support.waiting import until

ERROR_IN_A_SUCCESS = "emit(type='result', subtype='success', is_error=True, result='API Error: 500'); time.sleep(99)"
TASK = "emit(type='system', subtype='task_{}', task_id='b', task_type='local_bash', description='x', {})"


def test_only_an_uncontradicted_report_completes_a_run(stand_in_host, tmp_path):
    host, gate = stand_in_host, tmp_path / "gate"
    failed_first = f"outrider('report', {DONE | {'outcome': 'failed'}!r})"
    cases = {
        ("completed", None): start(host, reports(), model="stand-in"),
        ("failed", None): start(host, reports(outcome="failed")),
        ("partial", "no_report"): start(host, "python say('half')"),
        ("partial", "contradictory"): start(host, reports(unfinished=["the tests"])),
        ("failed", "crashed"): start(host, reports() + "; sys.exit(3)"),
        ("failed", "model_mismatch"): start(host, reports(), model="claude-opus-4-1"),
        ("timed_out", "idle"): start(host, f"python {held_by(gate)}", idle_seconds=1.5),
        ("timed_out", "cap"): start(host, "deltas 9999 20 30", idle_seconds=1.5, cap_seconds=2.5),
    }
    wavering, erring = start(host, reports(failed_first)), start(host, f"{reports()}; {ERROR_IN_A_SUCCESS}")
    results = {case: ended(host, run) for case, run in cases.items()}
    assert [(each["state"], each["failure"] and each["failure"]["code"]) for each in results.values()] == list(cases)
    assert (ended(host, wavering)["state"], ended(host, erring)["state"]) == ("partial", "failed")

    assert results["completed", None]["report"] == DONE | {"unfinished": []}
    mismatch = results["failed", "model_mismatch"]
    assert (mismatch["requested_model"], mismatch["model"]) == ("claude-opus-4-1", "stand-in")
    assert results["timed_out", "idle"]["output"] == "begun"
    assert results["timed_out", "cap"]["output"].startswith("<0@")
    reminded = host.items(results["partial", "no_report"]["session"], "user")
    assert [prompt["by_outrider"] for prompt in reminded] == [False, True]
    until(lambda: not any(session["pid"] for session in host.get("/sessions")), lambda: host.get("/sessions"))


def test_a_parent_gets_one_card_and_each_result_once(stand_in_host, tmp_path):
    host, gate = stand_in_host, tmp_path / "gate"
    child = reports(f"assert os.path.exists({str(gate)!r})")
    parent = host.run("claude", delegates(child, title="Add up"))
    assert host.wait(parent) == "requires_action"
    assert host.get("/runs")["runs"] == []
    assert "Delegate a task to claude?" in host.cli("approve", parent).stdout
    [run] = runs_of(host, parent)
    until_delivered(host, run)

    gate.touch()
    shown = host.cli("runs", "retry", run[:6], "--wait").stdout
    assert "Attempt 1: claude on local" in shown
    assert "completed\nAll done\n- It adds up [sum.py:3]" in shown
    until(lambda: len(results_given(host, parent)) == 2, lambda: host.items(parent))
    given = results_given(host, parent)
    assert [(kind, result["state"]) for kind, result in given] == [("tool", "failed"), ("user", "completed")]
    assert given[1][1]["child"]["session"] == attempt(host, run)["session"]
    until_delivered(host, run)
    [card] = host.items(parent, "run")
    assert (card["run"], card["state"], card["attempt"], card["title"]) == (run, "completed", 2, "Add up")
    assert {entry["session"]["id"] for entry in host.get("/inbox")} <= {parent}
    assert "has completed" in host.cli("runs", "retry", run, status=1).stderr

    stranger = host.run("claude", f'[[outrider runs {{"action": "show", "run": "{run}"}}]]')
    host.until_said(stranger, "You started no such run")
    for wrong, reason in ({"harness": "nobody"}, "no harness"), ({"cwd": "/no/such"}, "does not exist"):
        spec = {"harness": "claude", "prompt": "x", **wrong}
        assert reason in host.api.post("/runs", json={"spec": spec, "parent": parent}).json()["reason"]
    assert len(host.items(parent, "run")) == len(host.cli_json("runs")) == 1


def test_a_run_that_cannot_be_stored_starts_nothing_and_shows_no_card(stand_in_host):
    host = stand_in_host
    parent = host.run("claude", "hello", settings=UNASKED)
    assert host.wait(parent) == "idle"
    with closing(sqlite3.connect(host.home / "journal.db")) as journal:
        journal.execute("CREATE TRIGGER fault BEFORE INSERT ON runs BEGIN DELETE FROM missing; END")
        host.send(parent, step("delegate", harness="claude", prompt="lost"))
        host.until_said(parent, "The journal could not be written")
        journal.execute("DROP TRIGGER fault")
    stored = start(host, reports(), parent)
    until_delivered(host, stored)
    assert [card["run"] for card in host.items(parent, "run")] == runs_of(host, parent) == [stored]
    assert {each["id"] for each in host.get("/sessions")} == {parent, attempt(host, stored)["session"]}


def test_waiting_for_the_person_or_for_background_work_is_not_an_end(stand_in_host, tmp_path):
    host, gate = stand_in_host, tmp_path / "gate"
    parent = host.run("demo", "[[say hello]]")
    script = '[[run make]] [[outrider report {"outcome": "completed", "summary": "Made"}]]'
    asking = start(host, script, parent, harness="demo", idle_seconds=2, title="Make it")
    session = until_attempt(host, asking, waiting="person")["session"]
    [entry] = [entry for entry in host.get("/inbox") if entry["kind"] == "approval"]
    assert (entry["session"]["title"], entry["session"]["run"]["id"]) == ("Make it", asking)
    until(lambda: f"(outrider approve {session})" in host.cli("log", parent).stdout)

    begin, finish = TASK.format("started", "is_backgrounded=True"), TASK.format("notification", "status='completed'")
    code = f"{held_by(gate)}\n{finish}"
    later = f"import threading; threading.Thread(target=exec, args=({code!r}, globals())).start()"
    settling = start(host, reports(f"{begin}; {later}"))
    until_attempt(host, settling, state="settling", waiting="background")
    assert ended(host, start(host, "python time.sleep(99)", idle_seconds=2.1))["state"] == "timed_out"

    gate.touch()
    host.post(f"/sessions/{session}/answer", decision="once")
    assert ended(host, asking)["state"] == ended(host, settling)["state"] == "completed"


def test_a_child_has_no_more_permission_than_its_parent(stand_in_host, tmp_path):
    host = stand_in_host
    parents = {mode: host.run("claude", "hello", settings={"mode": mode}) for mode in ("plan", "acceptEdits")}
    assert all(host.wait(parent) == "idle" for parent in parents.values())

    def mode_of_child(parent, **spec):
        return host.summary(ended(host, start(host, reports(), parents[parent], **spec))["session"])["agent"]["mode"]

    assert mode_of_child("plan") == "plan"
    assert mode_of_child("acceptEdits") == "acceptEdits"
    assert mode_of_child("acceptEdits", cwd=str(tmp_path)) == "default"
    for spec, reason in ({"permission": "ask"}, "more permission"), ({"harness": "goose"}, "cannot be held"):
        body = {"spec": {"harness": "claude", "prompt": "x", **spec}, "parent": parents["plan"]}
        assert reason in host.api.post("/runs", json=body).json()["reason"]


def test_a_run_whose_write_outlasts_its_ask_is_not_refused(stand_in_host):
    host = stand_in_host
    (host.home / "slow-run").touch()
    parent = host.run("claude", delegates(reports()), settings=UNASKED)
    [run] = runs_of(host, parent)
    [(_, result)] = until(lambda: results_given(host, parent))
    assert (result["run"], result["state"]) == (run, "completed")
    assert "crashed" not in until(lambda: host.texts(parent, "tool")[0])
    assert not (host.home / "slow-run").exists()


def test_a_lowered_parent_leaves_no_child_with_what_it_had_before(stand_in_host):
    host = stand_in_host
    (host.home / "config.toml").write_text("[runs]\nfan_out = 1\n")
    parent = host.restart().run("claude", "hello", settings={"mode": "acceptEdits"})
    assert host.wait(parent) == "idle"
    takes_a_mode = "say('begun')\nwhile CHOSEN['mode'] != 'plan': obey(json.loads(sys.stdin.buffer.readline()))"
    working, queued = (start(host, reports(code), parent) for code in (takes_a_mode, "pass"))
    child = until_attempt(host, working, state="running")["session"]
    host.until_said(child, "begun")
    assert host.api.patch(f"/sessions/{parent}/settings", json={"id": "mode", "value": "plan"}).is_success
    assert ended(host, working)["state"] == "completed"
    assert host.summary(child)["agent"]["mode"] == "plan"
    refused = until_attempt(host, queued, released=True)
    assert (refused["state"], refused["started"]) == ("failed", None)
    assert refused["failure"]["code"] == "parent_lowered"

    host.post(f"/runs/{queued}/retry")
    assert host.summary(ended(host, queued)["session"])["agent"]["mode"] == "plan"


def test_a_child_that_takes_no_mode_in_a_turn_ends_when_its_parent_is_lowered(host):
    host.wait(parent := host.run("claude"))
    run = start(host, "[[say begun ]][[gate never]]", parent, harness="codex")
    host.until_said(until_attempt(host, run, state="running")["session"], "begun")
    host.api.patch(f"/sessions/{parent}/settings", json={"id": "mode", "value": "plan"}).raise_for_status()
    assert ended(host, run)["failure"]["code"] == "parent_lowered"


def test_depth_and_fan_out_are_limited(stand_in_host, tmp_path):
    host, gate = stand_in_host, tmp_path / "gate"
    (host.home / "config.toml").write_text("[runs]\nfan_out = 1\nmax_depth = 1\n")
    host.restart()
    parent = host.run("claude", "hello", settings=UNASKED)
    first, second, third = (start(host, reports(held_by(gate)), parent) for _ in range(3))
    child = until_attempt(host, first, state="running")["session"]
    too_deep = host.api.post("/runs", json={"spec": {"harness": "claude", "prompt": "x"}, "parent": child})
    assert too_deep.json()["code"] == "too_deep"
    assert [attempt(host, run)["waiting"] for run in (second, third)] == ["turn", "turn"]

    assert host.cli("runs", "cancel", first).stdout == "cancelled\n"
    until_attempt(host, second, state="running")
    assert attempt(host, third)["state"] == "queued"
    gate.touch()
    assert [ended(host, run)["state"] for run in (first, second, third)] == ["cancelled", "completed", "completed"]

    gate.unlink()
    working, *waiting = (start(host, reports(held_by(gate)), parent) for _ in range(3))
    until_attempt(host, working, state="running")
    host.post(f"/sessions/{parent}/close")
    assert {ended(host, run)["failure"]["code"] for run in (working, *waiting)} == {"parent_stopped"}
    assert all(attempt(host, run)["released"] and not attempt(host, run)["started"] for run in waiting)


def test_a_spent_budget_holds_a_child_without_ending_it(stand_in_host):
    host, folder = stand_in_host, stand_in_host.project / "limited"
    folder.mkdir()
    host.cli("budget", "set", "project", folder, "--tokens", 1)
    held = start(host, "python stream('half')", cwd=str(folder), idle_seconds=1)
    until_attempt(host, held, waiting="quota")
    assert ended(host, start(host, "python time.sleep(99)", idle_seconds=1.1))["state"] == "timed_out"
    assert attempt(host, held)["state"] == "running"
    host.cli("budget", "remove", "project", folder)
    assert ended(host, held)["failure"]["code"] == "no_report"


def test_whoever_follows_the_parent_in_a_terminal_answers_for_its_child(stand_in_host):
    script = '[[outrider delegate {"harness": "demo", "prompt": "Show the tour"}]]'
    done = stand_in_host.cli("run", "demo", script, input="y\ny\n")
    assert "Show the tour (demo on local): " in done.stderr
    assert "The demo gave its tour." in done.stdout
