"""Routes that commit, merge and push a session's work. Each answers with what it did."""

from actors.session.summary import Session
from actors.shipping.messages import SHIPPING, Checkout, Commit, Merge, PullRequest, Push, ReadCheckout, Text
from actors.shipping.programs import SECONDS
from bus.messages import Ask, Refusal, Result
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body
from wrappers.timeline.items import GitEvent

PATIENCE = 2 * SECONDS + 30  # a push, and then gh


class NewCommit(Body, frozen=True):
    """``files`` are paths as the checkout lists them. By default, all of them."""

    message: Text
    files: tuple[str, ...] | None = None


class NewMerge(Body, frozen=True):
    """With ``into``, the merge is refused unless the project's checkout is on that branch."""

    into: str | None = None


class NewPush(Body, frozen=True):
    pull_request: PullRequest | None = None


@route("GET", "/sessions/{session}/git")
async def read_checkout(services: Services, session: Session) -> Checkout:
    """Describe the session's git tree: its branch, its uncommitted files, and where a push and a merge would go."""
    return await _ask(services, session, ReadCheckout(session.cwd, session.worktree))


@route("POST", "/sessions/{session}/git/commit")
async def commit_files(services: Services, session: Session, body: NewCommit) -> list[GitEvent]:
    """Commit files as they are on disk, with the person's identity, hooks and signing."""
    return await _ask(services, session, Commit(session.cwd, body.message, body.files))


@route("POST", "/sessions/{session}/git/merge")
async def merge_worktree(services: Services, session: Session, body: NewMerge) -> list[GitEvent]:
    """Merge the worktree's branch into the project's checkout. A conflict or a dirty checkout changes nothing."""
    if session.worktree is None:
        raise Refusal("no_worktree", "This session has no worktree, so it has no branch of its own to merge.")
    return await _ask(services, session, Merge(session.worktree, body.into))


@route("POST", "/sessions/{session}/git/push")
async def push_branch(services: Services, session: Session, body: NewPush) -> list[GitEvent]:
    """Push the branch, never by force, and open a pull request with the person's `gh` if one is given."""
    return await _ask(services, session, Push(session.cwd, body.pull_request))


async def _ask(services: Services, session: Session, message: Ask[Result]) -> Result:
    return await services.ask(f"{session.host}/{SHIPPING}/{session.id}", message, PATIENCE)
