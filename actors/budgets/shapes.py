"""A budget, and how much of it is spent."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from actors.ledger.shapes import Sums, Value

Scope = Literal["session", "project", "day"]
Level = Literal["within", "warning", "spent"]


class Subject(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """``target`` is a project's folder or a session's id. It is empty for the day, and for every session's default."""

    scope: Scope
    target: Value = ""

    @property
    def key(self) -> str:
        return f"{self.scope}:{self.target}"

    @property
    def is_default(self) -> bool:
        return self.scope == "session" and not self.target


class Budget(Subject, frozen=True, kw_only=True):
    """Of two limits, the first that is reached counts. With an IANA time ``zone`` it begins anew at each midnight."""

    tokens: Annotated[int, Meta(ge=1, le=2**53)] | None = None
    usd: Annotated[float, Meta(gt=0, le=1e9)] | None = None
    warn_percent: Annotated[int, Meta(ge=1, le=100)] = 80
    zone: Annotated[str, Meta(min_length=1, max_length=100)] | None = None


class Spent(Struct, frozen=True):
    """``usd`` is the reported and the estimated cost. It lacks that of the ``unpriced`` tokens."""

    tokens: Annotated[int, Meta(ge=0)] = 0
    usd: Annotated[float, Meta(ge=0)] = 0.0
    unpriced: Annotated[int, Meta(ge=0)] = 0

    @classmethod
    def of(cls, sums: Sums) -> "Spent":
        return cls(sums.tokens, round((sums.reported_usd or 0) + (sums.estimated_usd or 0), 9), sums.unpriced)

    def __add__(self, other: "Spent") -> "Spent":
        return Spent(self.tokens + other.tokens, round(self.usd + other.usd, 9), self.unpriced + other.unpriced)


class Balance(Struct, frozen=True):
    """``share`` is 1 at the limit. ``spent`` is null for the default of sessions, unless it is given for one."""

    budget: Budget
    spent: Spent | None = None
    share: float = 0.0
    level: Level = "within"
    renews_at: int | None = None

    @classmethod
    def of(cls, budget: Budget, spent: Spent, renews_at: int | None) -> "Balance":
        share = max(used / limit for used, limit in ((spent.tokens, budget.tokens), (spent.usd, budget.usd)) if limit)
        level: Level = "spent" if share >= 1 else "warning" if share >= budget.warn_percent / 100 else "within"
        return cls(budget, spent, share, level, renews_at)
