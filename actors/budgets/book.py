"""What one host knows of budgets. It is stored, so it holds while the hub is away."""

from pathlib import Path

from msgspec import Struct

from actors import storage
from actors.budgets.shapes import Budget, Spent
from actors.ledger.shapes import Prices


class Tally(Struct, frozen=True):
    """One host's part of a budget, in the day that ends at ``renews_at``, or in all time."""

    spent: Spent
    renews_at: int | None


Tallies = dict[str, Tally]
"""By the budget's key."""


class Terms(Struct, frozen=True):
    budgets: tuple[Budget, ...] = ()
    prices: Prices = {}  # the hub's
    elsewhere: dict[str, Tallies] = {}  # of each other host


class Book:
    """The budgets actor replaces ``terms``, and sessions read it from their own threads."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.terms = storage.load(path, Terms) or Terms()

    def covering(self, session: str, project: str, ancestors: tuple[str, ...]) -> list[Budget]:
        """A session's own budget takes the place of the default, and covers its descendants too."""
        budgets = [budget for budget in self.terms.budgets if _covers(budget, (session, *ancestors), project)]
        has_own = any(budget.scope == "session" and budget.target == session for budget in budgets)
        return [budget for budget in budgets if not (has_own and budget.is_default)]


def _covers(budget: Budget, sessions: tuple[str, ...], project: str) -> bool:
    if budget.scope == "project":
        return f"{project}/".startswith(f"{budget.target.rstrip('/')}/")
    return budget.target in ("", *sessions)
