"""The budgets actor of one host. It does not exist until there is a budget, or someone asks for one."""

import logging
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from actors import storage
from actors.budgets.book import Book, Tallies, Terms
from actors.budgets.counting import Counter
from actors.budgets.messages import (
    BUDGETS,
    MAX_BUDGETS,
    HeedBudgets,
    ListBalances,
    ReadBalances,
    RemoveBudget,
    ReportTallies,
    SetBudget,
    ShareTerms,
)
from actors.budgets.shapes import Balance, Budget, Level, Subject
from actors.clock import now
from actors.fleet.actor import Standing
from actors.fleet.messages import FLEET, HostRevoked
from actors.journal.messages import CHARGES, JOURNAL, Charged, ListUnfinished
from actors.ledger.prices import load_prices
from actors.session.messages import session_address
from bus.actor import Actor, handler
from bus.address import host_of
from bus.messages import LinkChanged, Refusal
from bus.office import OFFICE, Subscribe, Unsubscribe
from bus.supervisor import Cell

log = logging.getLogger(__name__)
REVIEW_SECONDS = 0.1
LONGEST_SLEEP = 600.0
"""Timers stand still while a machine is suspended, so a wait for midnight looks at the clock this often."""


class BudgetsActor(Actor):
    """Sessions ask for their balances. This tells them when to ask again, and trades tallies with other hosts."""

    def __init__(self, cell: Cell, book: Book, journal: Path, prices: Path, standing: Standing) -> None:
        super().__init__(cell)
        self._book, self._prices, self._standing = book, prices, standing
        self._counter = Counter(journal, book)
        self._levels: list[tuple[Level, int | None]] | None = None  # with their days, as of the last review
        self._paused: set[str] = set()  # the journal may not list them as unfinished yet
        self._reported: Tallies | None = None
        self._shared: dict[str, Terms] = {}
        self._midnight: int | None = None
        self._stored = book.terms
        self._review_is_due = False

    def started(self) -> None:
        for topic in (OFFICE, FLEET):
            self.tell(self.node.address(OFFICE), Subscribe(self.node.address(topic)))
        self._follow_charges()
        self._review_soon()

    @handler
    def list_balances(self, message: ListBalances) -> list[Balance]:
        self._review()
        return [self._counter.balance(budget) for budget in self._book.terms.budgets]

    @handler
    def read_balances(self, message: ReadBalances) -> list[Balance]:
        budgets = self._book.covering(message.session, message.project, message.ancestors)
        self._counter.note_descent(message.session, message.ancestors)
        balances = [self._counter.balance(budget, message.session) for budget in budgets]
        is_own_question = self.sender == session_address(self.node.name, message.session)
        if is_own_question and any(balance.level == "spent" for balance in balances):
            self._paused.add(message.session)
        return balances

    @handler
    def set_budget(self, message: SetBudget) -> Balance:
        others = self._all_but(message.budget)
        if len(others) >= MAX_BUDGETS:
            raise Refusal("conflict", f"There are {MAX_BUDGETS} budgets already. Remove one first.")
        self._decree([*others, message.budget])
        return self._counter.balance(message.budget)

    @handler
    def remove_budget(self, message: RemoveBudget) -> None:
        others = self._all_but(message.subject)
        if len(others) == len(self._book.terms.budgets):
            raise Refusal("not_found", "There is no such budget.")
        self._decree(others)

    @handler
    def charged(self, message: Charged) -> None:
        self._counter.forget()
        self._review_soon()
        if message.from_stores and any(budget.is_default for budget in self._book.terms.budgets):
            self._alert(self._at_work().intersection(message.from_stores))

    def _all_but(self, subject: Subject) -> list[Budget]:
        if self._standing.spoke:
            raise Refusal("conflict", "This host has joined a fleet. Change budgets on its hub.")
        return [budget for budget in self._book.terms.budgets if budget.key != subject.key]

    def _decree(self, budgets: list[Budget]) -> None:
        terms = replace(self._book.terms, budgets=tuple(sorted(budgets, key=lambda budget: budget.key)))
        if any(budget.usd for budget in budgets) and not terms.prices:
            terms = replace(terms, prices=load_prices(self._prices))
        self._save(terms)
        self._adopt(terms)
        self._review()

    # Between hosts

    @handler
    def report_tallies(self, message: ReportTallies) -> None:
        host, terms = host_of(self.sender), self._book.terms
        if message.wants_terms:
            self._shared.pop(host, None)
        self._adopt(replace(terms, elsewhere=terms.elsewhere | {host: message.tallies}))
        self._review_soon()

    @handler
    def share_terms(self, message: ShareTerms) -> None:
        self._adopt(message.terms)
        self._review_soon()

    @handler
    def link_changed(self, message: LinkChanged) -> None:
        self._shared.pop(message.host, None)
        self._reported = None
        self._review_soon()

    @handler
    def host_revoked(self, message: HostRevoked) -> None:
        """Its ledger leaves the fleet, and may come back under another name."""
        terms = self._book.terms
        others = {host: tallies for host, tallies in terms.elsewhere.items() if host != message.name}
        self._adopt(replace(terms, elsewhere=others))
        self._review_soon()

    def _trade(self) -> None:
        tallies, terms = self._counter.tallies(), self._book.terms
        if (spoke := self._standing.spoke) and spoke.hub and not spoke.problem and tallies != self._reported:
            self.tell(f"{spoke.hub}/{BUDGETS}", ReportTallies(tallies, wants_terms=self._reported is None))
            self._reported = tallies
        everywhere = terms.elsewhere | {self.node.name: tallies}
        for host, peer in list(self._standing.hub.peers.items() if self._standing.hub else ()):
            theirs = replace(terms, elsewhere={name: each for name, each in everywhere.items() if name != host})
            if not peer.conflict and theirs != self._shared.get(host):
                self._shared[host] = theirs
                self.tell(f"{host}/{BUDGETS}", ShareTerms(theirs))

    # Keeping up

    def _adopt(self, terms: Terms) -> None:
        before, self._book.terms = self._book.terms, terms
        if (terms.budgets, terms.prices) != (before.budgets, before.prices):
            self._levels = None
            self._counter.start_over()
            self._follow_charges()

    def _follow_charges(self) -> None:
        verb = Subscribe if self._book.terms.budgets else Unsubscribe
        self.tell(self.node.address(OFFICE), verb(self.node.address(CHARGES)))

    def _save(self, terms: Terms) -> None:
        try:
            if terms != self._stored:
                storage.save(self._book.path, terms)
        except OSError as error:
            raise Refusal("storage", f"{self._book.path} could not be written: {error.strerror}.") from None
        self._stored = terms

    def _review_soon(self) -> None:
        if not self._review_is_due:
            self._review_is_due = True
            self.later(REVIEW_SECONDS, self._review)

    def _review(self) -> None:
        self._review_is_due = False
        terms = self._book.terms
        if not self._standing.spoke and any(budget.usd for budget in terms.budgets):
            with suppress(Refusal):  # the last good prices hold while the file has a mistake
                self._adopt(replace(terms, prices=load_prices(self._prices)))
        balances = [self._counter.balance(budget) for budget in terms.budgets]
        levels = [(balance.level, balance.renews_at) for balance in balances]
        if levels != self._levels:
            self._alert(self._at_work() | self._paused)
            self._levels, self._paused = levels, set()
        may_hold = (each for each in balances if each.level == "spent" or each.budget.is_default)
        self._await_midnight(min((each.renews_at for each in may_hold if each.renews_at), default=None))
        self._trade()
        try:
            self._save(self._book.terms)
        except Refusal as refusal:  # they hold from memory meanwhile
            log.warning("%s", refusal)

    def _await_midnight(self, at: int | None) -> None:
        def ring() -> None:
            if self._midnight == at:
                self._midnight = None
                self._review()

        if at and at != self._midnight:
            self.later(min((at - now()) / 1000, LONGEST_SLEEP), ring)
        self._midnight = at

    def _at_work(self) -> set[str]:
        """A session at rest looks at its budgets by itself, before its next prompt."""
        return set(self.call(self.node.address(JOURNAL), ListUnfinished(at_work=True)))

    def _alert(self, sessions: Iterable[str]) -> None:
        for session in sessions:
            self.tell(session_address(self.node.name, session), HeedBudgets())
