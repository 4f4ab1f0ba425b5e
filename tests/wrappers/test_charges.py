"""The corners of charging that the real agents do not reach on demand."""

import json
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.wrappers.acp_peer import Peer
from wrappers import store_charges
from wrappers.claude import CLAUDE
from wrappers.codex.charges import stored_charges
from wrappers.store_charges import Place

TIME = "2026-01-02T03:04:05.000Z"


def test_an_acp_turn_is_charged_its_usage_and_what_the_cost_grew_by():
    peer = Peer().begin()
    for amount in (0.5, 2):
        peer.update("usage_update", used=1, size=9, cost={"amount": amount, "currency": "USD"})
        usage = {"inputTokens": 10, "cachedReadTokens": 4, "outputTokens": 3, "totalTokens": 13}
        peer.result(stopReason="cancelled", usage=usage)
        peer.prompt()
    peer.result(stopReason="end_turn")
    first, second, silent = peer.charges
    assert (silent.input, silent.cost_usd) == (None, None)
    assert (first.cost_usd, second.cost_usd) == (0.5, 1.5) and first.key != second.key
    assert (second.counts, second.reasoning, second.request) == ((6, 4, 0, 3, 0), None, False)


def test_the_cost_that_an_acp_agent_resumes_with_is_not_charged_again():
    peer = Peer(conversation="s1").initialize(sessionCapabilities={"resume": {}})
    peer.result()
    for amount in (7, 8):
        peer.prompt().update("usage_update", used=1, size=9, cost={"amount": amount, "currency": "USD"})
        peer.result(stopReason="end_turn")
    assert [charge.cost_usd for charge in peer.charges] == [None, 1]


def test_an_older_rollout_is_charged_by_its_counts_less_the_repeats():
    def count(total):
        last = {"input_tokens": 7, "cached_input_tokens": 2, "output_tokens": 3, "reasoning_output_tokens": 1}
        info = {"last_token_usage": last | {"total_tokens": 10}, "total_token_usage": {"total_tokens": total}}
        return "event_msg", {"type": "token_count", "info": info}

    def charged(*records):
        place, opening = Place(), [("session_meta", {"id": "t"}), ("turn_context", {"turn_id": "a", "model": "m"})]
        lines = (json.dumps({"timestamp": TIME, "type": kind, "payload": it}) for kind, it in (*opening, *records))
        return [charge for line in lines for charge in stored_charges("t", line.encode(), place)]

    found = charged(count(10), ("turn_context", {"turn_id": "b", "model": "n"}), count(10), count(20))
    assert [(each.key, each.model, each.counts) for each in found] == [
        ("a/10", "m", (5, 2, 0, 2, 1)),
        ("b/20", "n", (5, 2, 0, 2, 1)),
    ]
    assert [each.key for each in charged(count(50), count(60))] == ["a/60"]  # a fork inherits the first


def answer(name, tokens):
    message = {"id": name, "model": "m", "usage": {"input_tokens": tokens}}
    return json.dumps({"type": "assistant", "timestamp": TIME, "message": message}) + "\n"


@settings(max_examples=60)
@given(steps=st.lists(st.sampled_from(["main", "child", "junk", "rewrite", "read"]), max_size=15), cut=st.floats(0, 1))
def test_reading_on_in_small_batches_misses_and_repeats_nothing(tmp_path_factory, steps, cut):
    main = tmp_path_factory.mktemp("project") / "talk.jsonl"
    child = main.parent / "talk/subagents/agent-1.jsonl"
    child.parent.mkdir(parents=True), main.touch()
    reader, cursor, due = CLAUDE.store_reader({}), "", set()

    def read_on():
        nonlocal cursor
        keys, more = [], True
        while more:
            with patch.object(store_charges, "BATCH_CHARGES", 2):
                batch = reader.charges(str(main), cursor)
            assert len(batch.charges) <= 2
            keys, cursor, more = keys + [charge.key for charge in batch.charges], batch.cursor, batch.more
        assert sorted(keys) == sorted(due)
        due.clear()

    for number, step in enumerate(steps):
        key = f"{step}-{number}"
        line = answer(key, "many" if step == "junk" else 1)
        if step == "rewrite":
            main.write_text(line)
            due -= {each for each in due if not each.startswith("child")}
        else:
            with (child if step == "child" else main).open("a") as file:
                file.write(line[: (torn := int((len(line) - 1) * cut))]), file.flush()
                if step == "read":
                    read_on()
                file.write(line[torn:])
        due |= set() if step == "junk" else {key}
    read_on()
