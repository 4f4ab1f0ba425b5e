"""Where a session stands with its budgets."""

from msgspec import Struct

from wrappers.timeline.items import Failure


class Budgeting(Struct):
    hold: Failure | None = None  # why its work waits
    told: list[str] = []  # the latest warnings
    cut_turn: int | None = None  # the turn that was interrupted, until work may go on
    is_cutting: bool = False  # that turn has yet to end
