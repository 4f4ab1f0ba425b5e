"""Reads ``account/rateLimits/updated``, which follows every response, and precedes the error of a spent limit."""

from wrappers.codex.state import CodexState
from wrappers.timeline.quota import Window, from_seconds, window_name
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json

METHOD = "account/rateLimits/updated"
MAIN_LIMIT = "codex"


def limits_updated(timeline: Timeline, state: CodexState, record: Json) -> None:
    limits = record["params"]["rateLimits"]
    scope = None if limits.get("limitId") in (None, MAIN_LIMIT) else limits.get("limitName") or limits["limitId"]
    windows = [_window(rank, limits[rank], scope) for rank in ("primary", "secondary") if limits.get(rank)]
    timeline.read_quota(windows, record.get("emittedAtMs"))
    state.quota_resets_at = max((each.resets_at or 0 for each in windows if (each.used or 0) >= 1), default=0) or None


def _window(rank: str, told: Json, scope: str | None) -> Window:
    minutes = told.get("windowDurationMins") or None
    name = window_name(minutes, scope) if minutes else f"{rank} {scope or ''}".strip()
    return Window(name, told["usedPercent"] / 100, from_seconds(told.get("resetsAt")), minutes)
