"""Turns readings into graded responses. Nothing here measures, signals or reads a clock."""

from collections.abc import Mapping
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from actors.guard.settings import GuardSettings, Limits
from actors.guard.shapes import MachineUsage, TreeUsage

WARNING_SHARE = 0.8
MOST_RESERVE_MB = 2048
LEAST_FLOOD_MB = 16
READER_PATIENCE = 5.0
"""Seconds without a byte freed, after which the reader has taken all that it can, as of one endless line."""

Verb = Literal["warn", "suspend", "resume", "stop"]
COUNTED = {"memory_mb": "MB of memory", "processes": "processes", "open_files": "open files"}


class Response(Struct, frozen=True):
    verb: Verb
    cause: str
    figures: str = ""


class Watch(Struct, frozen=True):
    """What is remembered of one tree between samples. Times are in seconds."""

    warned: frozenset[str] = frozenset()
    busy_since: float | None = None
    suspended: bool = False
    stopped_at: float | None = None
    spool_mb: float = 0
    spool_moved_at: float = 0
    unfreeable_mb: float = 0


def judge_session(
    watch: Watch, usage: TreeUsage, limits: Limits, time: float, threat: Response | None = None
) -> tuple[Watch, list[Response]]:
    """``threat`` is the response to what this tree does to the machine. Each cause is warned of once."""
    if watch.stopped_at is not None:
        return watch, []
    watch = replace(watch, busy_since=_busy_since(watch, usage, limits.cpu_percent, time))
    found = [*_near_limits(usage, limits), *filter(None, [threat, _busy(watch, usage, limits.cpu_seconds or 0, time)])]
    if stop := next((each for each in found if each.verb == "stop"), None):
        return replace(watch, stopped_at=time), [stop]
    warnings = [each for each in found if each.cause not in watch.warned]
    watch = replace(watch, warned=watch.warned | {each.cause for each in warnings})
    watch, paced = _pace(watch, usage.spool_mb, limits.spool_mb or 0, time)
    return watch, warnings + paced


def judge_helper(watch: Watch, usage: TreeUsage, settings: GuardSettings, time: float) -> tuple[Watch, Response | None]:
    """Return the reason to stop a helper, if there is one. Unlike a session, it has no cause to stay busy."""
    watch = replace(watch, busy_since=_busy_since(watch, usage, settings.helper_cpu_percent, time))
    stops = [each for each in _near_limits(usage, Limits(settings.helper_memory_mb)) if each.verb == "stop"]
    busy = _busy(watch, usage, settings.helper_cpu_seconds, time)
    return watch, stops[0] if stops else busy and replace(busy, verb="stop")


def is_near(figure: float, limit: int | None) -> bool:
    return bool(limit and figure > limit * WARNING_SHARE)


def memory_is_short(machine: MachineUsage, settings: GuardSettings) -> bool:
    return machine.memory_free_mb < 2 * _reserve_mb(machine, settings)


def blame_for_memory(sizes: Mapping[str, float], machine: MachineUsage, settings: GuardSettings) -> dict[str, Response]:
    """Blame the largest tree alone, and none if it is other programs that fill the machine."""
    if not sizes or not memory_is_short(machine, settings):
        return {}
    largest, used = max(sizes, key=sizes.__getitem__), machine.memory_mb - machine.memory_free_mb
    if sizes[largest] < used / 4 and sum(sizes.values()) < used / 2:
        return {}
    verb: Verb = "stop" if machine.memory_free_mb < _reserve_mb(machine, settings) else "warn"
    left = f"{machine.memory_free_mb:,} of {machine.memory_mb:,} MB"
    return {largest: Response(verb, "host_memory", f"{sizes[largest]:,.0f} MB of memory, and the host has {left} left")}


def blame_for_disk(usage: TreeUsage, limits: Limits, machine: MachineUsage, settings: GuardSettings) -> Response | None:
    free = machine.disk_free_mb
    floods = usage.spool_mb > max(free, LEAST_FLOOD_MB) or usage.spool_mb > (limits.spool_mb or usage.spool_mb)
    if floods and free < settings.host_disk_free_mb:
        return Response("stop", "host_disk", f"{usage.spool_mb:,.0f} MB of unread output and {free:,} MB of disk left")
    return None


def _reserve_mb(machine: MachineUsage, settings: GuardSettings) -> float:
    return min(machine.memory_mb * settings.host_memory_free_percent / 100, MOST_RESERVE_MB)


def _near_limits(usage: TreeUsage, limits: Limits) -> list[Response]:
    return [
        Response("stop" if figure > limit else "warn", name, f"{figure:,.0f} {unit}, against a limit of {limit:,}")
        for name, unit in COUNTED.items()
        if is_near(figure := getattr(usage, name), limit := getattr(limits, name))
    ]


def _busy_since(watch: Watch, usage: TreeUsage, limit: int | None, time: float) -> float | None:
    if not limit or usage.cpu_percent <= limit:
        return None
    return time if watch.busy_since is None else watch.busy_since


def _busy(watch: Watch, usage: TreeUsage, patience: float, time: float) -> Response | None:
    if watch.busy_since is None or time - watch.busy_since < patience:
        return None
    return Response("warn", "cpu", f"{usage.cpu_percent:.0f}% CPU, after {time - watch.busy_since:,.0f} s of high load")


def _pace(watch: Watch, spool_mb: float, limit: int, time: float) -> tuple[Watch, list[Response]]:
    """Hold a flood until half of the limit is read. What the reader cannot free no longer counts."""
    moved_at = watch.spool_moved_at if spool_mb == watch.spool_mb else time
    unfreeable = min(watch.unfreeable_mb, spool_mb)
    watch = replace(watch, spool_mb=spool_mb, spool_moved_at=moved_at, unfreeable_mb=unfreeable)
    unread = spool_mb - unfreeable
    if not watch.suspended:
        if not limit or unread <= limit:
            return watch, []
        figures = f"{unread:,.0f} MB of unread output, against a limit of {limit:,}"
        return replace(watch, suspended=True), [Response("suspend", "spool_mb", figures)]
    if limit and unread > limit / 2:
        if time - moved_at < READER_PATIENCE:
            return watch, []
        watch = replace(watch, unfreeable_mb=spool_mb)
    return replace(watch, suspended=False), [Response("resume", "spool_mb")]
