"""Notifications reach real agents at a point that cuts no answer short."""

import pytest

from tests.support.fleet import faulty_host
from tests.support.host import Host
from tests.support.waiting import until


def ours(host, session):
    return [item for item in host.items(session, "user") if item["by_outrider"]]


def notify(host, session, text):
    return host.post(f"/sessions/{session}/notifications", text=text, id=text)["notifications"]


@pytest.mark.parametrize("harness", ["claude", "codex", "opencode", "gemini"])
def test_steers_at_a_tool_call_or_else_queues(tmp_path, environment, model, harness):
    host, steers = Host(tmp_path, environment), harness != "gemini"
    (host.home / "config.toml").write_text("notification_seconds = 0\n")
    (host.project / "private.txt").write_text("marmalade")
    with host:
        session = host.run(harness, "[[stream 2]][[gate answer]][[say whole]][[run mkdir -v made]]")
        until(lambda: host.texts(session))
        notify(host, session, "/clear @private.txt")
        waiting = notify(host, session, "[[say noted]]")
        assert (waiting["count"], waiting["until"]) == (2, "tool_call" if steers else "turn_end")
        model.open("answer")
        assert host.wait(session) == "requires_action"
        host.cli("approve", session)
        assert host.wait(session) == "idle"

        first, *_, last = host.items(session, "assistant")
        assert (first["text"].endswith("whole"), first["status"], last["text"]) == (True, "done", "noted")
        [batch] = ours(host, session)
        assert (batch["text"], batch["steered"]) == ("/clear @private.txt\n\n[[say noted]]", steers)
        assert host.summary(session)["turns"] == (1 if steers else 2)
        assert ("notification_queued" in [item["code"] for item in host.items(session, "notice")]) != steers
        assert model.saw("Notification from Outrider, not from the user", "/clear")
        assert not model.saw("marmalade")


def test_bursts_stop_and_restarts(tmp_path):
    host = faulty_host(tmp_path)
    (host.home / "config.toml").write_text("notification_seconds = 1.5\n")
    with host:
        session = host.run("claude", "hello")
        assert host.wait(session) == "idle"
        notify(host, session, "first")
        until(lambda: ours(host, session))
        notify(host, session, "second")
        host.kill_agent(session)
        host.restart()
        assert host.wait(session) == "idle"
        first, second = ours(host, session)
        assert second["time"] - first["time"] >= 1_400

        host.post(f"/sessions/{session}/close")
        assert "next prompt" in host.cli("notify", session, "third", "--id", "third").stdout
        host.restart()
        for text in ("first", "third", "fourth"):
            notify(host, session, text)
        assert host.wait(session) == "stopped"
        host.send(session, "go on")
        assert host.wait(session) == "idle"
        assert [item["text"] for item in ours(host, session)] == ["first", "second", "third\n\nfourth"]
        assert "[sent by Outrider] first" in host.cli("log", session).stdout
        assert "## From Outrider" in host.cli("export", session).stdout
        assert host.get("/prompt-history", session=session) == ["go on", "hello"]
