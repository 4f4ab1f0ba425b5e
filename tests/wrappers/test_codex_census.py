"""Holds the wrapper against the schema that the real binary prints. It covers what no script can provoke."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.codex import Bench
from tests.support.schemas.codex import protocol
from wrappers.codex import CODEX, limits
from wrappers.codex.census import QUIET_ITEMS, QUIET_NOTIFICATIONS, REFUSED_REQUESTS
from wrappers.codex.items import TRANSLATIONS, plain_command
from wrappers.codex.notices import NOTICES
from wrappers.codex.requests import KINDS
from wrappers.codex.state import CodexState
from wrappers.codex.wrapper import DELTAS, CodexWrapper
from wrappers.harness import Start
from wrappers.timeline.items import Assistant, Notice, Request
from wrappers.timeline.state import TimelineState
from wrappers.timeline.timeline import Timeline

PLACE = {"threadId": "main", "turnId": "turn"}


def in_a_turn():
    bench = Bench(Start("/"), CodexState(main="main"))
    bench.receive({"method": "turn/started", "params": {"threadId": "main", "turn": {"id": "turn"}}})
    return bench


@pytest.fixture
def bench():
    return in_a_turn()


def new_wrapper():
    return CodexWrapper(CODEX, Start("/"), Timeline(TimelineState()), CodexState())


def least(schema):
    return protocol().least(schema, **PLACE)


def item_kinds():
    return protocol().definitions["ThreadItem"]["oneOf"]


def test_every_kind_of_record_has_exactly_one_fate():
    notifications = [*DELTAS, *new_wrapper().handlers, limits.METHOD, *NOTICES, *QUIET_NOTIFICATIONS]
    assert sorted(notifications) == sorted(protocol().methods("ServerNotification"))
    assert sorted([*KINDS, *REFUSED_REQUESTS]) == sorted(protocol().methods("ServerRequest"))
    items = [*TRANSLATIONS, *QUIET_ITEMS, "userMessage", "subAgentActivity", "contextCompaction"]
    assert sorted(items) == sorted(least(kind)["type"] for kind in item_kinds())


def test_every_notification_is_read_with_only_its_required_fields(bench):
    for kind in protocol().methods("ServerNotification").values():
        bench.receive(least(kind))
    assert not bench.timeline.state.unknown


def test_every_rendered_item_shows_once_and_closes():
    for kind in item_kinds():
        bench, item = in_a_turn(), least(kind)
        item |= {"reasoning": {"summary": ["text"]}}.get(item["type"], {})
        for method in ("item/started", "item/completed"):
            bench.receive({"method": method, "params": {**PLACE, "item": item}})
        assert len(bench.items()) == (item["type"] in (*TRANSLATIONS, "contextCompaction")), item
        assert not bench.timeline.open_items()
        assert not bench.timeline.state.unknown


def test_every_request_gets_a_reply_in_its_own_shape_for_every_choice(bench):
    for method, kind in protocol().methods("ServerRequest").items():
        request = {**least(kind), "id": method}
        bench.receive(request)
        if shown := [*bench.timeline.requests().values()]:
            for choice in shown[0].choices:
                bench.receive(request)
                bench.answer(choice.decision)
        else:
            assert method in bench.items(Notice)[-1].text
        assert bench.sent[-1]["id"] == method
    assert len(bench.items(Notice)) == len(REFUSED_REQUESTS) + 1  # and an elicitation that needs a device's signature


def test_a_link_from_an_mcp_server_is_shown(bench):
    params = {**PLACE, "serverName": "shop", "mode": "url", "message": "Pay", "url": "https://shop.example/pay"}
    bench.receive({"id": 0, "method": "mcpServer/elicitation/request", "params": params})
    assert bench.answer().text == "https://shop.example/pay"
    assert bench.sent[-1]["result"]["action"] == "accept"


def test_what_is_unknown_is_counted_and_never_left_waiting(bench):
    bench.receive({"method": "new/thing", "params": {}})
    bench.receive({"method": "item/started", "params": {**PLACE, "item": {"type": "hologram", "id": "1"}}})
    bench.receive({"id": 7, "method": "new/question", "params": {}})
    assert bench.timeline.state.unknown == {"new/thing": 1, "item hologram": 1, "new/question": 1}
    assert [(record["id"], "error" in record) for record in bench.sent] == [(7, True)]
    assert not bench.items(Request)


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("/bin/bash -lc 'echo \"a b\"'", 'echo "a b"'),
        ("/usr/bin/zsh -c ls", "ls"),
        ("./bash -lc ls", "./bash -lc ls"),
        ("/bin/bash -lc ls more", "/bin/bash -lc ls more"),
        ("/bin/bash -lc 'open", "/bin/bash -lc 'open"),
    ],
)
def test_only_the_systems_own_shell_is_taken_off_a_command(command, shown):
    assert plain_command(command) == shown


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["main", "one", "two"]), st.text(min_size=1))))
def test_threads_that_use_one_item_id_keep_their_words_apart(deltas):
    bench, expected = in_a_turn(), {}
    for thread, text in deltas:
        if thread not in expected:
            item = {"type": "agentMessage", "id": "same", "text": ""}
            bench.receive({"method": "item/started", "params": {"threadId": thread, "item": item}})
        bench.receive(
            {"method": "item/agentMessage/delta", "params": {"threadId": thread, "itemId": "same", "delta": text}}
        )
        expected[thread] = expected.get(thread, "") + text
    shown = [(item.text, item.parent is None) for item in bench.items(Assistant)]
    assert shown == [(text, thread == "main") for thread, text in expected.items()]
