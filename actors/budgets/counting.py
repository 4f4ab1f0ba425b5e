"""Sums this host's ledger for budgets."""

from pathlib import Path

from actors.budgets.book import Book, Tallies, Tally
from actors.budgets.shapes import Balance, Budget, Spent
from actors.clock import now
from actors.ledger.actor import snapshot
from actors.ledger.periods import day_at, time_zone
from actors.ledger.reading import sum_usage
from actors.ledger.shapes import Selection, SumUsage


class Counter:
    """Each sum is made once, until ``forget``."""

    def __init__(self, journal: Path, book: Book) -> None:
        self._journal, self._book = journal, book
        self._sums: dict[Selection, Spent] = {}

    def forget(self) -> None:
        self._sums.clear()

    def tallies(self) -> Tallies:
        return {budget.key: self._tally(budget) for budget in self._book.terms.budgets if not budget.is_default}

    def balance(self, budget: Budget, session: str = "") -> Balance:
        """Of the whole fleet. The default of sessions has figures only for a ``session``."""
        if budget.is_default and not session:
            return Balance(budget, renews_at=_period(budget)[1])
        own = self._tally(budget, session)
        others = (tallies.get(budget.key) for tallies in self._book.terms.elsewhere.values())
        current = (other.spent for other in others if other and other.renews_at == own.renews_at)
        return Balance.of(budget, sum(current, own.spent), own.renews_at)

    def _tally(self, budget: Budget, session: str = "") -> Tally:
        since, until = _period(budget)
        selection = Selection(
            since=since,
            until=until,
            session=budget.target or session if budget.scope == "session" else None,
            project=budget.target if budget.scope == "project" else None,
        )
        if selection not in self._sums:
            with snapshot(self._journal) as database:
                groups = sum_usage(database, "", SumUsage(selection, self._book.terms.prices))
            self._sums[selection] = sum((Spent.of(group.sums) for group in groups), Spent())
        return Tally(self._sums[selection], until)


def _period(budget: Budget) -> tuple[int | None, int | None]:
    return day_at(now(), time_zone(budget.zone)) if budget.zone else (None, None)
