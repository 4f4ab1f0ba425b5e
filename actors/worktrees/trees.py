"""Makes, examines and removes worktrees."""

import os
import shutil
from collections.abc import Mapping
from pathlib import Path

from msgspec.structs import replace

from actors.git import Git, complaint
from actors.worktrees.shapes import Worktree, WorktreeStatus
from bus.messages import Refusal

BRANCH_PREFIX = "outrider/"
NAMED = 20


class Trees:
    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        self._folder = folder
        self._git = Git.of_person(environment)

    def make(self, session: str, project: str) -> Worktree:
        """The tree is left empty, since a checkout can take minutes: the session's first run fills it."""
        top = self._git.run(project, "rev-parse", "--show-toplevel")
        if top.returncode:
            reason = f"The folder {project} is not in a git repository, which a worktree needs. {complaint(top)}"
            raise Refusal("not_a_repository", reason)
        repository = top.stdout.decode(errors="replace").removesuffix("\n")
        if self._git.run(repository, "rev-parse", "--verify", "HEAD").returncode:
            raise Refusal("no_commit", f"The repository {repository} has no commit for a worktree to start from.")
        path, branch = str(self._folder / session / os.path.basename(repository)), BRANCH_PREFIX + session
        if not os.path.exists(f"{path}/.git"):  # otherwise a host made it, and died before it saved the session
            self._git.lines(repository, "worktree", "add", "--quiet", "--no-checkout", "-b", branch, path, "HEAD")
        tree = Worktree(project, repository, path, branch, self._git.lines(path, "rev-parse", "HEAD")[0])
        os.makedirs(counterpart(tree, project), exist_ok=True)
        return tree

    def owner_of(self, folder: str) -> str | None:
        """The session in whose worktree a folder lies."""
        path, trees = Path(folder).resolve(), self._folder.resolve()
        return path.relative_to(trees).parts[0] if trees in path.parents else None

    def status(self, tree: Worktree) -> WorktreeStatus:
        if tree.removed:
            return WorktreeStatus(tree)
        changes, tips, own = [], [f"refs/heads/{tree.branch}"], [f"{BRANCH_PREFIX}*"]
        if os.path.exists(tree.path):
            changes = self._git.lines(
                tree.path, "status", "--porcelain", "--untracked-files=all", "--ignore-submodules=none"
            )
            tips += self._git.lines(tree.path, "rev-parse", "HEAD")  # the agent may have left the branch
            own += self._git.lines(tree.path, "branch", "--show-current")
        merged = [tree.base, *(f"--exclude={branch}" for branch in own), "--branches"]
        commits = self._git.lines(
            tree.repository, "rev-list", "--oneline", "--ignore-missing", *tips, "--not", *merged, "--"
        )
        paths = tuple(change[len("XY ") :] for change in changes[:NAMED])
        return WorktreeStatus(tree, paths, len(changes), tuple(commits[:NAMED]), len(commits))

    def remove(self, tree: Worktree, *, force: bool) -> Worktree:
        """A branch with unmerged commits stays, even with ``force``."""
        status = self.status(tree)
        if not force and (status.uncommitted or status.unmerged):
            raise Refusal("unsaved_work", _describe_work(status))
        if status.unmerged and os.path.exists(tree.path) and not self._git.lines(tree.path, "branch", "--show-current"):
            self._git.lines(tree.path, "branch", "--force", f"{tree.branch}-detached")
        removal = self._git.run(tree.repository, "worktree", "remove", *["--force"] * force, tree.path)
        if os.path.exists(tree.path):
            raise Refusal("git_failed", f"git could not remove the worktree: {complaint(removal)}")
        if not status.unmerged:  # git keeps a branch that the person has checked out elsewhere
            self._git.run(tree.repository, "branch", "-D", tree.branch)
        shutil.rmtree(os.path.dirname(tree.path), ignore_errors=True)
        return replace(tree, removed=True)


def counterpart(tree: Worktree, folder: str) -> str:
    """Return the place in the worktree of a folder of the repository."""
    return str(tree.path / Path(folder).relative_to(tree.repository))


def _describe_work(status: WorktreeStatus) -> str:
    kinds = [
        ("Uncommitted files", status.uncommitted_count, status.uncommitted),
        ("Unmerged commits", status.unmerged_count, status.unmerged),
    ]
    found = " ".join(f"{kind} ({count}): {', '.join(names)}." for kind, count, names in kinds if count)
    return f"The worktree holds work. {found} Commit and merge it, or force the removal."
