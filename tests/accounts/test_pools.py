"""Pools, with real agents that run into the scripted model's limits."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.accounts.choice import Member, best, reachable
from actors.accounts.shapes import Pool
from actors.quota.shapes import AccountQuota
from gateway.placement import Candidate, with_quota
from tests.accounts.rig import add_claude_login, add_key, notices, put_pool
from tests.support.waiting import until


def accounts_of(host, session):
    return [(turn["account"], turn["outcome"]) for turn in host.items(session, "turn")]


@pytest.mark.parametrize("harness", ["claude", "codex"])
def test_a_conversation_continues_through_a_pool(host, model, harness):
    one, two = (add_claude_login(host, name) if harness == "claude" else add_key(host, harness, name) for name in "ab")
    put_pool(host, harness, "a", "b", move=True)
    model.limit(one)
    session = host.run(harness, "marmalade", account="team")
    host.send(session, "[[say queued behind it]]")
    host.until_said(session, "queued behind it")
    host.wait(session)
    assert accounts_of(host, session) == [("a", "failed"), ("b", "completed"), ("b", "completed")]
    assert set(model.keys) == {two}
    assert model.saw("marmalade", "Automatic message from Outrider")
    assert "moves to b" in notices(host, session, "account_moved")[0]
    assert host.summary(host.run(harness, account="team"))["account"] == "b"


def test_a_blocked_pool_waits_for_its_earliest_reset_and_spares_a_metered_key(host, model):
    late, early = add_claude_login(host, "late"), add_claude_login(host, "early")
    add_key(host, "claude", "metered")
    put_pool(host, "claude", "early", "late", "metered", move=True)
    model.limit(late)
    reset = model.limit(early, seconds=1800)
    session = host.run("claude", "hello", account="team")
    told = until(lambda: notices(host, session, "pool_blocked"))[0]
    assert all(words in told for words in ("early: blocked until", "late: blocked until", "metered: room unknown"))
    assert host.summary(session)["quota_wait"]["resets_at"] == reset
    assert model.keys == []

    host.restart()
    put_pool(host, "claude", "early", "late", "metered", move=True, to_metered=True)
    host.post(f"/sessions/{session}/quota-wait/try")
    until(lambda: accounts_of(host, session)[-1] == ("metered", "completed"), lambda: host.items(session)[-4:])


def test_a_pool_moves_nothing_unless_asked_but_the_person_can(host, model):
    one, two = add_key(host, "codex", "a"), add_key(host, "codex", "b")
    put_pool(host, "codex", "a", "b")
    model.limit(one)
    session = host.run("codex", "hello", account="team")
    assert "does not let" in until(lambda: notices(host, session, "pool_blocked"))[0]
    assert model.keys == []
    host.cli("account", "use", session, "b")
    until(lambda: model.keys == [two])


def member(name, room, kind="login", problem=None, until=None):
    quota = AccountQuota(harness="any", account=name, host=None, room=room, blocked=room == 0, blocked_until=until)
    return Member(kind, quota, problem)


def test_unknown_room_is_neither_none_nor_all_and_order_breaks_ties():
    assert best([member("unknown", None), member("fresh", 0.9)]).name == "fresh"
    assert best([member("low", 0.1), member("unknown", None), member("also", None)]).name == "unknown"
    assert best([member("metered", None, "key"), member("low", 0.1)]).name == "low"
    assert best([member("a", 0, until=9), member("b", 0, until=5), member("c", 1, problem="out")]).name == "b"


def test_placement_prefers_room_and_puts_a_blocked_host_last():
    hosts = {"roomy": (0, 0.9), "unknown": (0, None), "nearly spent": (0, 0.1), "idle but blocked": (5, 0)}
    rated = [with_quota(Candidate(name, True, "", score), member("a", room)) for name, (score, room) in hosts.items()]
    assert [each.host for each in sorted(rated, key=lambda each: each.score)] == list(hosts)[::-1]


@given(
    st.lists(st.tuples(st.sampled_from([None, 0, 0.3, 1]), st.sampled_from(["key", "login", "default"])), min_size=1)
)
def test_a_subscription_never_reaches_what_may_be_metered_unasked(drawn):
    members = [member(str(number), room, kind) for number, (room, kind) in enumerate(drawn)]
    current = member("mine", 0)
    assert {each.kind for each in reachable(Pool("any", "team", (), move=True), members, current)} <= {"login"}
    assert reachable(Pool("any", "team", ()), members, current) == [current]
