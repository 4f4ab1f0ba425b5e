"""Branches a conversation on OpenCode's HTTP side, since its ACP side can only copy a whole one."""

from typing import Any

from wrappers.acp.content import string
from wrappers.effects import HttpCall
from wrappers.opencode.requests import HttpRequests
from wrappers.prompt import Prompt
from wrappers.timeline.anchors import Anchor
from wrappers.wrapper import WRONG_SHAPE

FIRST_WINDOW = 4
LISTING, COPYING = "branch: listing", "branch: copying"


class Branching(HttpRequests):
    """An anchor names the last message to keep, and OpenCode wants the first to drop, so that is looked up."""

    def prompt(self, prompt: Prompt) -> None:
        self.timeline.state.tip = None  # known again when the turn ends, which a killed one never does
        super().prompt(prompt)

    def open_branch(self, source: Anchor) -> None:
        self._list(FIRST_WINDOW)

    def on_branch_reply(self, purpose: str, status: int, body: Any) -> None:
        try:
            if status != 200:
                self.cannot_branch(f"HTTP {status}." if status else "Its HTTP side does not answer.")
            elif purpose == LISTING:
                self._on_listed([string(message["info"]["id"]) for message in body])
            else:
                self._on_copied(string(body["id"]))
        except WRONG_SHAPE:  # nothing else would end the wait
            self.cannot_branch("Its answer could not be read.")

    @property
    def _source(self) -> Anchor:
        assert self.start.branch
        return self.start.branch

    def _list(self, window: int) -> None:
        self.state.window = window
        self.fetch(LISTING, f"/session/{self._source.conversation}/message", f"&limit={window}")

    def _on_listed(self, newest: list[str]) -> None:
        at = self._source.at
        whole = at is None or newest[-1:] == [at]
        if whole and self.state.whole_copy:
            self.resume_branch(self.state.whole_copy)
        elif whole:
            self._copy(None)
        elif at and at in newest:
            self._copy(newest[newest.index(at) + 1])
        elif len(newest) == self.state.window:
            self._list(4 * self.state.window)
        else:
            self.cannot_branch("It no longer has that message.")

    def _copy(self, first_dropped: str | None) -> None:
        self.state.first_dropped = first_dropped
        path = self.in_project(f"/session/{self._source.conversation}/fork")
        self.effects.append(HttpCall(COPYING, "POST", path, {"messageID": first_dropped} if first_dropped else {}))

    def _on_copied(self, copy: str) -> None:
        if self.state.first_dropped:
            self.resume_branch(copy)
        else:  # the source may have taken a prompt since it was listed
            self.state.whole_copy = copy
            self._list(FIRST_WINDOW)
