"""What is stored and told of a worktree."""

from msgspec import Struct


class Worktree(Struct, frozen=True):
    """A session's own ``branch``, begun at the commit ``base`` and checked out at ``path``.

    ``project`` is the folder that the session was asked for, in the tree ``repository``.
    """

    project: str
    repository: str
    path: str
    branch: str
    base: str
    removed: bool = False


class WorktreeStatus(Struct, frozen=True):
    """The work that is only in a worktree: changed or untracked paths, and commits. Each list names the first 20."""

    worktree: Worktree
    uncommitted: tuple[str, ...] = ()
    uncommitted_count: int = 0
    unmerged: tuple[str, ...] = ()
    unmerged_count: int = 0
