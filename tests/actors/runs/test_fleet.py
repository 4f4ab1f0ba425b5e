"""Runs whose parent and child are on two hosts, neither of them the hub."""

import pytest

from tests.support.runs import (
    UNASKED,
    allow,
    attempt,
    delegates,
    ended,
    held_by,
    reports,
    results_given,
    runs_of,
    start,
    until_attempt,
    until_delivered,
)
from tests.support.waiting import until


@pytest.fixture
def hosts(fleet):
    return fleet.hub, fleet.add("laptop"), fleet.add("server", '[runs]\ntrusted_hosts = ["laptop"]')


def until_closed(host, session):
    until(lambda: host.summary(session)["state"] == "stopped", lambda: host.items(session))


def test_a_run_survives_the_death_of_each_host_and_its_result_comes_once(hosts, tmp_path):
    hub, laptop, server = hosts
    for victim, brought_by in (server, "tool"), (hub, "tool"), (laptop, "user"):
        gate = tmp_path / f"gate-{victim.name}"
        parent = laptop.run("claude", delegates(reports(held_by(gate)), host="server"), settings=UNASKED)
        [run] = runs_of(laptop, parent)
        session = until_attempt(laptop, run, state="running")["session"]
        server.until_said(session, "begun")

        victim.kill()
        if victim is not server:  # the child finishes meanwhile
            gate.touch()
            until_closed(server, session)
        victim.start()
        gate.touch()

        until_delivered(laptop, run)
        assert laptop.wait(parent) == "idle"
        assert [(kind, result["state"]) for kind, result in results_given(laptop, parent)] == [
            (brought_by, "completed")
        ]
        [card] = laptop.items(parent, "run")
        assert (card["state"], card["host"], card["session"]) == ("completed", "server", session)
        assert len(server.items(session, "user")) == 1
    hub.until_host("laptop")
    assert [run["attempts"][0]["permission"] for run in hub.get("/runs")["runs"]] == ["ask"] * 3


def test_stop_cancels_the_whole_family_also_on_a_host_that_is_away(hosts, tmp_path):
    hub, laptop, server = hosts
    waits = f"python {held_by(tmp_path / 'never')}"
    parent = laptop.run("claude", delegates(waits, host="server"), settings=UNASKED)
    [run] = runs_of(laptop, parent)
    child = until_attempt(laptop, run, state="running")["session"]
    below = start(server, waits, child, host="hub")
    grandchild = allow(hub, server, below)
    server.until_said(child, "begun")

    server.kill()
    laptop.post(f"/sessions/{parent}/stop")
    assert ended(laptop, run)["failure"]["code"] == "parent_stopped"
    assert not attempt(laptop, run)["released"]
    laptop.restart()
    server.start()

    assert until_attempt(laptop, run, released=True)["output"] == "begun"
    assert ended(server, below)["state"] == "cancelled"
    until_closed(server, child)
    until_closed(hub, grandchild)
    until_delivered(laptop, run)
    assert laptop.summary(parent)["notifications"] is None
