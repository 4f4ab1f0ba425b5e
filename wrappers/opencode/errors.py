"""Reads the error of a message. OpenCode passes on the provider's own response, whichever provider that is."""

import json
from contextlib import suppress

from wrappers.failures import Cause, cause_of_status
from wrappers.timeline.quota import from_seconds
from wrappers.wrapper import WRONG_SHAPE, Json

_MARKS: dict[str, Cause] = {
    "usage_limit_reached": "quota_spent",
    "FreeUsageLimitError": "quota_spent",
    "GoUsageLimitError": "quota_spent",
    "insufficient_quota": "credit_spent",
    "credit balance is too low": "credit_spent",
}


def cause_of(error: Json) -> Cause:
    body = str(error.get("responseBody"))
    return next((cause for mark, cause in _MARKS.items() if mark in body), cause_of_status(error.get("statusCode")))


def reset_of(error: Json, now: int) -> int | None:
    with suppress(*WRONG_SHAPE):
        return from_seconds(json.loads(error["responseBody"])["error"]["resets_at"])
    with suppress(*WRONG_SHAPE):
        return from_seconds(now / 1000 + float(error["responseHeaders"]["retry-after"]))
    return None
