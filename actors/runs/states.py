"""How a run's record changes. An attempt's first final state is its last, and only a retry opens the run again."""

from typing import Any

from msgspec.structs import asdict, replace

from actors.runs.shapes import FINAL, Attempt, ManagedRun, Progress
from bus.messages import Refusal
from wrappers.timeline.items import Failure
from wrappers.timeline.runs import RunState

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


def conclude(run: ManagedRun, state: RunState, why: Failure, now: int) -> ManagedRun:
    """End the last attempt on the owner's word. One that still waits for its turn has no child to end."""
    if run.attempt.waiting == "turn":
        run = amend(run, released=True)
    return advance(run, replace(progress_of(run.attempt), state=state, failure=why), now)


def amend(run: ManagedRun, number: int = 0, /, **changes: Any) -> ManagedRun:
    """Change the attempt with this number, by default the last."""
    attempts = list(run.attempts)
    attempts[number - 1] = replace(attempts[number - 1], **changes)
    return replace(run, state=attempts[-1].state, attempts=tuple(attempts))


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
    return replace(run, state=attempt.state, attempts=(*run.attempts, attempt), delivered=None, owed=bool(run.parent))
