"""Sums this host's ledger for budgets."""

from pathlib import Path

from actors.budgets.book import Book, Tallies, Tally
from actors.budgets.shapes import Balance, Budget, Spent
from actors.clock import now
from actors.ledger.actor import snapshot
from actors.ledger.periods import day_at, time_zone
from actors.ledger.reading import sum_usage
from actors.ledger.shapes import Selection, SumUsage

DESCENDANTS = """
    SELECT id FROM sessions WHERE instr(CAST(summary AS TEXT), ?1)
    AND ?1 IN (SELECT value FROM json_each(CAST(summary AS TEXT), '$.run.ancestors'))
"""


class Counter:
    """Each sum is made once, until ``forget``."""

    def __init__(self, journal: Path, book: Book) -> None:
        self._journal, self._book = journal, book
        self._sums: dict[Selection, Spent] = {}
        self._descendants: dict[str, set[str]] = {}  # those on this host, of the sessions that have a budget

    def start_over(self) -> None:
        self._descendants.clear()
        self.forget()

    def note_descent(self, session: str, ancestors: tuple[str, ...]) -> None:
        """A session that is newer than its ancestor's budget asks for its balances before it spends."""
        for ancestor in self._descendants.keys() & ancestors:
            self._descendants[ancestor].add(session)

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
        if budget.scope == "session":
            family = {budget.target, *self._descendants_of(budget.target)} if budget.target else {session}
            selections = [Selection(since=since, until=until, session=each) for each in family]
        else:
            selections = [Selection(since=since, until=until, project=budget.target or None)]
        return Tally(sum(map(self._sum, selections), Spent()), until)

    def _descendants_of(self, session: str) -> set[str]:
        if session not in self._descendants:
            with snapshot(self._journal) as database:
                self._descendants[session] = {each for [each] in database.execute(DESCENDANTS, [session])}
        return self._descendants[session]

    def _sum(self, selection: Selection) -> Spent:
        if selection not in self._sums:
            with snapshot(self._journal) as database:
                groups = sum_usage(database, "", SumUsage(selection, self._book.terms.prices))
            self._sums[selection] = sum((Spent.of(group.sums) for group in groups), Spent())
        return self._sums[selection]


def _period(budget: Budget) -> tuple[int | None, int | None]:
    return day_at(now(), time_zone(budget.zone)) if budget.zone else (None, None)
