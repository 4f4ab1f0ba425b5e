"""The time as records and the API give it."""

import time


def now() -> int:
    """Epoch milliseconds."""
    return time.time_ns() // 1_000_000
