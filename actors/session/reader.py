"""The part of the session actor that loads a session, answers for it, and retires when there is nothing to do."""

import msgspec

from actors.branching.fork import plan_fork
from actors.branching.messages import ForkPlan, ListRewindPoints, PlanFork, PreviewFiles, RewindPoint
from actors.branching.rewind import Rewinder
from actors.changes.messages import FindSpan, Span
from actors.changes.shapes import Restoration
from actors.changes.spans import find_span
from actors.clock import now
from actors.journal.messages import LoadImage, LoadSession
from actors.machine import Machine
from actors.session.chronicle import Chronicle, from_journal
from actors.session.driver import Driver
from actors.session.messages import (
    Attention,
    CatchUp,
    CaughtUp,
    Describe,
    ListCommands,
    ReadAttention,
    ReadClock,
    ReadImage,
    ReadPage,
    ReadToolImage,
    ReadWork,
    ReadWorktree,
)
from actors.session.queue import Queue
from actors.session.queue_messages import QueueEntry, ReadQueue
from actors.session.record import Record
from actors.session.rules import ReadRules, Rules, read_rules
from actors.session.settings import ReadSettings, SessionSettings, describe_settings
from actors.session.stored import record_of_stored
from actors.session.summary import Session
from actors.session.worktree import worktree_of
from actors.store.messages import ConversationChanged, Import
from actors.store.shapes import ID_LENGTH
from actors.worktrees.shapes import WorktreeStatus
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.supervisor import Cell
from wrappers.prompt import Image
from wrappers.timeline.commands import SlashCommand


class SessionReader(Actor):
    """It exists while it has an agent or a message, and is rebuilt from the journal each time."""

    def __init__(self, cell: Cell, machine: Machine) -> None:
        super().__init__(cell)
        self.id = self.address.rpartition("/")[2]
        self._machine = machine
        self._driver: Driver | None = None

    def started(self) -> None:
        self._machine.disk.make_headroom()
        if stored := from_journal(self, LoadSession(self.id)):
            record = msgspec.json.decode(stored.record, type=Record)
            self._driver = self._new_driver(record, stored.revision)
            if record.run:
                self._driver.reattach(record.run)
            else:
                self._driver.discard_last_run()
            self._driver.settle()
            if self.cell.restarts:  # the last one may have saved a change, and not lived to publish it
                self._driver.chronicle.nudge_watchers()

    def handled(self) -> None:
        if not (self._driver and self._driver.has_work) and not self.mailbox:
            self.stop()

    def stopped(self) -> None:
        if self._driver:
            self._driver.questions.cut_calls()
        if self._driver and self._driver.agent:
            self._driver.agent.detach()
        else:
            self._machine.seats.leave(self.id)

    def _new_driver(self, record: Record, revision: int) -> Driver:
        return Driver(self, self.id, self._machine, Chronicle(self, self.id, record, revision))

    def _existing(self) -> Driver:
        if self._driver is None and len(self.id) == ID_LENGTH and (record := record_of_stored(self, self.id)):
            self._driver = self._new_driver(record, revision=0)
        if self._driver is None:
            raise Refusal("not_found", f"There is no session {self.id}.")
        self._machine.disk.make_headroom()
        self._driver.conversation.tick()
        return self._driver

    def _imported(self) -> Driver:
        """For what needs the whole conversation in the journal."""
        driver = self._existing()
        driver.history.import_all()
        return driver

    @handler
    def import_history(self, message: Import) -> None:
        self._imported()

    @handler
    def conversation_changed(self, message: ConversationChanged) -> None:
        driver = self._existing()
        if not driver.conversation.timeline.facts.tasks:  # they would end with the agent
            driver.notice_other_turns()
        driver.history.refresh()
        if driver.conversation.record.stored:
            driver.chronicle.begin_epoch()
            driver.chronicle.nudge_watchers()

    # Reading

    @handler
    def describe(self, message: Describe) -> Session:
        return self._existing().chronicle.summary()

    @handler
    def read_queue(self, message: ReadQueue) -> list[QueueEntry]:
        return Queue(self._existing().conversation).read(message.entry)

    @handler
    def read_attention(self, message: ReadAttention) -> Attention:
        chronicle = self._existing().chronicle
        return Attention(chronicle.summary(), tuple(chronicle.conversation.timeline.requests().values()))

    @handler
    def read_worktree(self, message: ReadWorktree) -> WorktreeStatus:
        return self._machine.trees.status(worktree_of(self._existing().conversation.record))

    @handler
    def list_rewind_points(self, message: ListRewindPoints) -> list[RewindPoint]:
        return Rewinder(self._imported(), self._machine).points()

    @handler
    def preview_files(self, message: PreviewFiles) -> Restoration:
        return Rewinder(self._existing(), self._machine).preview(message.turn)

    @handler
    def plan_fork(self, message: PlanFork) -> ForkPlan:
        return plan_fork(self._imported().chronicle, self._machine, message.turn)

    @handler
    def find_span(self, message: FindSpan) -> Span | None:
        return find_span(self._existing().chronicle, message.turn)

    @handler
    def read_settings(self, message: ReadSettings) -> SessionSettings:
        record = self._existing().conversation.record
        return describe_settings(record, self._machine.harnesses.get(record.harness))

    @handler
    def read_rules(self, message: ReadRules) -> Rules | None:
        return read_rules(self._existing(), message.afresh)

    @handler
    def read_page(self, message: ReadPage) -> bytes:
        return self._existing().history.read(message.limit, message.before, message.after)

    @handler
    def read_work(self, message: ReadWork) -> bytes:
        return self._existing().history.read_work(message.call, message.limit, message.after)

    @handler
    def read_image(self, message: ReadImage) -> Image:
        prompt = self._existing().conversation.prompt(message.prompt)
        if prompt is None or not 0 <= message.index < len(prompt.images):
            raise Refusal("not_found", "There is no such image.")
        return prompt.images[message.index]

    @handler
    def read_tool_image(self, message: ReadToolImage) -> Image:
        unsaved = self._existing().conversation.timeline.images.unsaved
        if image := unsaved.get(message.name) or from_journal(self, LoadImage(self.id, message.name)):
            return image
        raise Refusal("not_found", "There is no such image.")

    @handler
    def list_commands(self, message: ListCommands) -> list[SlashCommand]:
        return list(self._existing().conversation.timeline.state.commands)

    @handler
    def read_clock(self, message: ReadClock) -> int:
        return now()

    @handler
    def catch_up(self, message: CatchUp) -> CaughtUp:
        driver = self._existing()
        return driver.history.catch_up() or driver.chronicle.catch_up(message.cursor)
