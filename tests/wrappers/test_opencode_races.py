"""OpenCode speaks on two channels. These are the orders that the real one takes only now and then."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.wrappers.acp_peer import SESSION, Peer
from wrappers.effects import GiveUp, HttpCall
from wrappers.opencode import OPENCODE
from wrappers.opencode.launch import with_plugin
from wrappers.timeline.items import Answer, Notice, Request, Tool, Turn

UNUSED = {"tokens": {"input": 0, "output": 0, "reasoning": 0, "cache": {"read": 0, "write": 0}}, "cost": 0}


def permission(id, session="sub-agent"):
    return {"id": id, "sessionID": session, "permission": "bash", "patterns": ["make"], "tool": {"callID": "c1"}}


def event(peer, name, properties):
    peer.do("http_event", {"payload": {"type": name, "properties": properties}})


def give_totals(peer, status=200):
    peer.do("http_reply", "sub-agents", status, [])
    peer.do("http_reply", "session", status, UNUSED)


def calls(peer):
    return [effect.purpose for effect in peer.effects if isinstance(effect, HttpCall)]


@pytest.fixture
def peer():
    peer = Peer(OPENCODE)
    peer.send(method="_outrider/asking")
    peer.initialize().result(sessionId=SESSION)
    give_totals(peer)
    peer.effects.clear()
    return peer.prompt()


def test_reconnecting_neither_doubles_nor_revives_nor_loses_a_request(peer):
    for id in ("answered", "kept", "gone"):
        event(peer, "permission.asked", permission(id))
    peer.do("http_connected")
    peer.answer(Answer())
    event(peer, "permission.asked", permission("newer than the list"))
    peer.do("http_reply", "question", 200, [])
    peer.do("http_reply", "permission", 200, [permission(id) for id in ("answered", "kept", "missed")])
    assert [request.status for request in peer.items(Request)] == ["answered", "open", "withdrawn", "open", "open"]


def test_a_request_waits_for_its_tool_call(peer):
    event(peer, "permission.asked", permission("p", SESSION))
    peer.update("tool_call", toolCallId="c1", title="bash")
    assert [type(item) for item in peer.by_id.values()] == [Tool, Request]


def test_the_acp_copy_is_cancelled_only_after_the_answer_has_worked(peer):
    peer.update("tool_call", toolCallId="c1", title="bash")
    peer.ask_permission("allow_once")
    event(peer, "permission.asked", permission("p", SESSION))
    peer.answer(Answer())
    assert "result" not in peer.written[-1]
    peer.update("tool_call_update", toolCallId="c1", status="completed")
    assert peer.written[-1]["result"] == {"outcome": {"outcome": "cancelled"}}


def test_an_answer_that_was_lost_is_asked_again(peer):
    event(peer, "permission.asked", permission("p"))
    peer.answer(Answer())
    peer.do("http_reply", "answer p", 0, None)
    peer.do("http_reply", "permission", 200, [permission("p")])
    assert (peer.items(Notice)[0].code, list(peer.timeline.requests())) == ("answer_lost", ["p"])


def test_a_stopped_turn_ends_only_after_its_last_abort(peer):
    peer.do("interrupt")
    event(peer, "session.status", {"status": {"type": "busy"}})
    peer.do("http_reply", "abort", 200, True)
    peer.result(stopReason="end_turn", usage={})
    assert calls(peer) == ["abort", "abort"]
    peer.do("http_reply", "abort", 200, True)
    assert calls(peer)[-1] == "sub-agents"
    give_totals(peer)
    assert peer.items(Turn)[0].outcome == "interrupted"


def test_a_turn_ends_without_its_accounts(peer):
    peer.result(stopReason="end_turn", usage={})
    give_totals(peer, status=0)
    assert [(turn.outcome, turn.usage) for turn in peer.items(Turn)] == [("completed", None)]


def test_a_folder_that_opencode_would_mistake_for_another_is_refused():
    peer = Peer(OPENCODE, "/my%20project")
    assert "/my project" in peer.items(Notice)[0].text
    assert (peer.effects, peer.written) == ([GiveUp()], [])


@settings(max_examples=60)
@given(st.text('ab/*,]}"\\\n '))
def test_inline_configuration_keeps_its_values_and_may_have_comments(text):
    jsonc = f'{{ // a "note"\n "model": {json.dumps(text)}, /* , */ "plugin": ["theirs",], }}'
    config = json.loads(with_plugin(jsonc, []))
    assert (config["model"], config["plugin"][0], len(config["plugin"])) == (text, "theirs", 2)
