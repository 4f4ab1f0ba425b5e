from datetime import datetime
from itertools import islice, pairwise
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from actors.jobs.record import Record
from actors.jobs.schedule import AGENT_GAP, check, due_times
from actors.jobs.shapes import JobPlan, Schedule
from bus.messages import Refusal

ZONES = ["UTC", "Europe/Paris", "America/New_York", "America/Santiago", "Australia/Lord_Howe", "Asia/Kathmandu"]
CHANGES_OF_CLOCKS = ["03-14T07", "03-28T01", "04-03T15", "04-04T03", "09-05T04", "10-02T15", "10-31T01", "11-07T06"]


def at(text):
    return round(datetime.fromisoformat(text).timestamp() * 1000)


def local_times(cron, after, count, gap=0):
    times = islice(due_times(Schedule(cron, "America/New_York"), "job", at(after), gap), count)
    return [f"{datetime.fromtimestamp(time / 1000, ZoneInfo('America/New_York')):%d %H:%M %Z}" for time in times]


def test_a_time_that_the_clock_skips_runs_once_when_the_gap_ends():
    assert local_times("0,30 2 * * *", "2027-03-14T00:00-05:00", 2) == ["14 03:00 EDT", "15 02:00 EDT"]
    assert local_times("50 1,2 * * *", "2027-03-14T00:00-05:00", 2, AGENT_GAP) == ["14 01:50 EST", "15 01:50 EDT"]


def test_a_time_that_the_clock_repeats_runs_once_and_an_interval_goes_on():
    assert local_times("30 1 * * *", "2027-11-07T00:00-04:00", 2) == ["07 01:30 EDT", "08 01:30 EST"]
    assert local_times("30 1 * * *", "2027-11-07T01:10-05:00", 1) == ["08 01:30 EST"]
    assert local_times("30 * * * *", "2027-11-07T01:00-04:00", 3) == ["07 01:30 EDT", "07 01:30 EST", "07 02:30 EST"]


@pytest.mark.parametrize(
    ("schedule", "reason"),
    [
        (Schedule("* * * *"), "has five fields, and this has 4"),
        (Schedule("61 * * * *"), "Bad minute in `61"),
        (Schedule("0 0 30 2 *"), "Bad day-of-month"),
        (Schedule("0 0 */30 * mon#2"), "is never due"),
        (Schedule("@daily", "Mars/Olympus"), "no time zone 'Mars/Olympus'"),
        (Schedule("*/25 * * * *"), "gap of 10 min"),
        (Schedule("0,55 0,23 1,31 * *"), "gap of 5 min"),
        (Schedule(at=1), "has passed"),
        (Schedule(jitter=5), "Jitter needs"),
    ],
)
def test_a_bad_schedule_is_refused_with_its_cause(schedule, reason):
    with pytest.raises(Refusal, match=reason):
        check(schedule, AGENT_GAP, at("2027-01-02T00:00Z"))


def test_the_floor_goes_by_real_gaps_and_jitter_by_the_job():
    start = at("2027-01-02T00:00Z")
    for cron in ("*/15 * * * *", "*/25 9 * * *", "0,55 0,23 * * mon"):
        check(Schedule(cron), AGENT_GAP, start)
    assert len({next(due_times(Schedule("@daily", jitter=3600), job, start, 0)) for job in "abcde"}) == 5


def field(most):
    listed = st.sets(st.integers(0, most), min_size=1, max_size=3).map(lambda some: ",".join(map(str, some)))
    return st.just("*") | st.integers(1, most).map("*/{}".format) | listed


crons = st.builds("{} {} * * {}".format, field(59), field(23), field(6))
moments = st.builds(
    lambda change, offset: at(f"2027-{change}:00Z") + offset,
    st.sampled_from(CHANGES_OF_CLOCKS),
    st.integers(-(10**7), 10**7),
)


@settings(max_examples=150)
@given(crons, st.sampled_from(ZONES), st.integers(0, 7200), moments)
@example("0 0 * * *", "America/Santiago", 0, at("2027-09-05T03:00Z"))
def test_due_times_rise_keep_their_jitter_and_do_not_depend_on_when_they_are_asked(cron, zone, jitter, start):
    schedule = Schedule(cron, zone, jitter)
    times = list(islice(due_times(schedule, "job", start, 0), 6))
    assert len({time % 60_000 for time in times}) == 1
    for earlier, later in pairwise([start, *times]):
        assert earlier < later == next(due_times(schedule, "job", earlier, 0))


@given(
    crons,
    st.sampled_from(ZONES),
    moments,
    st.lists(st.sampled_from([0, 5, 14 * 60_000, 10**8]), min_size=4, max_size=4),
)
def test_however_late_a_prompt_job_is_woken_it_runs_once_and_keeps_its_floor(cron, zone, start, delays):
    record = Record("job", "", JobPlan(prompt="Hi", schedule=Schedule(cron, zone)), None, start, start)
    for delay in delays:
        moment = record.next_at + delay
        record = record.begun_when_due(moment)
        assert record.next_at - moment >= AGENT_GAP - min(delay, 5)
    assert [run.number for run in record.runs] == [4, 3, 2, 1]
    assert len({record.id_for(run.due, run.cause) for run in record.runs}) == 4
