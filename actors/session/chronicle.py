"""Gets a session's changes to the journal and to its watchers, each at the right moment.

Whatever an effect or a reply will depend on is saved first. The agent's output is the exception: the spool
already holds it, so it is published at once and saved in bulk.
"""

import errno
from collections.abc import Callable
from concurrent.futures import Future
from typing import cast

import msgspec

from actors.journal.messages import (
    JOURNAL,
    Checkpoint,
    LoadPrompt,
    Payer,
    ReadItems,
    ReadTurnHeadings,
    Rearrangement,
    RecordCharges,
    StoredPage,
    TurnHeading,
)
from actors.session.agent import Agent
from actors.session.conversation import Conversation
from actors.session.frames import Cursor, Meta, Operation, Page, Snapshot
from actors.session.messages import CaughtUp
from actors.session.record import Record
from actors.session.stream import Stream, new_epoch
from actors.session.summary import Session
from bus.actor import Actor
from bus.messages import Ask, Refusal, Result
from wrappers.timeline.items import Item

SNAPSHOT_ITEMS = 100
CHECKPOINT_BYTES = 512 * 1024
"""Of spool between checkpoints. With more than this in open items, their size, which keeps the cost linear."""
MAX_CHECKPOINTS_OUT = 2

_encoder = msgspec.json.Encoder()


def from_journal(actor: Actor, message: Ask[Result]) -> Result:
    return _or_crash(lambda: actor.call(actor.node.address(JOURNAL), message))


def _or_crash(answer: Callable[[], Result]) -> Result:
    try:
        return answer()
    except Refusal as refusal:  # memory may now be ahead of the disk, so crash and start over from the disk
        raise OSError(errno.EIO, refusal.reason) from refusal


class Chronicle:
    def __init__(self, actor: Actor, session: str, record: Record, revision: int) -> None:
        self.conversation = Conversation(record, lambda prompt: from_journal(actor, LoadPrompt(session, prompt)))
        self.agent: Agent | None = None
        self._actor = actor
        self._session = session
        if record.run:  # watchers may have seen more than was saved
            record.epoch, record.seq = new_epoch(), 0
        self._stream = Stream(session, record.epoch, record.seq)
        self._shown = self.summary() if (revision or record.stored) and not record.run else None
        self._held = record.timeline.facts.conversation
        self._revision = revision
        self._record_size = 0
        self._checkpoints_out = 0
        self._rearrangement: Rearrangement | None = None

    def summary(self) -> Session:
        pid = self.agent.process.pid() if self.agent else None
        return self.conversation.summary(self._session, self._actor.node.name, pid)

    # Writing

    def publish_output(self) -> None:
        self._publish(cast(list[Operation], self.conversation.timeline.take_operations()))

    def rearrange(self, change: Rearrangement) -> None:
        """Have the next commit change the stored items wholesale."""
        self._rearrangement = change
        self.begin_epoch()

    def begin_epoch(self) -> None:
        """Watchers get a snapshot after the next that they hear."""
        record = self.conversation.record
        record.epoch, record.seq = new_epoch(), 0
        self._stream = Stream(self._session, record.epoch, record.seq)

    def nudge_watchers(self) -> None:
        self._actor.node.publish(self._actor.address, self._stream.batch([]))

    def commit(self, *, save: bool) -> Session:
        """Publish what has changed, having saved it first if asked to or if anything may depend on it."""
        timeline, record = self.conversation.timeline, self.conversation.record
        save |= bool(self.agent and self.agent.stage_effects())
        operations = cast(list[Operation], timeline.take_operations())
        timeline.changed = False
        if self._held and self._held != timeline.facts.conversation:  # as after /clear
            record.rewinds.left_conversations.add(self._held)
        self._held = timeline.facts.conversation
        record.rewinds.expire(timeline.state.turns)
        if record.staged and record.staged.turns_left != timeline.state.turns:  # a prompt has committed it
            record.staged = None
        summary = self.summary()
        if self._shown is None:
            save = True
        elif _essentials(summary) != _essentials(self._shown) and summary.asleep <= self._shown.asleep:
            save, record.updated, record.revision = True, timeline.now, record.revision + 1
            summary = self.summary()
        elif _marks(summary) != _marks(self._shown):
            save, record.revision = True, record.revision + 1
            summary = self.summary()
        if summary != self._shown:
            operations.append(Meta(summary))
        if save:
            record.seq = self._stream.seq + len(operations)
            from_journal(self._actor, self._checkpoint())
            if self.agent:
                self.agent.process.free_up_to(self.agent.saved_offset)
        self._shown = summary
        self._publish(operations)
        return summary

    def save_charges(self) -> None:
        """Ahead of the next checkpoint, for a budget to count. A replay sights them again, and adds nothing."""
        charges = self.conversation.timeline.unsaved_charges
        from_journal(self._actor, RecordCharges(Payer.of(self.summary()), tuple(charges)))
        charges.clear()

    @property
    def journal_is_behind(self) -> bool:
        return self._checkpoints_out >= MAX_CHECKPOINTS_OUT

    def checkpoint_is_due(self, agent: Agent) -> bool:
        unsaved = agent.run.offset - agent.saved_offset
        return unsaved > max(CHECKPOINT_BYTES, self._record_size) or bool(self.conversation.timeline.images.unsaved)

    def checkpoint_in_background(self, agent: Agent, then: Callable[[], None]) -> None:
        offset = agent.run.offset

        def saved(done: Future[None]) -> None:
            _or_crash(done.result)
            self._checkpoints_out -= 1
            if agent is self.agent:
                agent.process.free_up_to(offset)
            then()

        self._checkpoints_out += 1
        self._actor.ask(self._actor.node.address(JOURNAL), self._checkpoint(), saved)

    def _checkpoint(self) -> Checkpoint:
        conversation = self.conversation
        record, timeline = conversation.record, conversation.timeline
        if self.agent:
            self.agent.freeze()
        items = [item for item in timeline.unsaved.values() if item is not None]
        items += timeline.open_items().values()
        encoded = _encoder.encode(record)
        self._record_size = len(encoded)
        self._revision += 1
        checkpoint = Checkpoint(
            summary=self.summary(),
            revision=self._revision,
            record=encoded,
            unfinished=bool(record.run or timeline.state.snapshots.ended or conversation.has_work_ahead()),
            item_ids=[item.id for item in items],
            items=_encoder.encode_lines(items),
            removed=[item_id for item_id, item in timeline.unsaved.items() if item is None],
            prompts=list(conversation.unsaved_prompts.values()),
            images=dict(timeline.images.unsaved),
            rearrangement=self._rearrangement,
            charges=tuple(timeline.unsaved_charges),
        )
        self._rearrangement = None
        timeline.unsaved.clear()
        timeline.unsaved_charges.clear()
        timeline.images.unsaved.clear()
        conversation.unsaved_prompts.clear()
        return checkpoint

    def _publish(self, operations: list[Operation]) -> None:
        if operations:
            self._actor.node.publish(self._actor.address, self._stream.batch(operations))

    # Reading

    def read(
        self, limit: int, before: int | None = None, after: int | None = None, parent: int | None = None
    ) -> StoredPage:
        """Items are read from the journal alone, so a conversation looks the same live and after a restart."""
        if self.agent and self.agent.run.offset != self.agent.saved_offset:
            self.commit(save=True)
        return from_journal(self._actor, ReadItems(self._session, limit, before, after, parent))

    def item(self, item_id: int) -> Item | None:
        page = msgspec.json.decode(self.read(1, after=item_id - 1).json, type=Page)
        return next((item for item in page.items if item.id == item_id), None)

    def turns(self) -> list[TurnHeading]:
        """The end of a turn is saved at once."""
        return [] if self.conversation.record.stored else from_journal(self._actor, ReadTurnHeadings(self._session))

    def catch_up(self, cursor: Cursor | None) -> CaughtUp:
        if (frames := self._stream.frames_since(cursor)) is not None:
            return CaughtUp(frames, Cursor(self._stream.epoch, self._stream.seq))
        page = self.read(SNAPSHOT_ITEMS)
        return self.start_over(cast(Page, msgspec.Raw(page.json)), page.first or 0)

    def start_over(self, page: Page, first: int = 0) -> CaughtUp:
        """Give a watcher a snapshot. ``first`` is the id with which the page begins."""
        earlier: list[Item] = [item for item in self.conversation.timeline.open_items().values() if item.id < first]
        epoch, seq = self._stream.epoch, self._stream.seq
        snapshot = Snapshot(self._session, epoch, seq, self.summary(), page, earlier)
        return CaughtUp([_encoder.encode(snapshot)], Cursor(epoch, seq))


def _essentials(summary: Session) -> tuple[object, ...]:
    """The parts of a summary that lists show and scripts wait for."""
    return summary.state, summary.redo, summary.turns, summary.queue, summary.requests, summary.pid, summary.quota_wait


def _marks(summary: Session) -> tuple[object, ...]:
    """Lists show these too, but a change of them does not move a session up."""
    return (
        summary.agent.settings_revision,
        summary.agent.conversation,
        summary.stored,
        summary.stored and summary.updated,
        summary.external,
        summary.title,
        summary.asleep,
        summary.starred,
        summary.archived,
        summary.unread,
        summary.parked,
        summary.board,
        summary.links,
        summary.notifications,
        summary.steers,
        summary.failure,
        summary.worktree,
        summary.agent.faults,
        summary.agent.tasks,
    )
