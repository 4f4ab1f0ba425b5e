"""Rewinding through the API and the command line. The conformance suite has what each agent's model is sent."""

import json
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import httpx
import pytest

from tests.model.script import PIXEL
from tests.support.host import Host
from tests.support.repository import make_repository
from tests.support.runs import held_by, reports, start, until_attempt, until_delivered
from tests.support.waiting import until
from wrappers.demo import agent

SPENDS_THE_QUOTA = """python open('made.txt', 'w').write('text')
emit(type='rate_limit_event', rate_limit_info={'status': 'rejected', 'resetsAt': int(time.time()) + 3600})
emit(type='assistant', error='rate_limit', is_api_error_message=True, message=message())
emit(type='result', subtype='success', is_error=True, result='Spent.'); time.sleep(99)"""


def converse(host, session, *prompts):
    for prompt in prompts:
        host.send(session, prompt)
        host.wait(session)


def refusal(host, path, **body):
    response = host.api.post(f"/sessions/{path}", json=body)
    assert response.is_client_error, response.text
    return response.json()["code"]


def files(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.suffix in (".txt", ".log")}


def test_files_go_back_and_hand_edits_return_with_redo(host):
    project = host.project
    make_repository(project)
    (project / ".gitignore").write_text("*.log\n")
    (project / "kept.txt").write_text("one")
    before = files(project)
    session = host.run("claude", "[[run echo two > kept.txt; echo new > made.txt; echo noise > build.log]]")
    assert host.wait(session) == "requires_action"
    host.cli("approve", session)
    host.wait(session)
    (project / "hand.txt").write_text("mine")
    after, items = files(project), host.items(session, "user")

    unasked = host.cli("rewind", session, "--turn", 1, "--files", status=1)
    assert unasked.stdout.splitlines() == ["delete  hand.txt", "change  kept.txt", "delete  made.txt"]
    assert refusal(host, f"{session}/rewind", turn=1, files=True) == "unconfirmed"
    shown = host.get(f"/sessions/{session}/rewind/files", turn=1)["present"]
    (project / "late.txt").touch()
    assert refusal(host, f"{session}/rewind", turn=1, files=True, expected=shown) == "unconfirmed"
    (project / "late.txt").unlink()
    (project / "below").mkdir()
    other = host.run("demo", "[[say busy]][[sleep 600]]", cwd=str(project / "below"))
    host.until_said(other, "busy")
    assert other in host.cli("rewind", session, "--turn", 1, "--files", "--yes", status=1).stderr
    host.post(f"/sessions/{other}/close")
    assert files(project) == after

    assert host.cli("rewind", session, "--turn", 1, "--files", "--yes").stdout.strip() == items[0]["text"]
    assert files(project) == {**before, "build.log": "noise\n"} and not host.items(session, "user")
    host.restart().cli("redo", session)
    assert files(project) == after and host.items(session, "user") == items

    host.cli("rewind", session, "--turn", 1, "--files", "--yes")
    converse(host, session, "[[say afresh]]")
    assert host.summary(session)["redo"] == {"turn": 1, "conversation": False, "files": True, "fresh": False}
    (project / "since.txt").touch()
    assert "delete  since.txt" in host.cli("redo", session, status=1).stdout
    host.cli("redo", session, "--yes")
    assert files(project) == after and host.texts(session) == ["afresh"]


def test_a_crash_after_the_restore_leaves_the_redo(stand_in_host):
    host = stand_in_host
    session = host.run("demo", "[[say one]]")
    host.wait(session)
    (host.project / "hand.txt").write_text("mine")
    shown = host.get(f"/sessions/{session}/rewind/files", turn=1)["present"]
    (host.home / "die-at").write_text("after restore")
    with pytest.raises(httpx.TransportError):
        host.post(f"/sessions/{session}/rewind", turn=1, files=True, expected=shown)
    assert not files(host.project) and host.restart().texts(session) == ["one"]
    host.cli("redo", session, "--yes")
    assert files(host.project) == {"hand.txt": "mine"}


def test_rewinds_stack_and_refusals_change_nothing(host):
    session = host.run("demo")
    converse(host, session, "[[say one]]", "[[say two]]", "[[say three]]")
    items = host.items(session)
    assert [point["prompt"] for point in host.get(f"/sessions/{session}/rewind")] == host.texts(session, "user")
    assert refusal(host, f"{session}/rewind", turn=4) == "not_found"
    assert refusal(host, f"{session}/rewind", turn=1, conversation=False) == "bad_request"
    assert refusal(host, f"{session}/redo") == "nothing_to_redo"

    host.post(f"/sessions/{session}/close")
    assert host.post(f"/sessions/{session}/rewind", turn=3)["session"]["state"] == "stopped"
    host.post(f"/sessions/{session}/rewind", turn=2)
    host.post(f"/sessions/{session}/redo")
    assert host.texts(session) == ["one", "two"]
    assert host.post(f"/sessions/{session}/redo")["redo"] is None
    assert host.items(session) == items

    host.send(session, "[[say four]][[sleep 600]]")
    host.until_said(session, "four")
    assert refusal(host, f"{session}/rewind", turn=1) == "conflict"
    fork = host.post(f"/sessions/{session}/fork", id="twig")["session"]
    assert fork["forked_from"] == {"session": session, "turns": 3, "last_item": items[-1]["id"]}
    assert host.post(f"/sessions/{session}/fork", id="twig")["session"]["created"] == fork["created"]
    assert host.items("twig")[:-1] == items and session in host.items("twig")[-1]["text"]
    assert refusal(host, "twig/fork", id=session) == "conflict"

    host.stop()
    with closing(sqlite3.connect(host.home / "journal.db")) as database, database:  # as an earlier version stored them
        database.execute("UPDATE items SET item = CAST(json_remove(CAST(item AS TEXT), '$.anchor') AS BLOB)")
    assert refusal(host.start(), "twig/rewind", turn=2) == "no_anchor"


def test_an_agent_that_cannot_rewind_offers_files_only(host):
    session = host.run("gemini", "[[say one]]")
    host.wait(session)
    (host.project / "hand.txt").touch()
    assert "only the files" in host.cli("rewind", session, "--turn", 1, "--files", status=1).stderr
    expected = host.get(f"/sessions/{session}/rewind/files", turn=1)["present"]
    assert refusal(host, f"{session}/rewind", turn=1, files=True, expected=expected) == "unsupported"
    assert files(host.project)
    host.cli("rewind", session, "--turn", 1, "--files-only", "--yes")
    assert not files(host.project) and host.texts(session) == ["one"]


def test_a_fork_has_its_own_images_and_does_not_own_the_worktree(host, model):
    make_repository(host.project)
    session = host.run("claude", worktree=True)
    host.send(session, "[[say pictured]]", id="picture", images=[{"media_type": "image/png", "data": PIXEL}])
    host.wait(session)
    fork = host.cli("fork", session, "--title", "Twig").stdout.strip()
    host.post(f"/sessions/{fork}/close")
    assert refusal(host, f"{fork}/resume", mode="terminal") == "wrong_mode"
    converse(host, session, "[[say later]]")
    converse(host, fork, "[[say forked]]")
    assert model.saw("say forked", "say pictured") and not model.saw("say forked", "say later")
    converse(host, fork, "/clear", "[[say cleared]]")
    host.post(f"/sessions/{fork}/rewind", turn=3)
    converse(host, fork, "[[say uncleared]]")
    assert model.saw("say uncleared", "say forked") and not model.saw("say cleared", "say forked")
    assert host.api.get(f"/sessions/{fork}/prompts/picture/images/0").is_success
    assert (host.summary("Twig")["cwd"], host.summary("Twig")["worktree"]) == (host.summary(session)["cwd"], None)
    assert host.summary("Twig")["guest_of"] == str(host.project)
    host.post(f"/sessions/{session}/close")
    host.send(fork, "[[say at work]][[gate never]]")
    host.until_said(fork, "at work")
    assert refusal(host, f"{session}/worktree/remove", force=True) == "agent_runs"


def test_a_fork_takes_a_setting_that_is_still_due_and_leaves_an_open_run(host):
    session = host.run("claude", "[[say one]]", settings={"mode": "acceptEdits"})
    host.wait(session)
    host.post(f"/sessions/{session}/close")
    host.cli("settings", session, "mode", "plan")
    until_attempt(host, start(host, "[[sleep 600]]", session, harness="demo"), state="running")
    fork = host.cli("fork", session).stdout.strip()
    until(lambda: host.summary(fork)["agent"]["mode"] == "plan", lambda: host.summary(fork))
    assert [len(host.items(each, "run")) for each in (session, fork)] == [1, 0]


def test_any_acp_agent_that_advertises_it_forks_whole(tmp_path, environment):
    host = Host(tmp_path, environment)
    (host.home / "config.toml").write_text(f"[harnesses.own]\ncommand = {json.dumps([sys.executable, agent.__file__])}")
    with host:
        session = host.run("own", "[[say one]]")
        host.wait(session)
        assert refusal(host, f"{session}/fork", turn=1) == refusal(host, f"{session}/rewind", turn=1) == "unsupported"
        fork = host.cli("fork", session).stdout.strip()
        converse(host, fork, "[[say two]]")
        assert host.texts(fork) == ["one", "two"]
        assert host.summary(fork)["agent"]["conversation"] != host.summary(session)["agent"]["conversation"]


def test_a_fork_does_without_what_a_killed_claude_had_yet_to_store(host, model, environment):
    session = host.run("claude", "[[say stored]]")
    host.wait(session)
    host.post(f"/sessions/{session}/close")
    [transcript] = Path(environment["HOME"]).glob(".claude/projects/*/*.jsonl")
    stored = transcript.read_bytes()
    host.send(session, "[[say lost ]][[gate never]]")
    host.until_said(session, "lost")
    host.kill_agent(session)
    host.wait(session)
    transcript.write_bytes(stored)
    converse(host, host.cli("fork", session).stdout.strip(), "[[say forked]]")
    assert model.saw("say forked", "say stored")


@pytest.mark.parametrize("harness", ["claude", "codex", "opencode"])
def test_a_rewind_crosses_a_compaction_and_keeps_turns_that_went_wrong(host, model, harness):
    session = host.run(harness)
    converse(host, session, "[[say alpha]]", "[[fail 401]]")
    if harness == "claude":  # which stores them a moment later, or as it ends
        host.post(f"/sessions/{session}/close")
    host.send(session, "[[say beta ]][[gate never]]")
    host.until_said(session, "beta")
    host.kill_agent(session)
    host.wait(session)
    converse(host, session, "[[say gamma]]", "/compact", "[[say delta]]")
    host.post(f"/sessions/{session}/rewind", turn=4)
    converse(host, session, "[[say omega]]")
    assert model.saw("say omega", "say alpha", "fail 401")
    assert model.saw("say omega", "say beta") == model.saw("say gamma", "say beta")  # if the agent had stored it
    assert not model.saw("say omega", "gamma") and not model.saw("say omega", "delta")


def test_redo_brings_back_no_stale_card_of_a_run(stand_in_host, tmp_path):
    host, gate = stand_in_host, tmp_path / "gate"
    parent = host.run("claude", "hello")
    host.wait(parent)
    run = start(host, reports(held_by(gate)), parent)
    until(lambda: [card["text"] for card in host.items(parent, "run")] == ["begun"])
    host.post(f"/sessions/{parent}/rewind", turn=1)
    assert host.items(parent, "run") == []
    gate.touch()
    until_delivered(host, run)
    host.post(f"/sessions/{parent}/redo")
    assert [card["state"] for card in host.items(parent, "run")] == ["completed"]


def test_rewinding_only_files_leaves_a_wait_for_the_quota(stand_in_host):
    host = stand_in_host
    session = host.run("claude", SPENDS_THE_QUOTA)
    wait = until(lambda: host.summary(session)["quota_wait"], lambda: host.items(session))
    until(lambda: host.items(session, "turn")[0]["changes"])
    host.cli("rewind", session, "--turn", 1, "--files-only", "--yes")
    assert (files(host.project), host.summary(session)["quota_wait"]) == ({}, wait)
