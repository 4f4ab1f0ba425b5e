"""How a run's record changes. An attempt's first final state is its last, and only a retry opens the run again."""

from typing import Any

from msgspec.structs import asdict, replace

from actors.runs.shapes import Attempt, ManagedRun, Progress
from bus.messages import Refusal
from wrappers.timeline.runs import RunState

FINAL: frozenset[RunState] = frozenset({"completed", "partial", "failed", "timed_out", "cancelled"})
# A state may be passed over, since the owner hears only the latest. A new turn takes settling back to running.
NEXT: dict[RunState, frozenset[RunState]] = {
    "queued": FINAL | {"queued", "running", "settling"},
    "running": FINAL | {"running", "settling"},
    "settling": FINAL | {"running", "settling"},
    **dict.fromkeys(FINAL, frozenset()),
}
MAX_ATTEMPTS = 20


def advance(run: ManagedRun, progress: Progress, now: int) -> ManagedRun:
    """Return the run with this news of its last attempt, or as it is if the table does not allow that."""
    if progress.state not in NEXT[run.state]:
        return run
    if progress.state in FINAL:
        return amend(run, **asdict(replace(progress, waiting=None, requests=())), ended=now)
    return amend(run, **asdict(progress))


def amend(run: ManagedRun, **changes: Any) -> ManagedRun:
    attempt = replace(run.attempt, **changes)
    return replace(run, state=attempt.state, attempts=(*run.attempts[:-1], attempt))


def progress_of(attempt: Attempt) -> Progress:
    return Progress(**{name: getattr(attempt, name) for name in Progress.__struct_fields__})


def check_retry(run: ManagedRun) -> None:
    if run.state not in FINAL:
        raise Refusal("conflict", f"The run {run.id} is still {run.state}. Cancel it first.")
    if run.state == "completed":
        raise Refusal("conflict", f"The run {run.id} has completed. Start a new one to do it again.")
    if len(run.attempts) >= MAX_ATTEMPTS:
        raise Refusal("too_many", f"A run may have {MAX_ATTEMPTS} attempts.")


def reopen(run: ManagedRun, attempt: Attempt) -> ManagedRun:
    check_retry(run)
    return replace(run, state=attempt.state, attempts=(*run.attempts, attempt), delivered=None)
