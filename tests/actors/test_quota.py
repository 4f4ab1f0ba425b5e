"""The quota engine: its estimate, its merging, the agents' signals, and the alarms."""

import asyncio
import time
from queue import SimpleQueue

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from actors.clock import now
from actors.quota import alarms
from actors.quota.estimate import LOOK_BACK, Sample, runs_out_at
from actors.quota.knowledge import BLOCKED_WITHOUT_RESET, Knowledge, Outcome, Series, describe, merge
from actors.quota.messages import ALARMS, ContinueIfDue, SetAlarm
from actors.quota.settings import AutoResume
from actors.session.conversation import Conversation
from actors.session.quota_news import REPEAT_AFTER, QuotaNews
from actors.session.record import Record
from bus.actor import LoopActor, handler
from bus.node import Node
from tests.support.waiting import PATIENCE, until
from wrappers.gemini import errors as gemini
from wrappers.timeline.quota import Window

MINUTE, HOUR = 60_000, 3_600_000
times = st.integers(0, 2 * HOUR)
shares = st.integers(0, 120).map(lambda percent: percent / 100)


def read(at, used, resets_at=5 * HOUR, account="work"):
    return Knowledge("claude", account, (Series(Window("5h", used, resets_at, 300), at),))


@given(st.lists(st.builds(Sample, times, shares)).map(sorted), st.none() | st.integers(0, 9 * HOUR), times, times)
def test_an_estimate_lies_between_now_and_the_reset_on_any_clock(samples, reset, at, ahead):
    end = runs_out_at(samples, reset, at)
    assert end is None or (at <= end and (reset is None or end < reset))
    shifted = [Sample(each.at + ahead, each.used) for each in samples]
    assert runs_out_at(shifted, None if reset is None else reset + ahead, at + ahead) == (end and end + ahead)


@given(st.integers(2, 50), st.integers(60, 600), st.integers(1, 9))
def test_a_steady_pace_is_carried_on_and_a_pause_puts_the_end_off(minutes, lasts, pause):
    known = read(0, 0.0, None)
    for minute in range(1, minutes):
        known = merge(known, read(minute * MINUTE, minute / lasts, None))
    samples, last = known.series[0].samples(), (minutes - 1) * MINUTE
    assert runs_out_at(samples, None, last) == pytest.approx(lasts * MINUTE, abs=1)
    assert runs_out_at(samples, None, last + pause * MINUTE) > (lasts + pause) * MINUTE
    assert runs_out_at(samples, lasts * MINUTE - 2, last) is None
    assert runs_out_at(samples, None, last + LOOK_BACK) is None


@given(st.lists(st.tuples(times, shares), min_size=1, max_size=150, unique_by=lambda each: each[0]))
def test_the_latest_reading_counts_in_any_order_and_history_is_bounded(readings):
    known = Knowledge("claude", "work")
    for at, used in readings:
        known = merge(known, read(at, used))
    [series] = known.series
    assert (series.at, series.window.used) == max(readings)
    assert len(series.earlier) <= 61
    assert merge(known, known) == known


def test_unknown_is_not_zero_and_a_reset_ends_what_was_known():
    assert describe(Knowledge("claude", "work"), None, 0).room is None
    spent = merge(read(HOUR, 1.0), Knowledge("claude", "work", outcome=Outcome(HOUR, "quota_spent", 5 * HOUR)))
    before, after = (describe(spent, None, at) for at in (5 * HOUR - 1, 5 * HOUR))
    assert (before.room, before.blocked, before.blocked_until) == (0, True, 5 * HOUR)
    assert (after.room, after.blocked, after.trouble) == (None, False, None)
    assert (after.windows[0].used, after.windows[0].has_reset) == (None, True)
    assert merge(spent, read(6 * HOUR, 0.1, 10 * HOUR)).series[0].earlier == ()

    refused = Knowledge("claude", "work", outcome=Outcome(0, "unauthorized"))
    assert [describe(refused, None, at).blocked for at in (1, BLOCKED_WITHOUT_RESET)] == [True, False]


def test_hosts_share_named_accounts_whatever_their_clocks_say(fleet):
    start, reset = now(), now() + 9 * HOUR
    fast, plain = fleet.hub.enrol(fleet.prepare("fast")), fleet.hub.enrol(fleet.prepare("plain"))
    fast.command[3:4] = ["tests.support.skewed_host", "3"]
    known = {
        fast: [read(start + 3 * HOUR - 10 * MINUTE, 0.5, reset), read(start + 3 * HOUR, 0.1, reset, "default")],
        plain: [
            merge(read(start, 1.0, reset), Knowledge("claude", "work", outcome=Outcome(start, "quota_spent", reset)))
        ],
    }
    for host, accounts in known.items():
        (host.home / "quota.json").write_bytes(msgspec.json.encode({host.name: accounts}))
        host.start()
        fleet.hub.until_host(host.name)

    def view(host):
        return [(each["account"], each["host"], each["room"], each["blocked_until"]) for each in host.get("/quota")]

    merged = [("default", "fast", 0.9, None), ("work", None, 0, reset)]
    until(lambda: view(fleet.hub) == view(fast) == merged, lambda: (view(fleet.hub), view(fast)))
    assert view(plain) == merged[1:]
    assert fleet.hub.get("/quota")[1]["windows"][0]["used"] == 1
    assert fast.get("/quota")[1]["read_at"] == pytest.approx(start + 3 * HOUR, abs=MINUTE / 2)


def test_an_unchanged_reading_is_not_told_again():
    class Teller(list):
        node = property(lambda self: self)
        address = staticmethod(str)

        def tell(self, to, message):
            self.append(message.news.series[0].window.used)

    told, conversation = Teller(), Conversation(Record("codex", "/", None, None, 0, 0, ""), {}.get)
    news, timeline = QuotaNews(told, conversation), conversation.timeline
    for step, (used, pause) in enumerate([(0.4, 0), (0.4, 1), (0.4, 1), (0.5, 1), (0.5, 1), (0.5, REPEAT_AFTER)]):
        timeline.now += pause
        timeline.read_quota([Window("5h", used, HOUR + 1_000 * step)])
        news.tell(None)
    assert told == [0.4, 0.5, 0.5]


def test_a_reset_is_believed_once_and_then_pauses_double():
    settings = AutoResume()
    assert settings.next_try(0, HOUR, 0) == settings.next_try(0, HOUR, 3) == HOUR + 5_000
    assert [settings.next_try(HOUR, 1, failures) - HOUR for failures in (0, 1, 2)] == [5_000, 2 * MINUTE, 4 * MINUTE]
    assert [settings.next_try(0, None, failures) for failures in (0, 1, 99)] == [MINUTE, 2 * MINUTE, 2 * HOUR]


@pytest.mark.parametrize(
    ("words", "cause", "reset"),
    [
        ("You have exhausted your capacity. Your quota will reset after 1h2m3s.", "quota_spent", 3_723_000),
        ("You exceeded your current quota. Please retry in 400.5s.", "quota_spent", 400_000),
        ("Your project has exceeded its spending cap.", "credit_spent", None),
        ("Rate limit exceeded. Try again later.", "rate_limited", None),
    ],
)
def test_geminis_words(words, cause, reset):
    assert (gemini.refined_cause("rate_limited", words), gemini.reset_of(words, 0)) == (cause, reset)


def test_after_a_suspension_sessions_are_woken_by_the_wall_clock_one_at_a_time(monkeypatch):
    woken = SimpleQueue()

    class Sleeper(LoopActor):
        def started(self):
            self.tell(self.node.address(ALARMS), SetAlarm(now() + HOUR))

        @handler
        def continue_if_due(self, message: ContinueIfDue) -> None:
            woken.put(self.address)

    async def night():
        node, table = Node("laptop"), {}
        node.supervisor.start(ALARMS, lambda cell: alarms.AlarmsActor.start(cell, table, 0.1))
        for name in "abc":
            node.supervisor.start(name, Sleeper.start)
        await asyncio.to_thread(until, lambda: len(table) == 3)
        monkeypatch.setattr(alarms, "now", lambda: now() + 2 * HOUR)
        opened = time.monotonic()
        order = [await asyncio.to_thread(woken.get, timeout=PATIENCE) for _ in range(3)]
        assert time.monotonic() - opened >= 0.2
        await node.close()
        return order

    monkeypatch.setattr(alarms, "LOOK_SECONDS", 0.02)
    assert asyncio.run(night()) == ["laptop/a", "laptop/b", "laptop/c"]
