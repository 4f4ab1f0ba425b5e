"""Recording charges in a journal, and summing them."""

import sqlite3
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from actors.journal.charges import as_batch, record_charges, sightings
from actors.journal.messages import Payer
from actors.journal.schema import MIGRATIONS
from actors.ledger.prices import load_prices, price_of
from actors.ledger.reading import list_charges, sum_usage
from actors.ledger.shapes import ListCharges, Price, Selection, Sums, SumUsage
from bus.messages import Refusal
from wrappers.timeline.charges import Charge

LIVE, STORED = Payer("claude", "live", "/work/a", "default"), Payer("claude", "stored", "/work/ab")
ZONES = ["UTC", "Asia/Kathmandu", "America/Havana", "Australia/Lord_Howe", "America/St_Johns", "Pacific/Kiritimati"]
AUTUMN = int(datetime(2010, 9, 28, tzinfo=UTC).timestamp()) * 1000
"""In the six weeks from then, three of the zones change their clocks, two of them at midnight."""


def new_journal():
    database = sqlite3.connect(":memory:")
    database.executescript("".join(MIGRATIONS))
    return closing(database)


@pytest.fixture
def journal():
    with new_journal() as database:
        yield database


def record(journal, payer, *charges):
    record_charges(journal, as_batch(sightings(payer, charges)))


def sums(journal, *by, prices=None, zone="UTC", **selection):
    groups = sum_usage(journal, "here", SumUsage(Selection(**selection), prices or {}, by, zone))
    return {group.key: group.sums for group in groups}


def rows(journal, **selection):
    return list_charges(journal, "here", ListCharges(Selection(**selection), {}, 1000))


def first_day(time, period, zone):
    day = datetime.fromtimestamp(time // 1000, ZoneInfo(zone)).date()
    return str(day - timedelta({"day": 0, "week": day.weekday(), "month": day.day - 1}[period]))


moments = st.builds(
    lambda day, quarter, off: AUTUMN + day * 86_400_000 + quarter * 900_000 + off,
    st.sampled_from([0, 2, 3, 4, 5, 6, 32, 33, 34, 35, 39]),
    st.integers(0, 95),
    st.sampled_from([-1, 0, 1, 450_000]),
)
charges = st.builds(
    Charge,
    key=st.integers(0, 40).map(str),
    time=moments,
    conversation=st.sampled_from("xy"),
    model=st.sampled_from([None, "small", "large"]),
    output=st.none() | st.integers(0, 1000),
    cost_usd=st.none() | st.just(0.5),
    since=st.none() | st.none() | moments,
)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from([LIVE, STORED]), st.lists(charges, min_size=5, max_size=15)), max_size=4),
    st.sampled_from(["day", "week", "month"]),
    st.none() | moments,
    st.none() | moments,
)
def test_rollups_equal_a_plain_sum_in_any_zone(batches, period, since, until):
    with new_journal() as journal:
        for payer, batch in batches:
            record(journal, payer, *batch)
        listed = [row for row in rows(journal) if (since or 0) <= row.time < (until or 2**47)]
        for zone in ZONES:
            plain = {}
            for row in listed:
                tally = plain.setdefault((first_day(row.time, period, zone), row.model, row.account), Counter())
                tally.update(charges=1, output=row.output or 0, usd=row.reported_usd or 0)
            found = sums(journal, period, "model", "account", zone=zone, since=since, until=until)
            assert plain == {
                key: Counter(charges=each.charges, output=each.output, usd=each.reported_usd or 0)
                for key, each in found.items()
            }


def test_sightings_of_one_request_make_one_row(journal):
    early = Charge("request", 5, "talk", input=10, output=1)
    record(journal, STORED, early, early)
    record(journal, LIVE, replace(early, time=9, model="large", input=None, output=7, cost_usd=0.25))
    record(journal, LIVE._replace(session="fork", account="other"), replace(early, conversation="copy"))
    [row] = rows(journal)
    assert (row.time, row.session, row.account, row.model) == (5, "live", "default", "large")
    assert (row.input, row.output, row.reasoning, row.reported_usd) == (10, 7, None, 0.25)
    assert sums(journal, "session") == {("live",): Sums(charges=1, input=10, output=7, tokens=17, reported_usd=0.25)}


@pytest.mark.parametrize("order", [1, -1])
def test_a_turns_sum_gives_way_to_its_requests(journal, order):
    turns = [Charge(f"turn {end}", end, "talk", output=30, request=False, since=end - 10) for end in (20, 40)]
    requests = [Charge(str(time), time, "talk", output=15) for time in (5, 12, 18)]
    for payer, batch in [(LIVE, turns), (STORED, requests)][::order]:
        record(journal, payer, *batch)
    found = {key: (each.charges, each.output) for key, each in sums(journal, "session", "account").items()}
    assert found == {("stored", None): (1, 15), ("live", "default"): (3, 60)}


def test_a_sum_for_sub_agents_keeps_what_their_requests_leave_of_it(journal):
    silent = Charge("silent", 9, "talk", request=False, since=0)
    rest = Charge("rest", 20, "talk", input=30, request=False, sub_agent=True, since=10)
    record(journal, LIVE, silent, Charge("main", 11, "talk", input=100), rest)
    assert [row.input for row in rows(journal)] == [100, 30]
    for time, spent in [(12, 10), (12, 10), (13, 20)]:
        record(journal, STORED, Charge(str(time), time, "talk", input=spent, sub_agent=True))
        assert [row.input for row in rows(journal)] == [100, 10, 20] and sums(journal)[()].input == 130
    assert all(row.request for row in rows(journal))


def test_costs_are_kept_apart_and_an_unknown_price_is_not_zero(journal):
    used = Charge("", 1, None, "known", input=1_000_000, cache_write=5, output=100_000, reasoning=100_000)
    record(journal, LIVE, replace(used, key="a"), replace(used, key="b", cost_usd=0.1))
    record(journal, STORED, replace(used, key="c", model="new"), Charge("absurd", -1, None, input=2**70, cost_usd=1e99))
    found = sums(journal, "model", prices={"known": Price(input=2, output=10)})
    costs = {model: (each.reported_usd, each.estimated_usd, each.unpriced) for [model], each in found.items()}
    assert costs == {"known": (0.1, 4.0, 5), "new": (None, None, 1_200_005), None: (None, None, 0)}
    for selection, count in [({"project": "/work/a"}, 2), ({"project": "/work/"}, 4), ({"account": ""}, 2)]:
        assert sums(journal, **selection)[()].charges == len(rows(journal, **selection)) == count


def test_own_prices_replace_shipped_ones_and_cover_variants_of_a_name(tmp_path):
    own = tmp_path / "prices.toml"
    assert price_of("anthropic/claude-sonnet-4-5-20250929[1m]", load_prices(own)).output == 15
    own.write_text('\ufeff["Claude-Sonnet-4-5"]\r\noutput = 1\r\n')
    assert price_of("claude-sonnet-4-5-20250929", load_prices(own)) == Price(output=1)
    assert price_of("claude-sonnet-4-5-turbo", load_prices(own)) == Price()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("gpt-5.5 = { input = 1 }", "needs quotes"),
        ("a = { inptu = 1 }", "line 1: a.inptu: there is no such setting"),
        ("a = { input = -1 }", "a.input: Expected `float` >= 0"),
        ("a = { input = nan }", "a.input: Expected `float`"),
        ("\na = { input = $1 }", "line 2"),
    ],
)
def test_a_bad_price_is_named(tmp_path, text, cause):
    (own := tmp_path / "prices.toml").write_text(text)
    with pytest.raises(Refusal, match=cause):
        load_prices(own)
