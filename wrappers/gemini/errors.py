"""Reads Gemini's refusals. Over ACP they have the code 429 whatever the cause, and only their words differ."""

import re

from wrappers.failures import Cause

_NO_CREDIT = re.compile(r"\bspend(ing)?\s+cap\b", re.IGNORECASE)
_SPENT = re.compile(r"exhausted your (daily quota|capacity)|exceeded your current quota", re.IGNORECASE)
_DELAY = re.compile(r"(?:reset after|retry in) (?=\d)(?:(\d{1,4})h)?(?:(\d{1,4})m(?!s))?(?:(\d{1,7})(?:\.\d+)?s)?")


def refined_cause(cause: Cause, message: str) -> Cause:
    if _NO_CREDIT.search(message):
        return "credit_spent"
    return "quota_spent" if cause == "rate_limited" and _SPENT.search(message) else cause


def reset_of(message: str, now: int) -> int | None:
    if not (delay := _DELAY.search(message)):
        return None
    hours, minutes, seconds = map(int, delay.groups("0"))
    return now + ((hours * 60 + minutes) * 60 + seconds) * 1000
