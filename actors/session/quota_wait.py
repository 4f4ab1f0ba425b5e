"""A turn that a spent quota has stopped, while it waits to continue."""

from msgspec import Struct

from wrappers.timeline.items import Failure


class QuotaWait(Struct, frozen=True):
    """The turn continues ``at``, by its host's clock, or later if other sessions are due first.

    ``resets_at`` is null if the agent named no reset, and ``at`` is then a guess.
    """

    at: int
    resets_at: int | None
    attempt: int  # counts from 1
    failure: Failure


class Resumption(Struct):
    wait: QuotaWait | None = None
    failed_attempts: int = 0  # continuations in a row that the provider did not serve
    opened: tuple[int, str, bool] | None = None  # the latest prompted turn, its prompt's id, and whether we sent that
    repeat: str | None = None  # the prompt to send again, where "carry on" would not do
    stopped_turn: int = 0  # the latest that the person has stopped, which must stay stopped however it ends
