"""Budgets warn, pause and let go. Each of Claude Code's requests is billed 200 tokens, and each of Codex's 120."""

import struct
import time

import pytest

from actors.clock import now
from actors.journal.messages import Payer
from tests.support.ledger import charge
from tests.support.repository import make_repository
from tests.support.runs import ended, reports, start, until_attempt
from tests.support.waiting import until
from wrappers.timeline.charges import Charge

TURN = "deltas 1 0 1"
"""For which the stand-in reports 15 tokens of a model that has no price."""


def set_budget(host, scope, target="", **limits):
    response = host.api.put("/budgets", json={"scope": scope, "target": str(target), **limits})
    assert response.status_code == 200, response.text


def notices(host, session):
    return [item["code"] for item in host.items(session, "notice") if item["code"].startswith("budget")]


def outcomes(host, session):
    return [turn["outcome"] for turn in host.items(session, "turn")]


@pytest.mark.parametrize(("harness", "limit"), [("claude", 500), ("codex", 300)])
def test_a_runaway_turn_is_cut_and_goes_on_once_after_a_kill_and_a_raise(host, model, harness, limit):
    host.cli("budget", "set", "session", "--tokens", limit, "--warn", 50)
    session = host.run(harness, "[[todo a]] [[todo b]] [[gate warned]] [[todo c]] [[gate never]] [[say too far]]")
    host.send(session, "queued behind it")
    until(lambda: notices(host, session))  # charges that come together would skip the warning
    model.open("warned")
    assert host.wait(session) == "failed"
    assert (notices(host, session), outcomes(host, session)) == (["budget_warning", "budget_spent"], ["interrupted"])
    [entry] = host.get("/inbox")
    assert entry["kind"] == "budget"
    assert f"of {limit} tokens" in entry["preview"]
    host.cli("inbox", "--dismiss")
    assert host.get("/inbox") == []

    host.restart()
    assert "This session's budget is spent" in host.cli("send", session, "sent while paused").stderr
    refused = host.cli("queue", session, "run", host.summary(session)["queue"][0]["id"], status=1)
    assert "budget is spent" in refused.stderr
    assert model.times_prompted("queued behind it") == 0

    host.cli("budget", "set", "session", session, "--tokens", "1m")
    assert host.wait(session) == "idle"
    prompts = ["ours" if item["by_outrider"] else item["text"] for item in host.items(session, "user")]
    assert prompts[1:] == ["ours", "queued behind it", "sent while paused"]
    assert notices(host, session) == ["budget_warning", "budget_spent", "budget_released"]
    [own] = host.cli_json("budget", "ls", session)
    assert own["spent"]["tokens"] == host.get("/usage", session=session)["total"]["tokens"]


def test_a_background_agent_is_ended_once_a_budget_is_spent(host, model):
    set_budget(host, "project", host.project, tokens=10_000)
    child = '{"description": "child", "prompt": "\\u005b\\u005bgate never\\u005d\\u005d", "run_in_background": true}'
    session = host.run("claude", f"[[tool Agent {child}]] [[say started]]")
    until(lambda: outcomes(host, session) and host.summary(session)["agent"]["tasks"], lambda: host.items(session))
    set_budget(host, "project", host.project, tokens=1)
    until(lambda: host.summary(session)["pid"] is None, lambda: host.items(session)[-5:])
    assert notices(host, session) == ["budget_spent"]


def test_the_day_sums_all_hosts_and_holds_on_one_that_is_cut_off(fleet):
    hub, far = fleet.hub, fleet.add("far")
    noon = f"Etc/GMT{time.gmtime().tm_hour - 12:+}"
    set_budget(hub, "day", tokens=40, zone=noon)
    near, remote = fleet.run(hub, TURN), fleet.run(far, TURN)
    assert [hub.wait(near), hub.wait(remote)] == ["idle", "idle"]
    until(lambda: [host.get("/budgets")[0]["spent"]["tokens"] for host in (hub, far)] == [30, 30])
    assert "Change budgets on its hub" in far.cli("budget", "remove", "day", status=1).stderr

    hub.kill()
    far.restart()
    far.send(remote, TURN)
    far.wait(remote)
    far.send(remote, "held")
    assert far.wait(remote) == "failed"
    assert "45 of 40 tokens" in far.summary(remote)["failure"]["text"]

    hub.start()
    until(lambda: hub.get("/budgets")[0]["level"] == "spent")
    assert "Today's budget is spent" in hub.cli("run", "claude", "no", "--cwd", hub.project, status=1).stderr
    assert "held" not in far.texts(remote, "user")
    hub.cli("budget", "remove", "day")
    until(lambda: "held" in far.texts(remote, "user"))


def test_a_sessions_budget_holds_its_descendants_and_a_host_that_rejoins_counts_once(fleet):
    hub, far = fleet.hub, fleet.add("far")
    parent, task = hub.run("claude", TURN), reports("stream(['spent'])")
    child = ended(hub, start(hub, task, parent, host="far", cwd=str(far.project)))["session"]
    set_budget(hub, "session", parent, tokens=10**6)
    set_budget(hub, "project", far.project, tokens=10**6)
    grandchild = ended(far, start(far, task, child))["session"]

    def spent():
        return [balance["spent"]["tokens"] for balance in hub.get("/budgets")]

    def in_ledger():
        return [hub.get("/usage", **only)["total"]["tokens"] for only in ({"project": far.project}, {})]

    until(lambda: far.get("/usage", session=grandchild)["total"]["tokens"] and spent() == in_ledger(), spent)
    set_budget(hub, "session", parent, tokens=1)
    until(lambda: far.get("/budgets")[1]["level"] == "spent")
    until_attempt(far, start(far, task, grandchild), waiting="quota")

    hub.api.delete("/hosts/far").raise_for_status()
    far.stop()
    (far.home / "membership.json").unlink()
    far.name = far.command[-1] = "back"
    hub.enrol(far).start()
    hub.until_host("back")
    until(lambda: "back" in (hub.home / "budgets.json").read_text())
    until(lambda: spent() == in_ledger(), spent)


def test_a_project_covers_whoever_works_in_one_of_its_worktrees(stand_in_host):
    host = stand_in_host
    make_repository(host.project)
    set_budget(host, "project", host.project, tokens=30)
    owner = host.run("claude", TURN, worktree=True)
    assert host.wait(owner) == "idle"
    guest = host.run("claude", TURN, cwd=host.summary(owner)["cwd"])
    until(lambda: host.get("/budgets")[0]["spent"]["tokens"] == 30, lambda: host.get("/budgets"))
    heir = host.post(f"/sessions/{guest}/handoff", harness="claude")["id"]
    assert (host.wait(heir), host.summary(heir)["failure"]["code"]) == ("failed", "budget_spent")


def test_a_project_counts_money_below_it_and_says_what_has_no_price(stand_in_host):
    host = stand_in_host
    inside, beside = host.project / "sub", host.project.with_name("project-2")
    inside.mkdir()
    beside.mkdir()
    assert not any(actor["address"].endswith("/budgets") for actor in host.cli_json("actors"))
    reported, estimated = (
        Charge("a", now(), None, "x", input=1, cost_usd=4),
        Charge("b", 1, None, "gpt-5.5", input=10**6),
    )
    charge(host, Payer("codex", "outside", str(inside)), reported, estimated)
    set_budget(host, "project", host.project, usd=10)

    session = host.run("claude", TURN, cwd=str(inside))
    assert host.wait(session) == "idle"
    host.send(session, TURN)
    assert host.wait(session) == "idle"
    assert notices(host, session) == ["budget_warning", "budget_incomplete"]
    assert ">9.00 of 10.00" in host.cli("budget").stdout

    (host.home / "prices.toml").write_text("stand-in = { input = 100000, output = 0 }")
    assert host.get("/budgets")[0]["spent"] == {"tokens": 1_000_031, "usd": 11.0, "unpriced": 0}
    assert host.send(session, "held")["failure"]["code"] == "budget_spent"
    assert host.wait(host.run("claude", TURN, cwd=str(beside))) == "idle"
    assert host.post(f"/sessions/{session}/stop")["state"] == "idle"

    for wrong in ({"scope": "day", "tokens": 5}, {"scope": "session"}, {"scope": "day", "usd": 1, "zone": "Mars"}):
        assert host.api.put("/budgets", json=wrong).status_code == 400
    assert "no such budget" in host.cli("budget", "remove", "day", status=1).stderr


def test_an_agent_can_neither_lift_its_budget_nor_go_on_starting_turns(stand_in_host):
    host = stand_in_host
    set_budget(host, "session", tokens=20)
    remove = [host.command[0], "-I", "-c", "from frontend.cli.main import main; main()", "budget", "remove", "session"]
    session = host.run(
        "claude", f"python import subprocess; say(subprocess.run({remove}, capture_output=True).stderr.decode())"
    )
    host.until_said(session, "This is for the person to do")
    host.wait(session)

    ends = "emit(type='result', subtype='success', is_error=False, usage=USAGE)"
    begins = "emit(type='system', subtype='init', model='stand-in', permissionMode='default')"
    host.send(session, f"python stream('a'); stream('b'); input(); {ends}; {begins}; stream('c'); time.sleep(60)")
    until(lambda: host.summary(session)["pid"] is None, lambda: host.items(session)[-5:])
    assert "went on working by itself" in host.texts(session, "notice")[-1]


def test_work_goes_on_when_the_day_turns(stand_in_host, tmp_path):
    host = stand_in_host
    host.environment["PYTHONTZPATH"] = str(tmp_path)
    host.restart()
    session = host.run("claude", TURN)
    host.wait(session)
    midnight = int(time.time()) + 3
    counts, offset = struct.pack(">6l", 0, 0, 0, 0, 1, 4), struct.pack(">lbb", -(midnight % 86_400), 0, 0)
    (tmp_path / "Soon").write_bytes(b"TZif" + bytes(16) + counts + offset + b"SOO\0")
    set_budget(host, "session", tokens=10, zone="Soon")
    host.send(session, "tomorrow")
    until(lambda: host.summary(session)["state"] == "idle", lambda: host.items(session)[-5:])
    assert host.items(session, "user")[-1]["time"] >= midnight * 1000
