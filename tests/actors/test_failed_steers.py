"""Steers that the real agents do not take."""

import pytest

from tests.support.waiting import until


@pytest.mark.parametrize(
    ("harness", "text", "reason"),
    [("codex", "x" * 1_100_000, "maximum length"), ("opencode", "/unknown", "slash command")],
    ids=["codex", "opencode"],
)
def test_a_refused_steer_returns_to_its_place(host, harness, text, reason):
    session = host.run(harness, "[[run touch file]]")
    assert host.wait(session) == "requires_action"
    for id, queued in {"a": "one", "b": text, "c": "three"}.items():
        host.send(session, queued, id=id)
    host.post(f"/sessions/{session}/queue/b/steer")

    until(lambda: any(reason in notice for notice in host.texts(session, "notice")))
    assert [entry["id"] for entry in host.summary(session)["queue"]] == ["a", "b", "c"]
    assert len(host.items(session, "user")) == 1


def test_stop_prints_a_steer_that_was_dropped_unread(host):
    session = host.run("claude", "[[run touch file]]")
    assert host.wait(session) == "requires_action"
    host.send(session, "steered", steer=True)
    host.send(session, "queued")
    assert host.cli_json("stop", session)["not_sent"] == ["steered", "queued"]
    assert host.cli_json("stop", session)["not_sent"] == []
