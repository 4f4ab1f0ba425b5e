"""When a tool call that only waits will end."""

import re

from wrappers.timeline.items import Request, Tool

_SLEEP = re.compile(r"\s*sleep +(\d{1,7}(?:\.\d{1,9})?)([smhd]?) *(?:$|&&|;|\n)")
_UNIT_MS = {"": 1_000, "s": 1_000, "m": 60_000, "h": 3_600_000, "d": 86_400_000}


def sleep_ms(command: str) -> int | None:
    """How long a command sleeps before it does anything else."""
    found = _SLEEP.match(command)
    return round(float(found[1]) * _UNIT_MS[found[2]]) if found else None


def wakes_at(tool: Tool, now: int, requests: list[Request]) -> int | None:
    """For a command, which sleeps only while it is open, and not until it is approved."""
    length = sleep_ms(tool.title)
    if length is None or tool.status != "open" or any(tool.title in request.text for request in requests):
        return None
    return tool.wakes_at or now + length
