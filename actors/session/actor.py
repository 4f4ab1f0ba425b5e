"""The session actor. It exists while it has an agent or a message, and is rebuilt from the journal each time."""

from typing import cast

import msgspec

from actors.journal.messages import LoadImage, LoadSession, WasUsed
from actors.machine import Machine, absolute_folder
from actors.session.attention import attention
from actors.session.chronicle import Chronicle, from_journal
from actors.session.conversation import now
from actors.session.driver import Driver
from actors.session.messages import (
    Attention,
    CatchUp,
    CaughtUp,
    Close,
    Create,
    Describe,
    Interrupt,
    ListCommands,
    Mark,
    ReadAttention,
    ReadClock,
    ReadImage,
    ReadPage,
    ReadToolImage,
    ReadWorktree,
    RemoveWorktree,
    Resend,
    Respond,
    Resume,
    Send,
    Wake,
)
from actors.session.modes import check_terminal_prompt, mode_for_prompt
from actors.session.queue import Queue
from actors.session.queue_messages import ChangeQueue, QueueEntry, ReadQueue
from actors.session.record import Record
from actors.session.settings import Configure, ReadSettings, SessionSettings, choose, describe_settings
from actors.session.stream import new_epoch
from actors.session.summary import Session
from actors.session.worktree import worktree_of
from actors.worktrees.shapes import WorktreeStatus
from actors.worktrees.trees import counterpart
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.supervisor import Cell
from wrappers.harness import Mode
from wrappers.prompt import Image, Prompt
from wrappers.timeline.commands import SlashCommand
from wrappers.timeline.items import Notice, Request, User
from wrappers.timeline.settings import Change

REMEMBERED_COMMANDS = 32


class SessionActor(Actor):
    def __init__(self, cell: Cell, machine: Machine) -> None:
        super().__init__(cell)
        self.id = self.address.rpartition("/")[2]
        self._machine = machine
        self._driver: Driver | None = None

    def started(self) -> None:
        if stored := from_journal(self, LoadSession(self.id)):
            record = msgspec.json.decode(stored.record, type=Record)
            self._driver = self._new_driver(record, stored.revision)
            if record.run:
                self._driver.reattach(record.run)
            self._driver.settle()

    def handled(self) -> None:
        if not (self._driver and self._driver.agent) and not self.mailbox:
            self.stop()

    def stopped(self) -> None:
        if self._driver and self._driver.agent:
            self._driver.agent.detach()
        else:
            self._machine.seats.leave(self.id)

    def _new_driver(self, record: Record, revision: int) -> Driver:
        return Driver(self, self.id, self._machine, Chronicle(self, self.id, record, revision))

    def _existing(self) -> Driver:
        if self._driver is None:
            raise Refusal("not_found", f"There is no session {self.id}.")
        self._driver.conversation.tick()
        return self._driver

    # Commands

    @handler
    def create(self, message: Create) -> Session:
        cwd = absolute_folder(message.cwd)
        if self._driver:
            record = self._driver.conversation.record
            asked = record.worktree.project if record.worktree else record.cwd
            if (record.harness, asked, bool(record.worktree)) != (message.harness, cwd, message.worktree):
                raise Refusal("conflict", f"Another session already has the id {self.id}.")
            return self.send(Send(message.prompt)) if message.prompt else self._driver.chronicle.summary()
        record = Record(message.harness, cwd, message.title, message.model, now(), now(), new_epoch())
        record.mode = self._machine.choose_mode(message.harness, message.mode)
        if message.model and "chat" not in self._machine.harness(message.harness).modes:
            raise Refusal("unsupported", f"The harness {message.harness} takes no model.")
        driver = self._new_driver(record, revision=0)
        if message.prompt and record.mode == "terminal":
            check_terminal_prompt(message.prompt)
        if message.prompt:
            driver.conversation.enqueue(message.prompt)
        driver.make_room()
        self._machine.attachments.keep(message.prompt.attachments if message.prompt else ())
        notice = self._machine.harness(message.harness).notice
        if notice and record.mode == "chat" and not from_journal(self, WasUsed(message.harness)):
            driver.conversation.timeline.add(Notice("first_use", notice))
        if message.placed:
            driver.conversation.timeline.add(Notice("placed", message.placed))
        if message.worktree:  # last, so that a refusal leaves nothing behind
            record.worktree = self._machine.trees.make(self.id, cwd)
            record.cwd = counterpart(record.worktree, cwd)
        self._driver = driver
        driver.begin_run()
        return driver.settle(save=True)

    @handler
    def wake(self, message: Wake) -> None:
        pass

    @handler
    def send(self, message: Send) -> Session:
        driver = self._existing()
        if driver.conversation.is_repeat(message.prompt):
            return driver.chronicle.summary()
        mode = self._prepare_for(driver, message.prompt)
        if driver.agent and message.steer and driver.conversation.timeline.in_turn:
            driver.conversation.steer(driver.agent, [message.prompt])
        else:
            driver.conversation.enqueue(message.prompt)
        self._machine.attachments.keep(message.prompt.attachments)
        driver.conversation.see()
        driver.conversation.record.mode, driver.conversation.record.archived = mode, False
        return driver.settle(save=True)

    @handler
    def resume(self, message: Resume) -> Session:
        driver = self._existing()
        record = driver.conversation.record
        driver.notice_end()
        if self._is_repeat(driver) or (driver.agent and record.mode == message.mode):
            return driver.chronicle.summary()
        mode = self._machine.choose_mode(record.harness, message.mode)
        if driver.agent:
            raise Refusal("wrong_mode", f"The agent still runs in {record.mode} mode. Close the session first.")
        driver.make_room()
        self._note_done(driver)
        record.mode, record.archived, driver.conversation.timeline.state.failure = mode, False, None
        driver.begin_run()
        return driver.settle(save=True)

    @handler
    def resend(self, message: Resend) -> Session:
        driver = self._existing()
        item = driver.chronicle.item(message.item)
        if not isinstance(item, User) or item.delivery == "sent":
            raise Refusal("not_found", f"Item {message.item} is not a prompt that went undelivered.")
        if item.resent:
            return driver.chronicle.summary()
        mode = self._prepare_for(
            driver, driver.conversation.prompt(item.prompt_id) or Prompt(item.prompt_id, item.text)
        )
        driver.conversation.resend(item)
        driver.conversation.record.mode = mode
        return driver.settle(save=True)

    @handler
    def change_queue(self, message: ChangeQueue) -> Session:
        driver = self._existing()
        if self._is_repeat(driver):
            return driver.chronicle.summary()

        def prepare(prompt: Prompt) -> None:
            driver.conversation.record.mode = self._prepare_for(driver, prompt)

        driver.notice_end()
        Queue(driver.conversation).apply(message.verb, driver.agent, prepare)
        self._note_done(driver)
        return driver.settle(save=True)

    @handler
    def respond(self, message: Respond) -> Request:
        driver = self._existing()
        if self._is_repeat(driver):
            return cast(Request, driver.chronicle.item(message.request))
        driver.notice_end()
        request = driver.conversation.respond(driver.agent, message.request, message.answer)
        self._note_done(driver)
        driver.settle(save=True)
        return request

    @handler
    def interrupt(self, message: Interrupt) -> Session:
        driver = self._existing()
        if self._is_repeat(driver):
            return driver.chronicle.summary()
        self._note_done(driver)
        driver.conversation.hand_back_queue()
        driver.interrupt()
        return driver.settle(save=True)

    @handler
    def close(self, message: Close) -> Session:
        driver = self._existing()
        if self._is_repeat(driver):
            return driver.chronicle.summary()
        self._note_done(driver)
        driver.conversation.hand_back_queue()
        return driver.end_agent("closed")

    @handler
    def configure(self, message: Configure) -> SessionSettings:
        driver = self._existing()
        if not self._is_repeat(driver):
            driver.notice_end()
            choose(driver.conversation.record, Change(message.id, message.value))
            self._note_done(driver)
            driver.settle(save=True)
        return describe_settings(driver.conversation.record)

    @handler
    def mark(self, message: Mark) -> Session:
        driver = self._existing()
        record = driver.conversation.record
        if message.title is not None:
            record.title = message.title.strip()
        if message.starred is not None:
            record.starred = message.starred
        if message.archived is not None:
            record.archived = message.archived
        if message.seen is not None:
            driver.conversation.see(message.seen)
        return driver.settle()

    @handler
    def remove_worktree(self, message: RemoveWorktree) -> Session:
        driver = self._existing()
        driver.notice_end()
        record = driver.conversation.record
        if driver.agent and record.worktree:
            raise Refusal("agent_runs", "The agent still runs in this worktree. Close the session first.")
        if not (tree := worktree_of(record)).removed:
            record.worktree = self._machine.trees.remove(tree, force=message.force)
        return driver.settle(save=True)

    def _prepare_for(self, driver: Driver, prompt: Prompt) -> Mode:
        """Refuse unless an agent can take the prompt, and return the mode in which it would."""
        driver.notice_end()
        record = driver.conversation.record
        mode = mode_for_prompt(record, self._machine, prompt)
        if driver.agent is None:
            driver.make_room()
        return mode

    def _is_repeat(self, driver: Driver) -> bool:
        """The hub sends an ask again, under the same id, when its link was lost before the reply."""
        return self.request in driver.conversation.record.commands

    def _note_done(self, driver: Driver) -> None:
        record = driver.conversation.record
        record.commands = [*record.commands[-REMEMBERED_COMMANDS:], self.request]

    # Reading

    @handler
    def describe(self, message: Describe) -> Session:
        return self._existing().chronicle.summary()

    @handler
    def read_queue(self, message: ReadQueue) -> list[QueueEntry]:
        return Queue(self._existing().conversation).read(message.entry)

    @handler
    def read_attention(self, message: ReadAttention) -> Attention:
        return attention(self._existing().chronicle)

    @handler
    def read_worktree(self, message: ReadWorktree) -> WorktreeStatus:
        return self._machine.trees.status(worktree_of(self._existing().conversation.record))

    @handler
    def read_settings(self, message: ReadSettings) -> SessionSettings:
        return describe_settings(self._existing().conversation.record)

    @handler
    def read_page(self, message: ReadPage) -> bytes:
        return self._existing().chronicle.read(message.limit, message.before, message.after).json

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
        return self._existing().chronicle.catch_up(message.cursor)
