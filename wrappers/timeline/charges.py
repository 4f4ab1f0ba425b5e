"""What model requests consumed, for the ledger."""

from msgspec import Struct
from msgspec.structs import asdict, replace

from wrappers.timeline.items import Usage


class Charge(Struct, frozen=True):
    """One sighting of a model request, or of several that the agent reports only as a sum.

    A request may be sighted many times: live, replayed, in the agent's store, in a fork's copy of the history. It has
    the same ``key`` each time, so there is one row for each harness and key. A further sighting leaves the row's time,
    conversation and owner alone, raises each count to the larger of the two, and fills in what was unknown.

    Some requests show live only in a sum, and singly in the agent's store, so the two can share no key. Such a sum
    has ``since``, and is a stand-in: it counts only while the ledger has no ``request`` of its harness, conversation
    and ``sub_agent`` with a time from ``since`` to ``time``. Those requests belong to its session and account. A sum
    for sub-agents may hold other requests too, so what theirs leave of it goes on counting. One with no figures
    never counts, and only says whose its requests are.

    No token is in two counts, and what the agent did not report is null.
    """

    key: str
    time: int  # epoch milliseconds
    conversation: str | None  # the agent's own id; for a sub-agent, that of the conversation which started it
    model: str | None = None
    effort: str | None = None
    input: int | None = None  # neither read from the cache nor written to it
    cache_read: int | None = None
    cache_write: int | None = None
    output: int | None = None  # with the reasoning, if that is unknown
    reasoning: int | None = None
    cost_usd: float | None = None  # as the agent reported it
    request: bool = True  # else a turn, or what is left of one beside its requests
    sub_agent: bool = False
    since: int | None = None

    def of(self, usage: Usage) -> "Charge":
        return replace(self, **asdict(usage))

    @property
    def counts(self) -> tuple[int, ...]:
        """In the order of ``Usage``, with 0 for unknown."""
        return tuple(n or 0 for n in (self.input, self.cache_read, self.cache_write, self.output, self.reasoning))


class StoredCharges(Struct, frozen=True):
    """A bounded batch. It may repeat charges of earlier ones."""

    charges: list[Charge]
    cursor: str  # for the next call, also after the conversation has grown or been rewritten
    more: bool = False
