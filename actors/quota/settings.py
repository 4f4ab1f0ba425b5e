"""The ``[auto_resume]`` table of config.toml, and the times that follow from it."""

from typing import Annotated

from msgspec import Meta, Struct

LONGEST_RETRY_SECONDS = 7_200

Seconds = Annotated[float, Meta(ge=0, le=LONGEST_RETRY_SECONDS)]


class AutoResume(Struct, frozen=True, forbid_unknown_fields=True):
    enabled: bool = True
    stagger_seconds: Seconds = 5
    retry_seconds: Seconds = 60
    attempts: Annotated[int, Meta(ge=1, le=100)] = 10

    def next_try(self, now: int, resets_at: int | None, failed_attempts: int) -> int:
        """A reset is believed at first. After that, and without one, each failure doubles the pause."""
        after_reset = max(resets_at or 0, now) + round(self.stagger_seconds * 1000)
        if resets_at and not failed_attempts:
            return after_reset
        pause: float = min(self.retry_seconds * 2**failed_attempts, LONGEST_RETRY_SECONDS)
        return max(after_reset, now + round(pause * 1000))
