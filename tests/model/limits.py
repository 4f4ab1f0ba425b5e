"""A subscription's limits, for each key or token that a test gives some."""

import math
import time
from dataclasses import dataclass


@dataclass
class Limit:
    """The five-hour window. The weekly one is always 17% used. Times are epoch seconds."""

    used: float
    resets_at: int
    week_resets_at: int

    @property
    def is_spent(self):
        return self.used >= 1


class Limits:
    def __init__(self):
        self._of_key = {}

    def set(self, key, used, seconds):
        now = time.time()
        self._of_key[key] = Limit(used, math.ceil(now + seconds), int(now) + 3 * 86_400)
        return self._of_key[key].resets_at * 1000

    def of(self, key):
        limit = self._of_key.get(key)
        if limit and limit.resets_at <= time.time():
            limit.used, limit.resets_at = 0.01, int(time.time()) + 5 * 3600
        return limit
