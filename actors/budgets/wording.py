"""A balance in words."""

from actors.budgets.shapes import Balance, Budget, Spent
from wrappers.timeline.items import Failure, Notice

SPENT = "budget_spent"


def warning(balance: Balance) -> Notice:
    text = f"{_name(balance.budget)} is at {int(balance.share * 100)}%: {_figures(balance)}"
    return Notice("budget_warning", text, "The session pauses at 100%.", "warning")


def incomplete(balance: Balance) -> Notice:
    text = f"{_name(balance.budget)} cannot count all that is spent: {_figures(balance)}"
    return Notice("budget_incomplete", text, "Add the model's price to prices.toml.", "warning")


def pause(balance: Balance) -> Failure:
    budget = balance.budget
    midnight = f", or at midnight in {budget.zone}" if budget.zone else ""
    hint = (
        f"The session is paused, and its prompts wait. It goes on when the budget is raised or removed{midnight}. "
        "See Budgets on the page, or `outrider budget`."
    )
    return Failure(SPENT, f"{_name(budget)} is spent: {_figures(balance)}", hint)


def _name(budget: Budget) -> str:
    if budget.scope == "project":
        return f"The {'daily ' if budget.zone else ''}budget of {budget.target}"
    return "Today's budget" if budget.scope == "day" else "This session's budget"


def _figures(balance: Balance) -> str:
    budget, spent = balance.budget, balance.spent or Spent()
    figures = [f"{spent.tokens:,} of {budget.tokens:,} tokens"] if budget.tokens else []
    if budget.usd:
        lacking = f", without {spent.unpriced:,} tokens that have no price" if spent.unpriced else ""
        figures.append(f"{_dollars(spent.usd)} of {_dollars(budget.usd)}{lacking}")
    return f"{'; '.join(figures)}."


def _dollars(amount: float) -> str:
    return f"${amount:.2g}" if 0 < amount < 0.01 else f"${amount:,.2f}"
