"""When a job is due. Nothing here reads a clock."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from hashlib import sha256
from itertools import islice, pairwise

from cronsim import CronSim, CronSimError

from actors.jobs.shapes import Schedule
from actors.ledger.periods import time_zone
from bus.messages import Refusal

MINUTE = 60_000
AGENT_GAP = 15 * MINUTE
"""The least time between two due times of a job that sets an agent to work."""
DAYS_SEARCHED = 1_500
NICKNAMES = {"@hourly": "0 * * * *", "@daily": "0 0 * * *", "@weekly": "0 0 * * 0", "@monthly": "0 0 1 * *"}
FORM = "Write minute, hour, day of month, month and day of week, as in `30 9 * * mon-fri`."


def check(schedule: Schedule, gap: int, moment: int) -> None:
    """Refuse a schedule that is malformed, is never due after ``moment``, or has due times closer than ``gap``."""
    time_zone(schedule.zone)
    if schedule.cron is None:
        if schedule.jitter:
            raise Refusal("bad_request", "Jitter needs a cron expression.")
        if schedule.at is not None and schedule.at < moment - MINUTE:
            raise Refusal("bad_request", "That time has passed.")
        return
    if schedule.at is not None:
        raise Refusal("bad_request", "Give a time or a cron expression, not both.")
    if len(fields := _fields(schedule.cron)) != 5:
        raise Refusal("bad_request", f"A cron expression has five fields, and this has {len(fields)}. {FORM}")
    try:
        first = next(due_times(schedule, "", moment, gap), None)
    except CronSimError as error:
        raise Refusal("bad_request", f"{error} in `{schedule.cron}`. {FORM}") from None
    if first is None:
        raise Refusal("bad_request", f"`{schedule.cron}` is never due.")
    if gap and (shortest := _shortest_gap(fields, moment)) * MINUTE < gap:
        rule = f"A job that sets an agent to work runs at most every {gap // MINUTE} minutes"
        raise Refusal("bad_request", f"{rule}, and `{schedule.cron}` has a gap of {shortest} min.")


def due_times(schedule: Schedule, job: str, after: int, gap: int) -> Iterator[int]:
    """The times of a cron expression. Any that a change of the clocks brings closer than ``gap`` is left out."""
    if schedule.cron is None:
        return
    delay = int.from_bytes(sha256(job.encode()).digest()[:8]) % (schedule.jitter + 1) * 1000
    start = datetime.fromtimestamp((after - delay) // 1000, time_zone(schedule.zone))
    for tick in CronSim(" ".join(_fields(schedule.cron)), start):
        # Times in a gap of the clock all fall on its end, and in a repeated hour the first may lie behind.
        if (due := round(tick.timestamp()) * 1000 + delay) > after:
            yield due
            after = due + max(gap - 1, 0)


def _fields(cron: str) -> list[str]:
    return NICKNAMES.get(cron.strip(), cron).split()


def _shortest_gap(fields: list[str], moment: int) -> int:
    """In minutes, or a day if that is less. The gap across midnight counts only if two days in a row are due."""
    start, day = datetime.fromtimestamp(moment // 1000, UTC), 24 * 60
    parsed = CronSim(" ".join(fields), start)
    times = sorted(hour * 60 + minute for hour in parsed.hours for minute in parsed.minutes)
    days = islice(CronSim(" ".join(["0", "0", *fields[2:]]), start), DAYS_SEARCHED)
    if any(later - earlier == timedelta(1) for earlier, later in pairwise(days)):
        times.append(times[0] + day)
    return min((later - earlier for earlier, later in pairwise(times)), default=day)
