"""Gemini CLI's quirks that need a setting or a failure which the real one does not show on demand."""

from tests.wrappers.acp_peer import Peer
from wrappers.gemini import GEMINI
from wrappers.timeline.items import Answer, Assistant, Notice, Reasoning, Request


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
