"""Has the folder snapshotted around each turn, on another thread, so that the session stays responsive.

What is still to be taken is part of the timeline's state, so a session that restarts carries on with it.
"""

import logging
import threading
from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from actors.changes.stores import Stores
from actors.session.conversation import Conversation
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.timeline.items import Notice, Turn, TurnChanges

log = logging.getLogger(__name__)
PATIENCE = 10.0
"""Seconds that a prompt waits for its turn's first snapshot."""


class TurnSnapshots:
    def __init__(
        self, actor: Actor, session: str, stores: Stores, conversation: Conversation, settle: Callable[[bool], object]
    ) -> None:
        self.is_taking = False
        self._actor, self._session, self._stores, self._settle = actor, session, stores, settle
        self._conversation, self._record, self._timeline = conversation, conversation.record, conversation.timeline
        self._state = self._timeline.state.snapshots
        self._awaited: int | None = None
        """The turn whose input is held back, by the time at which it began."""
        self._seen: int | None = None

    @property
    def holds_input(self) -> bool:
        return self._awaited is not None and self._awaited == self._timeline.state.turn_started

    def release(self) -> None:
        """Let the turn go on. The snapshot still counts if it is done before the agent calls a tool."""
        if self.holds_input:
            self._awaited = self._state.latest = None

    def advance(self) -> None:
        """Begin the snapshot that is due, if any."""
        state, turn = self._state, self._timeline.state.turn_started
        self._stores.note_turn(self._session, None if turn is None else self._record.cwd)
        if state.due and turn != self._seen and not state.problem:  # a folder that failed holds up no more turns
            self._seen = self._awaited = turn
            self._actor.later(PATIENCE, partial(self._lose_patience, turn))
        if not self.is_taking and (state.due or state.ended):
            self.is_taking = True
            ended = state.ended[0] if state.ended else None
            threading.Thread(target=self._take, args=(ended, turn), name="snapshot", daemon=True).start()

    def _lose_patience(self, turn: int | None) -> None:
        if self.holds_input and turn == self._awaited:
            self.release()
            self._settle(True)

    def _take(self, ended: Turn | None, turn: int | None) -> None:
        """On a thread of its own."""
        found, problem = TurnChanges(None), None
        try:
            store = self._stores.of(self._record.cwd)
            found = TurnChanges(snapshot := store.snapshot(keeping=self._state.first))
            if ended and ended.snapshot:
                difference = store.diff(ended.snapshot, snapshot)
                found = TurnChanges(snapshot, difference.count, difference.added, difference.removed)
        except Refusal as refusal:
            problem = refusal.reason
        except Exception as error:
            log.exception("A snapshot of %s failed", self._record.cwd)
            problem = repr(error)
        self._actor.soon(partial(self._taken, ended, turn, found, problem))

    def _taken(self, ended: Turn | None, turn: int | None, found: TurnChanges, problem: str | None) -> None:
        """``turn`` was open when the snapshot began. One snapshot can end a turn and begin the next."""
        state, before = self._state, self._state.latest
        self.is_taking = False
        self._conversation.tick()
        if problem and not state.problem:
            text = f"Changes in this folder are not recorded, and its files cannot be rewound. {problem}"
            self._timeline.add(Notice("no_snapshots", text, level="warning"))
        state.problem = problem
        if ended:
            self._close(ended, found)
        if turn is not None and turn == self._timeline.state.turn_started:
            if not state.acted or problem:
                state.latest = found.snapshot
            state.due, self._awaited = False, None
        state.first = state.first or state.latest or found.snapshot
        if state.latest == before and not ended:  # what is saved is as good, so the prompt need not wait for the disk
            self._settle(False)
        self._settle(True)

    def _close(self, ended: Turn, found: TurnChanges) -> None:
        """Turns that have begun since then start from where this one ended."""
        state = self._state
        state.latest = found.snapshot
        state.ended = [replace(turn, snapshot=found.snapshot) for turn in state.ended if turn.id > ended.id]
        changed = [replace(ended, changes=found)] if found.files or not found.snapshot else []
        for turn in (*changed, *state.ended):
            if turn.number <= self._timeline.state.turns:  # otherwise it has been rewound meanwhile
                self._timeline.revise(turn)
