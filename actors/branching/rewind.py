"""Takes a session back to just before a turn, and forward again.

The agent's conversation is never cut. The session moves to a branch of it, so a redo only has to move back.
"""

from collections.abc import Callable
from contextlib import suppress

from msgspec.structs import replace

from actors.branching.files import Files
from actors.branching.messages import Branched, Redo, Rewind, RewindPoint
from actors.branching.points import (
    Cut,
    cut_before,
    ended_turn,
    prompt_id_at,
    require,
    require_chat,
    require_none_staged,
    to_hand_back,
)
from actors.branching.shapes import Context, Undone
from actors.changes.shapes import Restoration
from actors.journal.messages import HideItems, Rearrangement, RevealItems
from actors.machine import Machine
from actors.session.driver import Driver
from bus.messages import Refusal
from wrappers.timeline.items import Notice, Turn

MAX_REDOS = 100


class Rewinder:
    """``rewind`` and ``redo`` refuse before they change anything. The caller saves their last step."""

    def __init__(self, driver: Driver, machine: Machine) -> None:
        driver.notice_end()
        self._driver, self._machine = driver, machine
        self._record, self._timeline = driver.conversation.record, driver.conversation.timeline
        self._rewinds = self._record.rewinds
        self._files = Files(machine.snapshots, self._record.cwd, self._timeline.state.snapshots)

    def points(self) -> list[RewindPoint]:
        return [
            RewindPoint(
                each.turn.number, each.prompt, _why_not(self._cut, each.turn), each.turn.first_item, each.turn.id
            )
            for each in self._driver.chronicle.turns()
        ]

    def preview(self, turn: int | None) -> Restoration:
        """Of the files, for a rewind to before this turn or else for a redo."""
        if turn is not None:
            return self._files.preview(self._files.before(ended_turn(self._driver.chronicle, turn)))
        if snapshot := self._last().files:
            return self._files.preview(snapshot)
        raise Refusal("no_snapshot", "The last rewind changed no files.")

    def rewind(self, wanted: Rewind) -> None:
        if not wanted.conversation and not wanted.files:
            raise Refusal("bad_request", "Rewind the conversation, the files, or both.")
        require_none_staged(self._record)
        turn = ended_turn(self._driver.chronicle, wanted.turn)
        cut = self._cut(turn) if wanted.conversation else None
        if cut:
            self.require_rest()
        undone = Undone(self._rewinds.made + 1, turn.number, self._timeline.state.turns)
        if wanted.files:
            undone = self._rewind_files(undone, self._files.before(turn), wanted.expected)
        if cut:
            prompt_id = prompt_id_at(self._driver.chronicle, cut)
            left = self.move(Context(None, cut.anchor, turn.number - 1), HideItems(undone.number, cut.first_item))
            self._remember(replace(undone, turns_left=turn.number - 1, conversation=left, prompt_id=prompt_id))
        if wanted.files:
            hint = "" if cut else "The agent does not know that."
            self._timeline.add(Notice("files_rewound", f"The files were rewound to before turn {turn.number}.", hint))
        if cut:
            self.wait_for_the_person()

    def wait_for_the_person(self) -> None:
        """A turn that began by itself would end the redo, or commit a staged revert."""
        self._record.notifications.held = True
        self._driver.resumer.drop()

    def outcome(self) -> Branched:
        chronicle, undone = self._driver.chronicle, self._rewinds.undone
        return Branched(chronicle.summary(), *to_hand_back(chronicle, undone[-1].prompt_id if undone else None))

    def redo(self, wanted: Redo) -> None:
        require_none_staged(self._record)
        undone = self._last()
        if undone.conversation:
            self.require_rest()
        if undone.files:
            self._files.confirm(undone.files, wanted.expected or undone.rewound_files)
            self._files.restore(undone.files)
        if undone.conversation:
            self.move(undone.conversation, RevealItems(undone.number))
        if undone.files:
            self._timeline.add(Notice("files_redone", "The files are back as they were before the rewind."))
        self._rewinds.undone.pop()

    def _rewind_files(self, undone: Undone, target: str, expected: str | None) -> Undone:
        self._files.confirm(target, expected)
        self._remember(replace(undone, files=expected))
        self._driver.chronicle.commit(save=True)  # so that a restore which is cut short can be taken back
        before, after = self._files.restore(target)
        undone = replace(undone, files=before, rewound_files=after)
        self._remember(undone)
        return undone

    def _cut(self, turn: Turn) -> Cut:
        require("rewind", self._record, self._machine, "cannot rewind its conversation. Rewind only the files.")
        return cut_before(turn.number, turn.first_item, turn.anchor)

    def _last(self) -> Undone:
        if not self._rewinds.undone:
            raise Refusal("nothing_to_redo", "There is nothing to redo. A new turn ends the redo of a conversation.")
        return self._rewinds.undone[-1]

    def _remember(self, undone: Undone) -> None:
        earlier = [each for each in self._rewinds.undone if each.number != undone.number]
        self._rewinds.made, self._rewinds.undone = undone.number, [*earlier, undone][-MAX_REDOS:]

    def require_rest(self) -> None:
        require_chat(self._record)
        if self._timeline.in_turn or self._timeline.facts.busy or self._timeline.is_blocked():
            raise Refusal("conflict", "The agent is at work. Wait, or stop it first.")
        if self._timeline.facts.tasks:
            raise Refusal("conflict", "Background tasks run, and would end with the agent. Wait, or stop them first.")
        if self._record.queue:
            raise Refusal("conflict", "Prompts wait in the queue. Remove them, or press Stop, first.")

    def move(self, context: Context, items: Rearrangement) -> Context:
        """Give the session another context, and return the one that it had."""
        driver, state = self._driver, self._timeline.state
        was_running = driver.agent is not None or self._record.asleep
        self._record.notifications.held = True  # or one that is due would start an agent in the old context
        driver.end_agent("closed")
        left = Context(state.facts.conversation, state.tip, state.turns, state.facts.context_used)
        if left.conversation and left.conversation != context.conversation:
            self._rewinds.left_conversations.add(left.conversation)
        self._timeline.learn(conversation=context.conversation, context_used=context.context_used)
        state.tip, state.turns = context.tip, context.turns
        state.failure = state.last_end = state.alert = None
        driver.chronicle.rearrange(items)
        if was_running:
            with suppress(Refusal):  # the session then stays stopped, and its next prompt says why
                driver.make_room()
                driver.begin_run()
        return left


def _why_not(attempt: Callable[[Turn], object], turn: Turn) -> str | None:
    try:
        attempt(turn)
    except Refusal as refusal:
        return refusal.reason
    return None
