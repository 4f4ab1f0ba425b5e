"""Holds a session to its budgets: warns, interrupts the turn, and keeps the queue waiting."""

from collections.abc import Callable

from actors.budgets import wording
from actors.budgets.book import Book
from actors.budgets.messages import BUDGETS, ReadBalances
from actors.budgets.shapes import Balance
from actors.session.auto_resume import AutoResumer
from actors.session.chronicle import Chronicle
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.timeline.items import Failure, Notice

REMEMBERED_WARNINGS = 32


class BudgetWatch:
    def __init__(
        self,
        actor: Actor,
        session: str,
        book: Book,
        chronicle: Chronicle,
        resumer: AutoResumer,
        interrupt: Callable[[], None],
    ) -> None:
        self._actor, self._session, self._book, self._chronicle = actor, session, book, chronicle
        self._resumer, self._interrupt = resumer, interrupt
        self._conversation = chronicle.conversation
        self._record, self._timeline = self._conversation.record, self._conversation.timeline
        self._state = self._record.budgeting
        self._ancestors = self._record.assignment.link.ancestors if self._record.assignment else ()
        self._has_interrupted = False  # not saved, so that a session that restarts insists anew

    def has_news(self) -> bool:
        return bool(self._timeline.unsaved_charges) and self._is_covered()

    def heed(self) -> None:
        """Call this before any prompt is handed over."""
        self._follow_cut_turn()
        try:
            balances = self._balances()
        except Refusal as refusal:
            unknown = Failure("budget_unknown", f"The budgets cannot be checked: {refusal}", "Prompts wait meanwhile.")
            self._state.hold = unknown if self._record.queue else None
            return
        for balance in balances:
            self._warn(balance)
        if spent := next((balance for balance in balances if balance.level == "spent"), None):
            self._pause(wording.pause(spent))
        else:
            self._release()

    def _is_covered(self) -> bool:
        if not self._book.terms.budgets or self._record.mode != "chat":
            return False
        return bool(self._book.covering(self._session, self._record.project, self._ancestors))

    def _balances(self) -> list[Balance]:
        """There are none for a session that neither spends nor is about to."""
        if not self._is_covered() or not (self._is_working() or self._record.queue or self.has_news()):
            return []
        if self._timeline.unsaved_charges:
            self._chronicle.save_charges()
        read = ReadBalances(self._session, self._record.project, self._ancestors)
        return self._actor.call(self._actor.node.address(BUDGETS), read)

    def _is_working(self) -> bool:
        return self._conversation.has_turn() or self._timeline.facts.busy or self._has_sub_agents()

    def _has_sub_agents(self) -> bool:
        return any(task.kind != "command" for task in self._timeline.facts.tasks)

    def _warn(self, balance: Balance) -> None:
        budget = balance.budget
        notices = [wording.incomplete(balance)] if budget.usd and balance.spent and balance.spent.unpriced else []
        if balance.level == "warning":
            notices.append(wording.warning(balance))
        for notice in notices:
            mark = f"{notice.code} {budget.key} {budget.tokens} {budget.usd} {balance.renews_at}"
            if mark not in self._state.told:
                self._state.told = [*self._state.told[-REMEMBERED_WARNINGS:], mark]
                self._tell(notice)

    def _pause(self, why: Failure) -> None:
        """An interruption stops neither the agent's own further turns nor its background agents. Ending it does."""
        state, working = self._state, self._is_working()
        is_new = state.hold is None or state.hold.code != why.code
        state.hold = why if working or self._record.queue else None
        if is_new:
            self._tell(Notice(why.code, why.text, why.hint, "warning"))
        if not working or not (agent := self._chronicle.agent):
            return
        turn = self._timeline.state.turns
        if state.cut_turn is None:
            state.cut_turn, state.is_cutting = turn, self._timeline.in_turn
        if state.cut_turn != turn or (self._has_sub_agents() and not self._timeline.in_turn):
            agent.run.ending = agent.run.ending or "over_budget"
        elif not self._has_interrupted:
            self._has_interrupted = True
            self._interrupt()

    def _release(self) -> None:
        state = self._state
        if state.hold and self._record.queue:
            self._timeline.add(Notice("budget_released", "No budget holds this session any more."))
            self._withdraw_alert()
        state.hold = None
        if not state.is_cutting and (self._record.queue or self._is_working()):
            state.cut_turn, self._has_interrupted = None, False

    def _follow_cut_turn(self) -> None:
        """The turn may finish or fail before the interruption reaches it, and then there is nothing to continue."""
        state, timeline = self._state, self._timeline.state
        if not (state.is_cutting and state.cut_turn) or (self._timeline.in_turn and timeline.turns == state.cut_turn):
            return
        state.is_cutting = False
        end = timeline.last_end
        if end is None or end.by_budget or end.item < (timeline.first_item or 0):
            self._resumer.continue_interrupted(state.cut_turn)

    def _tell(self, notice: Notice) -> None:
        self._timeline.add(notice)
        self._timeline.raise_alert(by_budget=True)

    def _withdraw_alert(self) -> None:
        state = self._timeline.state
        if state.alert and state.alert.by_budget:
            state.last_end, state.alert = None if state.last_end == state.alert else state.last_end, None
