"""Keeps each steered prompt until the agent has read it, and takes back those that fail."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from actors.session.summary import Queued
from wrappers.timeline.items import Notice, User
from wrappers.timeline.timeline import Timeline

Undelivered = Literal["not_sent", "unknown"]
HandBack = Callable[[User, Undelivered], None]


class Steered(Struct):
    entry: Queued
    item: User  # less its text
    stopped: bool = False  # the person has pressed Stop since, so it must not run by itself


class Steers(Struct):
    pending: list[Steered] = []
    order: list[str] = []  # the ids of the queue's entries, with the pending ones in their places

    def note_places(self, entries: list[Queued]) -> None:
        self.order = list(dict.fromkeys([*self.order, *(entry.id for entry in entries)]))

    def stop(self) -> None:
        for steer in self.pending:
            steer.stopped = True

    def settle(self, timeline: Timeline, queue: list[Queued], hand_back: HandBack) -> None:
        """Forget those that the agent has read. Return those that failed to the queue, or after Stop to the person."""
        state = timeline.state.steers
        for steer in self.pending:
            if (reason := state.failed.pop(steer.item.prompt_id, None)) is None:
                continue
            if steer.stopped:
                hand_back(steer.item, "not_sent")
            else:
                timeline.retract(steer.item.id)
                timeline.add(Notice("steer_failed", f"A steered prompt went back to the queue. {reason}"))
                queue.insert(self._place(steer.entry, queue), steer.entry)
        self.pending = [steer for steer in self.pending if steer.item.prompt_id in state.unread]
        if not self.pending:
            self.order = []

    def abandon(self, timeline: Timeline, hand_back: HandBack) -> None:
        """The agent has ended, and may have read them in its last moment."""
        for steer in self.pending:
            hand_back(steer.item, "unknown")
        self.pending, self.order = [], []
        timeline.state.steers.unread.clear()

    def _place(self, entry: Queued, queue: list[Queued]) -> int:
        """Behind the last entry that was ahead of it."""
        ahead = set(self.order[: self.order.index(entry.id)])
        return max((place + 1 for place, each in enumerate(queue) if each.id in ahead), default=0)
