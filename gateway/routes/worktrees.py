"""Routes for a session's worktree."""

from actors.session.messages import ReadWorktree, RemoveWorktree, session_address
from actors.session.summary import Session
from actors.worktrees.shapes import WorktreeStatus
from bus.messages import Refusal
from gateway.routing import route
from gateway.services import Services
from gateway.shapes import Body

PATIENCE = 300.0
"""Seconds. A tree may hold a great many files."""


class Removal(Body, frozen=True):
    """``force`` confirms that the tree goes although it holds uncommitted or unmerged work."""

    force: bool = False


@route("GET", "/sessions/{session}/worktree")
async def read_worktree(services: Services, session: Session) -> WorktreeStatus:
    """Describe a session's worktree, with its uncommitted and unmerged work."""
    return await services.ask(session_address(session.host, session.id), ReadWorktree(), PATIENCE)


@route("POST", "/sessions/{session}/worktree/remove")
async def remove_worktree(services: Services, session: Session, body: Removal) -> Session:
    """Remove the worktree, and its branch if that is merged. Refused while an agent runs in it."""
    tree = session.worktree
    for other in services.directory.of_host(session.host):
        if tree and other.pid and other.id != session.id and f"{other.cwd}/".startswith(f"{tree.path}/"):
            raise Refusal("agent_runs", f"The session {other.id} also runs in this worktree. Close it first.")
    session = await services.ask(session_address(session.host, session.id), RemoveWorktree(body.force), PATIENCE)
    services.directory.update(session.host, [session])
    return session
