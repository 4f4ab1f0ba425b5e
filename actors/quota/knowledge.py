"""What has been learnt of an account, how two such records merge, and what follows from one. No I/O, and no clock."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct
from msgspec.structs import replace

from actors.quota.estimate import LOOK_BACK, SHORTEST_SPAN, Sample, runs_out_at
from actors.quota.shapes import AccountQuota, Gauge, Trouble, TroubleCause
from wrappers.accounts import owning_host
from wrappers.timeline.quota import MAX_WINDOWS, Reading, Time, Window

PASSING: tuple[TroubleCause, ...] = ("rate_limited", "overloaded")
BLOCKED_WITHOUT_RESET = 15 * 60_000
"""Nothing tells of a new login or of bought credit, so such an account deserves another try after a while."""
SAME_RESET = 60_000
"""A reset that a vendor works out from the seconds left differs a little from one response to the next."""

Key = tuple[str, str, str]


class Series(Struct, frozen=True):
    """A window as it was last read, and its use before that."""

    window: Window
    at: Time
    earlier: tuple[Sample, ...] = ()

    def samples(self) -> list[Sample]:
        return [*self.earlier, *([] if self.window.used is None else [Sample(self.at, self.window.used)])]


class Outcome(Struct, frozen=True):
    """How a turn ended. Without a cause, the provider served it."""

    at: Time
    cause: TroubleCause | None = None
    until: Time | None = None


class Knowledge(Struct, frozen=True):
    harness: str
    account: str
    series: Annotated[tuple[Series, ...], Meta(max_length=MAX_WINDOWS)] = ()
    outcome: Outcome | None = None

    def key(self, host: str) -> Key:
        return self.harness, self.account, owning_host(self.account, host) or ""

    def shifted(self, by: int) -> "Knowledge":
        """On a clock that is ``by`` ahead. Resets stay: they are the vendor's times, and no host's."""
        series = tuple(
            Series(each.window, max(0, each.at + by), tuple(Sample(at + by, used) for at, used in each.earlier))
            for each in self.series
        )
        outcome = self.outcome and replace(self.outcome, at=max(0, self.outcome.at + by))
        return replace(self, series=series, outcome=outcome)


def series_of(reading: Reading) -> tuple[Series, ...]:
    return tuple(Series(window, reading.at) for window in reading.windows)


def is_same_period(one: Window, other: Window) -> bool:
    return abs((one.resets_at or 0) - (other.resets_at or 0)) <= SAME_RESET


def merge(known: Knowledge, other: Knowledge) -> Knowledge:
    """The later word counts, for each window and for the outcome. Both must be on one clock."""
    latest: dict[str, Series] = {}
    for series in sorted((*known.series, *other.series), key=lambda each: each.at):
        before = latest.pop(series.window.name, None)
        latest[series.window.name] = _continued(before, series) if before else series
    outcomes = filter(None, (other.outcome, known.outcome))
    outcome = max(outcomes, key=lambda each: each.at, default=None)
    return replace(known, series=tuple(latest.values())[-MAX_WINDOWS:], outcome=outcome)


def _continued(before: Series, series: Series) -> Series:
    if not is_same_period(before.window, series.window):
        return series
    samples = sorted((*before.samples(), *series.earlier), reverse=True)
    first_of_each_span = {each.at // SHORTEST_SPAN: each for each in samples if 0 < series.at - each.at <= LOOK_BACK}
    return replace(series, earlier=tuple(sorted(first_of_each_span.values())))


def merge_hosts(hosts: Iterable[tuple[str, Iterable[Knowledge]]]) -> dict[Key, Knowledge]:
    merged: dict[Key, Knowledge] = {}
    for host, accounts in hosts:
        for each in accounts:
            key = each.key(host)
            merged[key] = merge(merged[key], each) if key in merged else each
    return merged


def describe(known: Knowledge, host: str | None, now: int) -> AccountQuota:
    ordered = sorted(known.series, key=lambda each: (each.window.minutes or float("inf"), each.window.name))
    gauges = tuple(_gauge(series, now) for series in ordered)
    trouble = _trouble(known.outcome, now)
    blocked = bool(trouble and trouble.cause not in PASSING and now < _end_of(trouble))
    fullest = max((gauge.used for gauge in gauges if gauge.used is not None), default=None)
    return AccountQuota(
        harness=known.harness,
        account=known.account,
        host=host,
        room=0.0 if blocked else None if fullest is None else round(max(0.0, 1 - fullest), 6),
        blocked=blocked,
        blocked_until=trouble.until if trouble and blocked else None,
        trouble=trouble,
        windows=gauges,
        read_at=max((each.at for each in (*known.series, known.outcome) if each), default=None),
    )


def _trouble(outcome: Outcome | None, now: int) -> Trouble | None:
    if outcome is None or outcome.cause is None or (outcome.until is not None and outcome.until <= now):
        return None
    return Trouble(outcome.cause, outcome.at, outcome.until)


def _end_of(trouble: Trouble) -> int:
    return trouble.until or trouble.at + BLOCKED_WITHOUT_RESET


def _gauge(series: Series, now: int) -> Gauge:
    window = series.window
    latest_reset = window.resets_at or (window.minutes and series.at + window.minutes * 60_000)
    if latest_reset and latest_reset <= now:
        return Gauge(window.name, window.minutes, None, window.resets_at, True, series.at, None)
    end = runs_out_at(series.samples(), window.resets_at, now)
    return Gauge(window.name, window.minutes, window.used, window.resets_at, False, series.at, end)
