"""Marks on sessions and the inbox, through the API and the command line."""

import os
import signal

import psutil

from tests.support.waiting import until

MARKS = ("title", "starred", "archived", "unread")


def mark(host, session, status=200, **marks):
    response = host.api.patch(f"/sessions/{session}", json=marks)
    assert response.status_code == status, response.text
    return response.json()


def settled(host, script, /, **fields):
    session = host.run("demo", script, **fields)
    host.wait(session)
    return session


def inbox(host, **query):
    return [(entry["kind"], entry["session"]["id"]) for entry in host.get("/inbox", **query)]


def test_the_inbox_holds_each_kind_in_order_until_it_is_dealt_with(stand_in_host):
    host = stand_in_host
    finished = settled(host, "[[think Hm]] [[say All green]]")
    failed = settled(host, "[[nonsense]]")
    question, approval = settled(host, "[[ask Which?]]"), settled(host, "[[run make]]")
    mark(host, approval, archived=True)

    entries = host.cli_json("inbox")
    assert inbox(host) == [("question", question), ("approval", approval), ("failure", failed), ("finished", finished)]
    assert inbox(host, limit=1) == inbox(host)[:3]
    assert entries[1]["request"] == host.items(approval, "request")[0]
    assert "nonsense is not one of" in entries[2]["preview"]
    assert (entries[3]["preview"], entries[3]["item"]) == ("All green", host.items(finished, "turn")[0]["id"])

    assert "Run a command make" in host.cli("inbox", "--dismiss").stdout
    host.post(f"/sessions/{approval}/answer")
    host.post(f"/sessions/{question}/stop")
    host.wait(approval), host.wait(question)
    assert inbox(host) == [("finished", approval)]


def test_only_an_end_that_the_person_neither_caused_nor_saw_is_unread(stand_in_host):
    host = stand_in_host
    session = settled(host, "[[say One]]")
    first = host.summary(session)["unread"]
    assert mark(host, session, seen=first - 1)["unread"] == first
    assert mark(host, session, seen=10**9)["unread"] is None
    host.send(session, "[[say Two]]")
    host.wait(session)
    assert mark(host, session, seen=first)["unread"] > first

    assert host.send(session, "[[say Three]] [[sleep 60]]")["unread"] is None
    host.until_said(session, "Three")
    assert host.post(f"/sessions/{session}/close")["unread"] is None

    host.send(session, "[[say Four]] [[sleep 60]]")
    host.until_said(session, "Four")
    for process in psutil.Process(host.summary(session)["pid"]).children():
        process.kill()
    [entry] = until(lambda: host.get("/inbox"))
    assert entry["kind"] == "failure"
    assert "The agent has ended" in entry["preview"]

    host.cli("run", "demo", "[[say Watched]]")
    assert inbox(host) == [("failure", session)]


def test_marks_on_a_remote_host_survive_its_death_and_a_silent_host_does_not_hang_the_inbox(fleet):
    hub, far = fleet.hub, fleet.add("far")
    session = settled(hub, "[[say Far]]", host="far")
    before = hub.summary(session)
    hub.cli("rename", session, " Tax 税 ")
    hub.cli("star", "Tax 税")
    after = hub.cli_json("archive", session)
    assert [after[name] for name in MARKS] == ["Tax 税", True, True, before["unread"]]
    assert (after["updated"], after["pid"]) == (before["updated"], before["pid"])
    assert after["revision"] == before["revision"] + 3
    assert mark(hub, session, starred=True) == after
    for bad in ({"title": " "}, {"title": "x" * 201}, {"seen": -1}, {"pinned": True}):
        mark(hub, session, 400, **bad)

    near = settled(hub, "[[say Near]]")
    os.kill(far.process.pid, signal.SIGSTOP)
    assert [entry["preview"] for entry in hub.get("/inbox")] == ["Near", ""]

    far.restart()
    until(lambda: [entry["preview"] for entry in hub.get("/inbox")] == ["Near", "Far"])
    [listed] = [listed for listed in hub.cli_json("ls") if listed["id"] != near]
    assert [listed[name] for name in MARKS] == [after[name] for name in MARKS]
    assert not hub.cli_json("star", session, "--undo")["starred"]
    assert not hub.send(session, "[[say Back]]")["archived"]
