"""One git tree, and what the person can do to it. Nothing here forces."""

import os
import re
import shutil
from collections.abc import Iterable

from actors.git import Git, complaint
from actors.shipping.messages import MAX_FILES, Checkout, PullRequest, Uncommitted
from actors.shipping.programs import run_unattended
from bus.messages import Refusal
from wrappers.timeline.items import GitEvent

NAMED = 20
PATHS_ON_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")
UNTRACKED = "??"


class Repository:
    def __init__(self, git: Git, folder: str) -> None:
        found = git.run(folder, "rev-parse", "--show-toplevel")
        if found.returncode:
            raise Refusal("not_a_repository", f"The folder {folder} is not in a git repository. {complaint(found)}")
        self._git = git
        self.top = found.stdout.decode(errors="replace").removesuffix("\n")
        self.branch = self._read("branch", "--show-current") or None

    def describe(self, merge_into: str | None) -> Checkout:
        states = self._states()
        files = tuple(
            Uncommitted(path, "deleted" if "D" in state else "added" if state[0] in "A?" else "modified")
            for path, state in sorted(states.items())[:MAX_FILES]
        )
        return Checkout(self.top, self.branch, files, len(states), self._remote(), merge_into)

    def commit(self, message: str, files: Iterable[str] | None) -> GitEvent:
        """Commit these files as they are on disk, or all. What is staged of any other stays staged."""
        if not message.strip():
            raise Refusal("bad_request", "The commit message is empty.")
        self._refuse_if_merging()
        states = self._states()
        chosen = set(states if files is None else files)
        if unchanged := chosen - states.keys():
            raise Refusal("nothing_to_commit", f"These files have no change to commit: {_named(unchanged)}.")
        if not chosen:
            raise Refusal("nothing_to_commit", "There is nothing to commit.")
        if len(chosen) > MAX_FILES:
            raise Refusal("too_large", f"One commit from here takes up to {MAX_FILES} files.")
        if new := _pathspecs(path for path in chosen if states[path] == UNTRACKED):
            self._git.output(self.top, "add", "--intent-to-add", *PATHS_ON_STDIN, stdin=new)
        try:
            self._do("git", "commit", "--only", f"--message={message}", *PATHS_ON_STDIN, stdin=_pathspecs(chosen))
        except Refusal:
            if new:
                self._git.run(self.top, "rm", "--cached", *PATHS_ON_STDIN, stdin=new)
            raise
        subject = self._read("log", "-1", "--no-show-signature", "--format=%s")
        return GitEvent("commit", "person", self._head(), self.branch or "", subject)

    def merge(self, branch: str, into: str | None) -> GitEvent:
        """Merge into the branch that is checked out here, or change nothing."""
        target, source = self.named_branch(), f"refs/heads/{branch}"
        if into not in (None, target):
            raise Refusal("conflict", f"{self.top} is on the branch {target}, not {into}.")
        self._refuse_if_merging()
        if dirty := [path for path, state in self._states().items() if state != UNTRACKED]:
            raise Refusal("dirty_checkout", f"{self.top} has uncommitted changes: {_named(dirty)}.")
        if not self._read("rev-list", "-1", source, "^HEAD", "--"):
            raise Refusal("nothing_to_merge", f"{target} already has every commit of {branch}.")
        self._try_merge(source)
        options = ["--commit", "--no-squash", "--no-edit"]
        try:
            self._do("git", "merge", *options, f"--message=Merge branch '{branch}'", source)
        except Refusal:
            if self._is_merging():  # a hook or the signing failed
                self._git.output(self.top, "merge", "--abort")
            raise
        return GitEvent("merge", "person", self._head(), target, branch)

    def push(self) -> GitEvent | None:
        """Push the branch under its own name. Return nothing if the remote has it already."""
        branch, remote = self.named_branch(), self._remote()
        if remote is None:
            raise Refusal("no_remote", f"The branch {branch} has no remote to push to. Add one called origin.")
        ref, head = f"refs/heads/{branch}", self._head()
        track = [] if self._of_branch("upstream") else ["--set-upstream"]
        said = self._do("git", "push", "--porcelain", *track, "--", remote, f"{ref}:{ref}")
        return None if f"=\t{ref}:" in said else GitEvent("push", "person", head, f"{remote}/{branch}")

    def check_for_gh(self) -> None:
        if not shutil.which("gh", path=self._git.environment.get("PATH")):
            raise Refusal("gh_failed", "A pull request needs `gh` on this host. Install it, and run `gh auth login`.")

    def open_pull_request(self, wanted: PullRequest) -> GitEvent:
        options = [f"--title={wanted.title}"] if wanted.title else ["--fill"]
        options += [f"--body={wanted.body}"] * bool(wanted.title or wanted.body)
        options += [f"--base={wanted.base}"] * bool(wanted.base) + ["--draft"] * wanted.draft
        urls = re.findall(r"^https?://\S+$", self._do("gh", "pr", "create", *options), re.MULTILINE)
        return GitEvent("pull_request", "person", self._head(), self.named_branch(), wanted.title, "".join(urls[-1:]))

    def named_branch(self) -> str:
        if self.branch is None:
            raise Refusal("no_branch", f"{self.top} is on no branch.")
        return self.branch

    def _try_merge(self, source: str) -> None:
        """Merge without touching a file, and refuse if that conflicts or lands on a file that git does not keep."""
        trial = self._git.run(self.top, "merge-tree", "--write-tree", "--name-only", "--no-messages", "HEAD", source)
        tree, *conflicts = trial.stdout.decode(errors="replace").strip().split("\n")
        if conflicts:
            raise Refusal("merge_conflict", f"The branch conflicts with {self.branch} in: {_named(conflicts)}.")
        if trial.returncode:
            raise Refusal("git_failed", f"git merge-tree, which needs git 2.38, failed: {complaint(trial)}")
        added = self._git.fields(self.top, "diff-tree", "-r", "--name-only", "--diff-filter=A", "HEAD", tree)
        # git would overwrite an ignored one, such as .env, without a word
        if taken := [path for path in map(os.fsdecode, added) if os.path.lexists(os.path.join(self.top, path))]:
            raise Refusal("dirty_checkout", f"The merge would overwrite files in {self.top}: {_named(taken)}.")

    def _states(self) -> dict[str, str]:
        entries = self._git.fields(self.top, "status", "--porcelain", "--no-renames", "--untracked-files=all")
        return {entry[len("XY ") :].decode(errors="replace"): entry[:2].decode() for entry in entries}

    def _remote(self) -> str | None:
        remotes = self._git.lines(self.top, "remote")
        wanted = [self._of_branch("push:remotename"), "origin", *remotes[: len(remotes) == 1]]
        return next((remote for remote in wanted if remote in remotes), None)

    def _of_branch(self, field: str) -> str:
        return self._read("for-each-ref", f"--format=%({field})", f"refs/heads/{self.branch}") if self.branch else ""

    def _is_merging(self) -> bool:
        return os.path.exists(os.path.join(self.top, self._read("rev-parse", "--git-path", "MERGE_HEAD")))

    def _refuse_if_merging(self) -> None:
        if self._is_merging():
            raise Refusal("dirty_checkout", f"A merge is under way in {self.top}. Finish or abort it there.")

    def _head(self) -> str:
        return self._read("rev-parse", "--verify", "HEAD")

    def _read(self, *arguments: str) -> str:
        return "\n".join(self._git.lines(self.top, *arguments))

    def _do(self, *command: str, stdin: bytes = b"") -> str:
        return run_unattended(self._git.environment, self.top, *command, stdin=stdin)


def _pathspecs(paths: Iterable[str]) -> bytes:
    """Hooks would inherit ``--literal-pathspecs``, so each path says it for itself."""
    return "".join(f":(literal){path}\0" for path in paths).encode()


def _named(paths: Iterable[str]) -> str:
    names = sorted(paths)
    return ", ".join(names[:NAMED]) + f" and {len(names) - NAMED} more" * (len(names) > NAMED)
