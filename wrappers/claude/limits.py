"""Reads ``rate_limit_event``, which comes only on a subscription: with the first response, and on each change."""

from datetime import datetime

from wrappers.claude.state import ClaudeState
from wrappers.timeline.quota import Window, from_seconds, window_name
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json

MINUTES = {"five_hour": 300, "seven_day": 10_080}


def limits_changed(timeline: Timeline, state: ClaudeState, record: Json) -> None:
    info = record["rate_limit_info"]
    state.quota_spent = info["status"] == "rejected"
    state.quota_resets_at = from_seconds(info.get("resetsAt"))
    named = {info["rateLimitType"]: info} if info.get("rateLimitType") else {}
    windows = [_window(kind, told) for kind, told in (named | (info.get("unifiedWindows") or {})).items()]
    written = record.get("written_at")
    timeline.read_quota(windows, from_seconds(datetime.fromisoformat(written).timestamp()) if written else None)


def _window(kind: str, told: Json) -> Window:
    used = told.get("utilization", 1.0 if told.get("status") == "rejected" else None)
    resets_at = from_seconds(told.get("resetsAt"))
    for start, minutes in MINUTES.items():
        if kind.startswith(start):
            return Window(
                window_name(minutes, kind.removeprefix(start).replace("_", " ").strip()), used, resets_at, minutes
            )
    return Window(kind, used, resets_at)
