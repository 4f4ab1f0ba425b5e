"""Generic ACP, in the corners that OpenCode, Gemini and the demo do not reach."""

import re
import subprocess
import sys
from pathlib import Path
from typing import get_args

import pytest
from acp import meta, schema
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import astuple

from tests.wrappers.acp_peer import SESSION, Peer
from wrappers.acp import KNOWN_AGENTS
from wrappers.acp.content import usage_of
from wrappers.acp.updates import QUIET, RENDERED
from wrappers.effects import GiveUp
from wrappers.harness import Start
from wrappers.prompt import Image
from wrappers.timeline.items import Answer, Assistant, Notice, Plan, Request, Tool, Turn, Usage
from wrappers.timeline.operations import Append
from wrappers.wrapper import InvalidAnswer

ROOT = Path(__file__).parents[2]
UPDATES = {
    model.model_fields["session_update"].default
    for model in get_args(schema.SessionNotification.model_fields["update"].annotation)
}
CANCELLED = {"outcome": {"outcome": "cancelled"}}
quick = settings(max_examples=60)


def census(fate):
    row = re.search(rf"^\| {fate} \|(.*)", (ROOT / "docs/harnesses/acp.md").read_text(), re.MULTILINE)
    return set(re.findall("`(.+?)`", row[1]))


def output(text):
    return [{"type": "content", "content": {"type": "text", "text": text}}]


def test_descriptors_import_no_wrapper():
    code = "import sys, wrappers.acp, wrappers.demo, wrappers.gemini, wrappers.opencode; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).split()
    assert "wrappers.opencode" in modules
    assert "wrappers.wrapper" not in modules


def test_the_census_covers_the_schema():
    assert (census("Rendered"), census("Quiet")) == (set(RENDERED), QUIET)
    assert census("Counted") == UPDATES - set(RENDERED) - QUIET
    methods = census("Handled") | census("Refused") | census("Counted notifications")
    assert methods == {*meta.CLIENT_METHODS.values(), *meta.PROTOCOL_METHODS.values()}


def test_what_is_not_offered_is_counted_or_refused_visibly():
    peer = Peer().begin()
    for kind in census("Counted") | QUIET:
        peer.update(kind)
    for method in census("Counted notifications"):
        peer.send(method=method, params={})
    assert not peer.by_id
    for method in census("Refused"):
        peer.request(method, id=method)
        assert (peer.written[-1]["id"], peer.written[-1]["error"]["code"]) == (method, -32601)
        assert method in peer.items(Notice)[-1].text
    counted = {name.removeprefix("session/update ") for name in peer.timeline.state.unknown}
    assert counted == census("Counted") | census("Refused") | census("Counted notifications")


def test_goose_is_made_to_ask_unless_a_mode_is_chosen(tmp_path):
    goose = next(agent for agent in KNOWN_AGENTS if agent.id == "goose")

    def added(**environment):
        return goose.launch(Start("/project"), {"HOME": str(tmp_path), **environment}).environment

    assert (added(), added(GOOSE_MODE="auto")) == ({"GOOSE_MODE": "approve"}, {})
    (tmp_path / ".config/goose").mkdir(parents=True)
    (tmp_path / ".config/goose/config.yaml").write_text("GOOSE_MODE: chat\n")
    assert added() == {}


# The handshake


def test_a_loaded_conversation_is_not_shown_again():
    peer = Peer(conversation=SESSION).initialize(loadSession=True)
    assert peer.last_call["method"] == "session/load"
    peer.say("old words")
    peer.send(id=peer.last_call["id"], result=None)
    assert peer.timeline.facts.ready
    assert not peer.by_id


@pytest.mark.parametrize("capabilities", [{}, {"sessionCapabilities": {"resume": {}}}])
def test_an_agent_that_cannot_resume_says_so_and_starts_afresh(capabilities):
    peer = Peer(conversation="gone").initialize(**capabilities)
    if capabilities:
        peer.error(-32002, "no such session")
    assert peer.last_call["method"] == "session/new"
    assert [notice.code for notice in peer.items(Notice)] == ["not_resumed"]


def test_being_logged_out_does_not_cost_the_conversation():
    peer = Peer(conversation=SESSION).initialize(loadSession=True)
    peer.error(-32000, "Authentication required")
    assert ([notice.code for notice in peer.items(Notice)], peer.effects) == (["not_logged_in"], [GiveUp()])


@pytest.mark.parametrize("resumable", [True, False])
def test_a_conversation_is_named_only_once_it_could_be_resumed(resumable):
    peer = Peer().begin(loadSession=resumable)
    assert peer.timeline.facts.conversation is None
    peer.say("hello")
    assert peer.timeline.facts.conversation == (SESSION if resumable else None)


@pytest.mark.parametrize(
    ("offer", "method"),
    [
        ({"configOptions": [{"id": "m", "category": "model", "currentValue": "small"}]}, "session/set_config_option"),
        ({"models": {"currentModelId": "small"}}, "session/set_model"),
    ],
)
def test_the_chosen_model_is_set_before_the_agent_is_ready(offer, method):
    peer = Peer(model="large").initialize()
    peer.result(sessionId=SESSION, **offer)
    assert (peer.last_call["method"], peer.timeline.facts.ready) == (method, False)
    assert "large" in peer.last_call["params"].values()
    peer.result()
    assert (peer.timeline.facts.model, peer.timeline.facts.ready) == ("large", True)


def test_a_model_that_cannot_be_chosen_is_not_ignored():
    peer = Peer(model="large").initialize()
    peer.result(sessionId=SESSION)
    assert "cannot use the model large" in peer.items(Notice)[0].text
    assert peer.effects == [GiveUp()]


@pytest.mark.parametrize(("greeting", "words"), [({"protocolVersion": 2}, "version 2"), ({}, "does not follow ACP")])
def test_a_foreign_greeting_ends_the_handshake(greeting, words):
    peer = Peer()
    peer.result(**greeting)
    assert words in peer.items(Notice)[0].text
    assert peer.effects == [GiveUp()]


# Turns


def test_a_prompt_may_be_only_an_image():
    peer = Peer().initialize(promptCapabilities={"image": True})
    peer.result(sessionId=SESSION)
    peer.prompt("", (Image("image/png", b"png"),))
    assert peer.last_call["params"]["prompt"] == [{"type": "image", "mimeType": "image/png", "data": "cG5n"}]


def test_growing_output_is_appended():
    peer = Peer().begin()
    peer.update("tool_call", toolCallId="c", title="make", content=output("one\n"))
    peer.update("tool_call_update", toolCallId="c", title="make", content=output("one\ntwo\n"))
    assert peer.operations[-1] == Append(1, "two\n")
    peer.update("tool_call_update", toolCallId="c", status="failed")
    peer.update("tool_call_update", toolCallId="c", status="in_progress")
    assert [(tool.text, tool.status) for tool in peer.items(Tool)] == [("one\ntwo\n", "failed")]


def test_a_turn_has_one_plan():
    peer = Peer().begin()
    for status in ("pending", "completed"):
        peer.update("plan", entries=[{"content": "a", "priority": "low", "status": status}])
    peer.result(stopReason="end_turn")
    assert [(plan.steps[0].status, plan.status) for plan in peer.items(Plan)] == [("completed", "done")]
    assert peer.timeline.facts.capabilities.plans


def test_an_answer_cut_short_says_so():
    peer = Peer().begin()
    peer.say("half")
    peer.result(stopReason="max_tokens")
    assert (peer.items(Assistant)[0].status, peer.items(Notice)[0].code) == ("interrupted", "max_tokens")


def test_words_outside_a_turn_are_kept_and_closed():
    peer = Peer().begin()
    peer.result(stopReason="end_turn")
    peer.say("late")
    assert [(answer.text, answer.status) for answer in peer.items(Assistant)] == [("late", "done")]
    assert len(peer.items(Turn)) == 1


@quick
@given(st.tuples(*[st.integers(0, 10**6)] * 5), st.booleans())
def test_no_token_is_counted_twice(counts, nested):
    fresh, read, written, said, thought = counts
    reported = {
        "inputTokens": fresh + (read + written) * nested,
        "cachedReadTokens": read,
        "cachedWriteTokens": written,
        "outputTokens": said + thought * nested,
        "thoughtTokens": thought,
        "totalTokens": sum(counts),
    }
    assert astuple(usage_of(reported)) == counts


def test_a_count_that_is_not_given_stays_unknown():
    assert usage_of({"totalTokens": 9, "outputTokens": 2}) == Usage(output=2)


junk = st.none() | st.integers(-2, 2) | st.sampled_from(["", "x", "completed", "text", [], {}, [{}], {"type": "text"}])
plausible = {
    "toolCallId": st.sampled_from("ab"),
    "content": st.sampled_from([{"type": "text", "text": "hi"}, {"type": "image"}, output("out")]),
    "entries": st.just([{"content": "a", "status": "pending"}]),
}
fields = ("messageId", "title", "name", "kind", "status", "rawInput", "rawOutput", "used", "size", "currentModeId")
updates = st.fixed_dictionaries(
    {name: value | junk for name, value in plausible.items()}, optional=dict.fromkeys((*fields, "severity"), junk)
)


@quick
@given(st.lists(st.tuples(st.sampled_from(sorted(RENDERED)), updates), max_size=12))
def test_any_updates_leave_a_state_that_loads_and_a_turn_that_closes(sequence):
    peer = Peer().begin()
    for kind, update in sequence:
        peer.send(method="session/update", params={"sessionId": SESSION, "update": {**update, "sessionUpdate": kind}})
    peer.result(stopReason="end_turn")
    assert [turn.outcome for turn in peer.items(Turn)] == ["completed"]
    assert all(getattr(item, "status", None) != "open" for item in peer.by_id.values())


# Requests


def test_an_approval_shows_the_command_and_warns_how_far_always_may_reach():
    peer = Peer().begin()
    peer.ask_permission("allow_always", "allow_once", "reject_once")
    (request,) = peer.items(Request)
    assert request.text == "rm -r build"
    assert "beyond this session" in request.choices[1].label
    peer.answer(Answer("always"))
    assert peer.written[-1]["result"]["outcome"]["optionId"] == "allow_always-id"


def test_a_denial_is_never_for_ever():
    peer = Peer().begin()
    peer.ask_permission("allow_once", "reject_always")
    assert [choice.decision for choice in peer.items(Request)[0].choices] == ["once", "deny"]
    peer.answer(Answer("deny"))
    assert peer.written[-1]["result"] == CANCELLED
    peer.result(stopReason="end_turn")
    assert peer.items(Tool)[0].status == "denied"


def test_a_request_that_crosses_a_stop_is_cancelled_unseen():
    peer = Peer().begin()
    peer.do("interrupt")
    peer.ask_permission("allow_once")
    assert (peer.written[-1]["result"], peer.items(Request)) == (CANCELLED, [])
    peer.error(-32603, "aborted")
    assert (peer.items(Turn)[0].outcome, peer.items(Notice)) == ("interrupted", [])


def test_an_agent_can_take_a_request_back():
    peer = Peer().begin()
    peer.ask_permission("allow_once", id=7)
    peer.send(method="$/cancel_request", params={"requestId": 7})
    assert (peer.written[-1]["id"], peer.items(Request)[0].status) == (7, "withdrawn")


@pytest.fixture
def form():
    properties = {
        "count": {"type": "integer", "minimum": 1, "maximum": 9},
        "sure": {"type": "boolean"},
        "parts": {"type": "array", "items": {"anyOf": [{"const": "a", "title": "A"}, {"const": "b", "title": "B"}]}},
        "note": {"type": "string"},
    }
    peer = Peer().begin()
    requested = {"properties": properties, "required": ["count"]}
    peer.request("elicitation/create", mode="form", message="Set up", requestedSchema=requested)
    return peer


def test_a_form_is_answered_in_its_own_types(form):
    assert [question.optional for question in form.items(Request)[0].questions] == [False, True, True, True]
    form.answer(Answer(answers={"count": ("3",), "sure": ("No",), "parts": ("A", "B")}))
    assert form.written[-1]["result"]["content"] == {"count": 3, "sure": False, "parts": ["a", "b"]}


@pytest.mark.parametrize("count", ["three", "1.5", "0", "10"])
def test_a_wrong_answer_leaves_the_form_open(form, count):
    with pytest.raises(InvalidAnswer, match="count must be"):
        form.answer(Answer(answers={"count": (count,)}))
    form.answer(Answer("deny"))
    assert form.written[-1]["result"] == {"action": "decline"}
