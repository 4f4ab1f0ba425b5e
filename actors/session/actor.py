"""The session actor's commands. Each one refuses before it changes anything, and replies once it is saved."""

from typing import cast

from actors.clock import now
from actors.jobs.messages import JOBS, SessionClosed
from actors.journal.messages import WasUsed
from actors.machine import absolute_folder
from actors.session.answers import key_of
from actors.session.branching import SessionBranching
from actors.session.child_permission import LEAVE
from actors.session.chronicle import from_journal
from actors.session.driver import Driver
from actors.session.git_events import note_git_events
from actors.session.messages import (
    ChangeAccount,
    Close,
    Compact,
    Create,
    Interrupt,
    Mark,
    RemoveWorktree,
    Resend,
    Respond,
    Restart,
    Resume,
    Send,
    Wake,
)
from actors.session.messaging import SessionMessaging
from actors.session.modes import check_terminal_prompt, mode_for_prompt
from actors.session.oversight import SessionOversight
from actors.session.own_requests import OpenApproval, WithdrawApproval, key_for, open_approval
from actors.session.queue import Queue
from actors.session.queue_messages import ChangeQueue
from actors.session.record import Record
from actors.session.settings import Configure, ReadSettings, SessionSettings, choose, choose_at_start
from actors.session.stream import new_epoch
from actors.session.summary import Session
from actors.session.tasks import ChangeTask, change_task
from actors.session.worktree import project_behind, worktree_of
from actors.shipping.messages import NoteGitEvents
from actors.worktrees.trees import counterpart
from bus.actor import handler
from bus.messages import Refusal
from wrappers.harness import Mode
from wrappers.prompt import Prompt
from wrappers.timeline.compaction import COMPACT_PROMPT
from wrappers.timeline.items import Notice, Request, User
from wrappers.timeline.settings import Change

QUICK_SUCCESSION_MS = 200
"""No agent starts and makes a turn in this time, so such a prompt costs no look at the store."""


class SessionActor(SessionMessaging, SessionBranching, SessionOversight):
    @handler
    def create(self, message: Create) -> Session:
        cwd = absolute_folder(message.cwd)
        if self._driver:
            record = self._driver.conversation.record
            asked = record.worktree.project if record.worktree else record.cwd
            links = [each.link if each else None for each in (record.assignment, message.assignment)]
            same = (record.harness, asked, bool(record.worktree)) == (message.harness, cwd, message.worktree)
            if not same or links[0] != links[1]:
                raise Refusal("conflict", f"Another session already has the id {self.id}.")
            return self.send(Send(message.prompt)) if message.prompt else self._driver.chronicle.summary()
        record = Record(message.harness, cwd, message.title, message.model, now(), now(), new_epoch())
        record.mode = self._machine.choose_mode(message.harness, message.mode)
        if message.model and "chat" not in self._machine.harness(message.harness).modes:
            raise Refusal("unsupported", f"The harness {message.harness} takes no model.")
        record.title_is_chosen, record.assignment = bool(message.title), message.assignment
        record.plugin = self._machine.harness(message.harness).plugin
        record.guest_of = project_behind(self, self._machine, cwd)
        choose_at_start(record, self._machine.harness(message.harness), message.settings)
        driver = self._new_driver(record, revision=0)
        if message.prompt and record.mode == "terminal":
            check_terminal_prompt(message.prompt)
        if message.prompt:
            driver.conversation.enqueue(message.prompt)
        if message.account:
            (driver.account.choose_to_log_in if message.logging_in else driver.account.choose)(message.account)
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
        if not (message.assignment and message.assignment.unapproved):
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
        if not message.prompt.plugin:
            driver.conversation.see()
        driver.conversation.record.mode, driver.conversation.record.archived = mode, False
        return driver.settle(save=True)

    @handler
    def compact(self, message: Compact) -> Session:
        record = self._existing().conversation.record
        harness = self._machine.harness(record.harness)
        if not harness.capabilities.compact:
            raise Refusal("unsupported", f"{harness.name} offers no way to compact its context.")
        if not record.timeline.facts.conversation:
            raise Refusal("conflict", "There is no conversation to compact yet.")
        return self.send(Send(Prompt(message.prompt, COMPACT_PROMPT)))

    @handler
    def resume(self, message: Resume) -> Session:
        driver = self._existing()
        record = driver.conversation.record
        driver.notice_end()
        if self._is_repeat(driver) or (driver.agent and record.mode == message.mode):
            return driver.chronicle.summary()
        mode = self._machine.choose_mode(driver.harness().id, message.mode)
        if driver.agent:
            raise Refusal("wrong_mode", f"The agent still runs in {record.mode} mode. Close the session first.")
        if mode == "terminal" and driver.conversation.timeline.due_branch:
            raise Refusal("wrong_mode", "The agent has yet to store this rewind or fork. Send it a prompt first.")
        driver.make_room()
        self._note_done(driver)
        if mode == "terminal":
            driver.resumer.drop()
        record.mode, record.archived, driver.conversation.timeline.state.failure = mode, False, None
        driver.begin_run()
        return driver.settle(save=True)

    @handler
    def restart(self, message: Restart) -> Session:
        driver = self._existing()
        if self._is_repeat(driver):
            return driver.chronicle.summary()
        self._check_at_rest(driver)
        driver.account.check()
        driver.end_agent("closed")
        return self.resume(Resume("chat"))

    @handler
    def change_account(self, message: ChangeAccount) -> Session:
        driver = self._imported()

        def change() -> None:
            self._check_at_rest(driver)
            driver.account.choose(message.account)
            if driver.conversation.record.resumption.wait:
                driver.resumer.try_now()

        return self._once(driver, change)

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

        def prepare(prompt: Prompt) -> None:
            driver.conversation.record.mode = self._prepare_for(driver, prompt)

        return self._once(driver, lambda: Queue(driver.conversation).apply(message.verb, driver.agent, prepare))

    @handler
    def change_task(self, message: ChangeTask) -> Session:
        driver = self._existing()
        return self._once(driver, lambda: change_task(driver.conversation.timeline.facts, driver.agent, message))

    @handler
    def respond(self, message: Respond) -> Request:
        driver = self._existing()
        if self._is_repeat(driver):
            return cast(Request, driver.chronicle.item(message.request))
        driver.notice_end()
        is_leave = key_of(driver.conversation.timeline.requests(), message.request) == LEAVE
        if is_leave and message.answer.decision == "once" and not driver.agent:
            driver.make_room()
        request = driver.conversation.respond(driver.agent, message.request, message.answer)
        (driver.assignee if is_leave else driver.questions).answered(request)
        self._note_done(driver)
        driver.settle(save=True)
        return request

    @handler
    def open_approval(self, message: OpenApproval) -> int | None:
        driver = self._existing()
        record, timeline = driver.conversation.record, driver.conversation.timeline
        item = open_approval(record, timeline, driver.harness_in_use(), message)
        driver.settle()
        return item

    @handler
    def withdraw_approval(self, message: WithdrawApproval) -> None:
        driver = self._existing()
        driver.conversation.timeline.update(key_for(message), status="withdrawn")
        driver.settle()

    @handler
    def interrupt(self, message: Interrupt) -> Session:
        driver = self._existing()
        if self._is_repeat(driver):
            return driver.chronicle.summary()
        self._call_off(driver)
        driver.interrupt()
        return driver.settle(save=True)

    @handler
    def close(self, message: Close) -> Session:
        driver = self._existing()
        if self._is_repeat(driver):
            return driver.chronicle.summary()
        self._call_off(driver)
        self.node.publish(self.node.address(JOBS), SessionClosed(self.id))
        return driver.end_agent("closed")

    @handler
    def configure(self, message: Configure) -> SessionSettings:
        driver = self._existing()
        record = driver.conversation.record

        def change() -> None:
            choose(record, self._machine.harness(record.harness), Change(message.id, message.value))
            driver.conversation.timeline.note_settings_changed()

        self._once(driver, change)
        return self.read_settings(ReadSettings())

    @handler
    def mark(self, message: Mark) -> Session:
        driver = self._existing()
        record = driver.conversation.record
        if message.title is not None:
            record.title = message.title.strip()
            record.title_is_chosen = bool(record.title)
        if message.starred is not None:
            record.starred = message.starred
        if message.archived is not None:
            record.archived = message.archived
        if message.seen is not None:
            driver.conversation.see(message.seen)
        return driver.settle()

    @handler
    def note_git_events(self, message: NoteGitEvents) -> None:
        driver = self._existing()
        note_git_events(driver.conversation, message.events)
        driver.settle(save=True)

    @handler
    def remove_worktree(self, message: RemoveWorktree) -> Session:
        driver = self._existing()
        driver.notice_end()
        record = driver.conversation.record
        if (driver.agent or record.asleep) and record.worktree:
            raise Refusal("agent_runs", "The agent still runs in this worktree. Close the session first.")
        if not (tree := worktree_of(record)).removed:
            record.worktree = self._machine.trees.remove(tree, force=message.force)
        return driver.settle(save=True)

    def _call_off(self, driver: Driver) -> None:
        """For Stop and close: end all that would start another turn."""
        self._note_done(driver)
        self._stop_runs(driver)
        driver.resumer.drop()
        driver.conversation.hand_back_queue()

    def _prepare_for(self, driver: Driver, prompt: Prompt) -> Mode:
        """Refuse unless an agent can take the prompt, and return the mode in which it would."""
        self._machine.disk.admit()
        driver.notice_end()
        driver.notice_other_turns(QUICK_SUCCESSION_MS)
        record = driver.conversation.record
        mode = mode_for_prompt(record, self._machine, prompt)
        if driver.agent is None:
            driver.make_room(copy_seconds=0)
        return mode

    def _check_at_rest(self, driver: Driver) -> None:
        """Refuse unless a new agent could take the place of the one that there may be."""
        record = driver.conversation.record
        driver.notice_end()
        if driver.agent and record.mode == "terminal":
            raise Refusal("wrong_mode", "The agent runs in a terminal. Close the session, and resume it.")
        if driver.conversation.is_busy():
            raise Refusal("conflict", "The agent is at work. Wait for it, or stop it first.")
        self._machine.check_can_start(driver.harness().id, record.cwd)
