"""What the ledger is asked, and what it answers."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from actors.following.shapes import Indexing
from bus.messages import Ask

LEDGER, INTAKE = "ledger", "intake"
MAX_GROUPS = 50_000

Period = Literal["day", "week", "month"]
Column = Literal["host", "harness", "session", "project", "account", "model", "effort", Period]
Time = Annotated[int, Meta(ge=0, le=2**47)]
Value = Annotated[str, Meta(max_length=4096)]
Rate = Annotated[float, Meta(ge=0, le=1_000_000)]


class Price(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """US dollars for a million tokens. Reasoning costs what output does."""

    input: Rate | None = None
    cache_read: Rate | None = None
    cache_write: Rate | None = None
    output: Rate | None = None


Prices = dict[str, Price]


class Selection(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """An empty value selects the unknown, and ``project`` includes the folders below it.

    Times are epoch milliseconds, and ``until`` is not included.
    """

    since: Time | None = None
    until: Time | None = None
    harness: Value | None = None
    session: Value | None = None
    project: Value | None = None
    account: Value | None = None
    model: Value | None = None
    effort: Value | None = None


class Sums(Struct, kw_only=True, gc=False):
    """No token is in two counts, and none is in both costs. A cost is null if no charge has one of that kind.

    ``unpriced`` counts the tokens that are in neither.
    """

    charges: int = 0
    input: int = 0
    cache_read: int = 0
    cache_write: int = 0
    output: int = 0
    reasoning: int = 0
    tokens: int = 0
    reported_usd: float | None = None
    estimated_usd: float | None = None
    unpriced: int = 0

    def add(self, other: "Sums") -> None:
        self.charges += other.charges
        self.input += other.input
        self.cache_read += other.cache_read
        self.cache_write += other.cache_write
        self.output += other.output
        self.reasoning += other.reasoning
        self.tokens += other.tokens
        self.reported_usd = _add_dollars(self.reported_usd, other.reported_usd)
        self.estimated_usd = _add_dollars(self.estimated_usd, other.estimated_usd)
        self.unpriced += other.unpriced


def _add_dollars(one: float | None, other: float | None) -> float | None:
    return other if one is None else one if other is None else round(one + other, 9)


class UsageGroup(Struct, frozen=True):
    """``key`` has a value for each column that was grouped by, null if unknown. A period is named by its first day."""

    key: tuple[str | None, ...]
    sums: Sums
    title: str | None = None  # of the session, in groups by session


class LedgerRow(Struct, frozen=True, kw_only=True):
    """One model request, or without ``request`` a sum that the agent does not break down. The unknown is null."""

    number: int
    time: int
    host: str
    harness: str
    session: str
    project: str | None
    account: str | None
    model: str | None
    effort: str | None
    request: bool
    sub_agent: bool
    input: int | None
    cache_read: int | None
    cache_write: int | None
    output: int | None
    reasoning: int | None
    reported_usd: float | None
    estimated_usd: float | None
    unpriced: int


class SumUsage(Ask[list[UsageGroup]], frozen=True):
    """Sum one host's charges. ``by`` has at most one period, which follows the calendar of the IANA time ``zone``.

    With no ``by`` there is one group, or none if nothing was charged. ``prices`` come from ``load_prices``.
    """

    selection: Selection
    prices: Prices
    by: tuple[Column, ...] = ()
    zone: str = "UTC"


class ListCharges(Ask[list[LedgerRow]], frozen=True):
    """One host's rows in the order of time and number, beyond those of ``after``."""

    selection: Selection
    prices: Prices
    limit: int
    after: tuple[int, int] = (-1, 0)


class CheckIntake(Ask[Indexing | None], frozen=True):
    """Say what of the stores is still to be read. With ``wait``, read their latest changes first, for a short while."""

    wait: bool
