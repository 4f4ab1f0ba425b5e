"""Finds the commits and pushes of a turn in git's reflogs, which record them whatever command made them."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from actors.git import Git
from actors.shipping.messages import NoteGitEvents, TurnChanged
from bus.actor import Actor, handler
from bus.address import Address
from bus.messages import Refusal
from bus.supervisor import Cell
from wrappers.timeline.items import GitEvent

MAX_ENTRIES, MAX_BYTES = 200, 1024 * 1024
GIT_SECONDS = 10
REMOTES = "refs/remotes/"
ROW = re.compile(r"(\w+)\0(.+)@\{(\d+)\}\0(.*)\0(.*)\n")
MADE_A_COMMIT = re.compile(r"commit|cherry-pick|revert|am:|[^:]*: Merge made by")


class Entry(NamedTuple):
    commit: str
    ref: str
    second: int
    reason: str
    subject: str


class ReflogsActor(Actor):
    def __init__(self, cell: Cell, git: Git) -> None:
        super().__init__(cell)
        self._git = replace(git, seconds=GIT_SECONDS)
        self._before: dict[Address, set[Entry]] = {}
        """Reflogs count in seconds. These entries are of the second in which a turn began, and not its own."""

    @handler
    def turn_changed(self, message: TurnChanged) -> None:
        before, told = self._before.pop(self.sender, set()), set[Entry]()
        cwd = Path(message.cwd)
        if not any(os.path.lexists(folder / ".git") for folder in (cwd, *cwd.parents)):
            return
        with suppress(Refusal):  # git does not take it for a repository
            if message.ended:
                told = set(entries := self._read(message.cwd, message.ended))
                found = (self._event(message.cwd, entry) for entry in entries if entry not in before)
                if events := [event for event in found if event]:
                    self.tell(self.sender, NoteGitEvents(events))
            if message.begun:
                entries = self._read(message.cwd, message.begun)
                self._before[self.sender] = told | {entry for entry in entries if entry.second == message.begun // 1000}

    def _read(self, cwd: str, since: int) -> list[Entry]:
        """The oldest first. Within a second, commits come before pushes."""
        limits = [f"--max-count={MAX_ENTRIES}", f"--since=@{since // 1000} +0000", "--ignore-missing"]
        form = ["--date=unix", "--no-show-signature", "--format=%H%x00%gD%x00%gs%x00%s"]
        refs = ["HEAD", f"--glob={REMOTES}*", "--"]
        output = self._git.output(cwd, "log", "--walk-reflogs", *limits, *form, *refs, limit=MAX_BYTES)
        rows = reversed(ROW.findall(output.decode(errors="replace")))
        entries = (Entry(commit, ref, int(second), *words) for commit, ref, second, *words in rows)
        return sorted(entries, key=lambda entry: (entry.second, entry.ref != "HEAD"))

    def _event(self, cwd: str, entry: Entry) -> GitEvent | None:
        if entry.ref == "HEAD" and MADE_A_COMMIT.match(entry.reason):
            return GitEvent("commit", "turn", entry.commit, text=entry.subject)
        if entry.reason == "update by push" and self._is_ours(cwd, entry.commit):
            return GitEvent("push", "turn", entry.commit, entry.ref.removeprefix(REMOTES))
        return None

    def _is_ours(self, cwd: str, commit: str) -> bool:
        """Worktrees share their remote-tracking branches, so a push of other work is another session's."""
        return self._git.run(cwd, "merge-base", "--is-ancestor", commit, "HEAD").returncode == 0
