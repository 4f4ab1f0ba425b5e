"""Calendar periods in a time zone, and how to cover a stretch of time with rollups."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from actors.ledger.shapes import Period
from bus.messages import Refusal

SPANS = (86_400_000, 10_800_000, 900_000)
"""Of the rollups, in milliseconds. Every time zone of today begins its days at a multiple of the last."""
SINGLE = 0
"""Stands for the span of the charges themselves."""


def time_zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        raise Refusal("bad_request", f"There is no time zone {name!r}. Name one such as Europe/Paris or UTC.") from None


def period_at(moment: int, period: Period, zone: ZoneInfo) -> tuple[date, int]:
    """Return the first day of the period that holds a moment, and the moment at which the next begins."""
    first = datetime.fromtimestamp(moment // 1000, zone).date()
    match period:
        case "day":
            following = first + timedelta(1)
        case "week":
            first -= timedelta(first.weekday())
            following = first + timedelta(7)
        case "month":
            first = first.replace(day=1)
            following = (first + timedelta(31)).replace(day=1)
    midnights = (datetime.combine(following, time(fold=fold), zone) for fold in (0, 1))  # a clock can be set back
    return first, next(end for midnight in midnights if (end := int(midnight.timestamp()) * 1000) > moment)


def day_at(moment: int, zone: ZoneInfo) -> tuple[int, int]:
    """Return the start and the end of the day that holds a moment."""
    day, end = period_at(moment, "day", zone)
    return int(datetime.combine(day, time(), zone).timestamp()) * 1000, end


def cover(start: int, end: int, spans: Sequence[int] = SPANS) -> Iterator[tuple[int, int, int]]:
    """Cut a stretch into pieces of (span, start, end), each made of whole spans that are as long as possible."""
    if start >= end:
        return
    if not spans:
        yield SINGLE, start, end
        return
    span, *shorter = spans
    low, high = start + -start % span, end - end % span
    if low < high:
        yield from cover(start, low, shorter)
        yield span, low, high
        yield from cover(high, end, shorter)
    else:
        yield from cover(start, end, shorter)
