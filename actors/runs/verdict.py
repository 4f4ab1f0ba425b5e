"""What a child's report and last turn amount to. Only an uncontradicted report of completion is ``completed``."""

from actors.runs.orders import Assignment
from wrappers.timeline.items import Failure, Outcome
from wrappers.timeline.runs import RunState


def judge(
    assignment: Assignment, last_turn: Outcome | None, failure: Failure | None, *, has_output: bool
) -> tuple[RunState, Failure | None]:
    report = assignment.report
    if failure:
        return "failed", failure
    if last_turn != "completed":
        return "failed", Failure("cut_short", "The child's turn did not finish.")
    if report is None:
        return "partial" if has_output else "failed", Failure("no_report", "The child reported no outcome.")
    if report.outcome == "completed" and report.unfinished:
        return "partial", Failure("contradictory", "The child reported completion, and also unfinished work.")
    if report.outcome == "completed" and assignment.wavered:
        return "partial", Failure("contradictory", "The child reported completion after reporting that it had none.")
    return report.outcome, None
