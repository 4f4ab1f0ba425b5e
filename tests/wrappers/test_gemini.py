"""Gemini CLI's quirks: on the real one, and played by a peer where it does not show them on demand."""

from tests.wrappers.acp_peer import Peer
from wrappers.gemini import GEMINI
from wrappers.timeline.items import Answer, Assistant, Notice, Reasoning, Request


def test_an_untrusted_folder_and_a_chosen_model_work(host):
    del host.environment["GEMINI_CLI_TRUST_WORKSPACE"]
    session = host.restart().run("gemini", "[[run touch made]]", model="gemini-2.5-flash")
    assert host.wait(session) == "requires_action"
    host.post(f"/sessions/{session}/answer", decision="once")
    assert host.wait(session) == "idle"
    assert (host.project / "made").exists()
    assert "flash" in host.summary(session)["agent"]["model"]


def test_allowing_all_edits_changes_the_mode_and_errors_are_plain(host):
    session = host.run("gemini", "[[write one 1]] [[write two 2]] [[fail 401]]")
    assert host.wait(session) == "requires_action"
    host.post(f"/sessions/{session}/answer", decision="always")
    assert host.wait(session) == "failed"
    summary = host.summary(session)
    assert (summary["agent"]["mode"], host.texts(session)) == ("autoEdit", [])
    assert (host.project / "two").exists()
    assert summary["failure"]["text"].endswith("\nscripted failure 401 (401)")


def test_always_is_the_narrowest_option_that_is_not_saved():
    peer = Peer(GEMINI).begin()
    ids = ("proceed_always_and_save", "proceed_always_server", "proceed_always_tool")
    options = [{"optionId": id, "name": id, "kind": "allow_always"} for id in ids]
    peer.request("session/request_permission", toolCall={"toolCallId": "mcp_web_ping__1"}, options=options)
    assert peer.items(Request)[0].title == "Use mcp_web_ping"
    peer.answer(Answer("always"))
    assert peer.written[-1]["result"]["outcome"]["optionId"] == "proceed_always_tool"


def test_an_answer_that_broke_off_is_not_joined_to_its_retry():
    peer = Peer(GEMINI).begin()
    peer.say("half")
    peer.say("Retrying", "agent_thought_chunk", _meta={"retry": True})
    peer.say("whole")
    assert [(item.text, item.status) for item in peer.items(Assistant)] == [("half", "interrupted"), ("whole", "open")]
    assert ([notice.code for notice in peer.items(Notice)], peer.items(Reasoning)) == (["retrying"], [])


def test_a_folder_that_its_file_tools_would_mistake_gets_a_warning():
    assert "/my project" in Peer(GEMINI, "/my%20project").items(Notice)[0].text
