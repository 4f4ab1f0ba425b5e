"""What the budgets actor is asked and told, and what it tells sessions."""

from typing import Annotated, ClassVar

from msgspec import Meta

from actors.budgets.book import Tallies, Terms
from actors.budgets.shapes import Balance, Budget, Subject
from bus.messages import Ask, Message

BUDGETS = "budgets"
MAX_BUDGETS = 200


class ListBalances(Ask[list[Balance]], frozen=True):
    pass


class ReadBalances(Ask[list[Balance]], frozen=True):
    """Those that cover a session of this host. The actor waits only for the journal, so a session may wait for this."""

    session: str
    project: str
    ancestors: tuple[str, ...] = ()


class SetBudget(Ask[Balance], frozen=True):
    budget: Budget


class RemoveBudget(Ask[None], frozen=True):
    subject: Subject


class ReportTallies(Message, frozen=True):
    """``wants_terms`` is set by a host that may have missed some."""

    from_hosts: ClassVar[str] = BUDGETS
    tallies: Annotated[Tallies, Meta(max_length=MAX_BUDGETS)]
    wants_terms: bool


class ShareTerms(Message, frozen=True):
    """From the hub."""

    terms: Terms


class HeedBudgets(Message, frozen=True):
    """To a session: its balances may have changed."""
