"""Keeps a session moving: starts, reattaches, feeds and ends its agent."""

import math
import shutil
from collections.abc import Callable
from pathlib import Path

from actors.machine import Machine
from actors.peers.outbox import Outbox
from actors.session.accounts import SessionAccount
from actors.session.agent import Agent, UnreadableState
from actors.session.assignee import Assignee
from actors.session.auto_resume import AutoResumer
from actors.session.budgeting import BudgetWatch
from actors.session.chronicle import Chronicle
from actors.session.git_events import report_turn
from actors.session.guarding import check_not_parked
from actors.session.idle import IdleTimer
from actors.session.modes import learn_conversation
from actors.session.notifications import Notifier
from actors.session.own_requests import withdraw_approvals
from actors.session.questions import Questions
from actors.session.quota_news import QuotaNews
from actors.session.record import Ending, Run
from actors.session.settings import apply_next, prepare_run
from actors.session.snapshots import TurnSnapshots
from actors.session.stored import StoredHistory
from actors.session.summary import Session
from actors.session.worktree import begin_preparation, end_unprepared
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.channel import taught
from wrappers.harness import Harness, Start
from wrappers.process.agent import AgentProcess
from wrappers.terminal.wrapper import held
from wrappers.timeline.items import Failure, Notice
from wrappers.timeline.settings import PLAN_APPROVAL

READS_AT_START = 64
STOP_PATIENCE = 10.0
COPY_SECONDS = 0.5
"""A prompt waits in the queue while its stored conversation is copied, in steps of this length."""
WENT_ON = "This conversation went on elsewhere. The agent was put to sleep, and will wake up knowing of that."
UNREAD = "The plugin was not there to read the last of the agent's output, so that may be missing here."


class Driver:
    def __init__(self, actor: Actor, session: str, machine: Machine, chronicle: Chronicle) -> None:
        self.chronicle = chronicle
        self.conversation = chronicle.conversation
        self._actor = actor
        self._session = session
        self._machine = machine
        self._record = self.conversation.record
        self._timeline = self.conversation.timeline
        self._read_is_due = False
        self._idle = IdleTimer(actor, chronicle, machine.idle_minutes, self._fall_asleep)
        self._quota_news = QuotaNews(actor, self.conversation)
        self.account = SessionAccount(actor, machine, self.conversation)
        self.resumer = AutoResumer(actor, self.conversation, machine.auto_resume, self.account)
        self._budgets = BudgetWatch(actor, session, machine.budgets, chronicle, self.resumer, self.interrupt)
        self.notifier = Notifier(actor, chronicle, machine.notification_seconds, self._catch_up)
        self.assignee = Assignee(actor, session, chronicle, self.resumer, self._catch_up)
        self.outbox = Outbox(actor, self._record, self.notifier, self._catch_up)
        self.questions = Questions(actor, self.conversation, self.notifier)
        self.history = StoredHistory(actor, session, machine, chronicle)
        self.snapshots = TurnSnapshots(
            actor, session, machine.snapshots, self.conversation, lambda save: self.settle(save=save)
        )

    @property
    def agent(self) -> Agent | None:
        return self.chronicle.agent

    @property
    def has_work(self) -> bool:
        """Whether something will yet come back to this actor, which must therefore stay."""
        return bool(self.agent or self.snapshots.is_taking or self.notifier.timer_is_set or self.outbox.under_way)

    def harness(self) -> Harness:
        """Refuse, with the reason, if it takes no new work."""
        return self._machine.registry.find(self._record.harness, self._record.plugin)

    def harness_in_use(self) -> Harness:
        """A living agent finishes its turn, whatever becomes of its plugin."""
        return self.agent.wrapper.harness if self.agent else self.harness()

    def settle(self, *, save: bool = False) -> Session:
        """Do all that the last input has made due. Every input ends with this."""
        while True:
            self._heed_quota()
            self.conversation.settle_steers()
            self.notifier.advance()
            self._budgets.heed()
            if self.agent is None and self.conversation.next_up():
                save = True
                if self._record.stored:  # the prompt is acknowledged first
                    self._actor.soon(self._copy_on)
                else:
                    self._resume()
            agent = self.agent
            if agent and self.account.is_outdated():
                agent.run.ending = agent.run.ending or "moved"
            self._idle.note_own_processes()
            configuring = agent and apply_next(self._record, agent)
            while agent and not configuring and agent.takes_prompts and self.conversation.next_is_due():
                save = True
                self.conversation.run_next(agent)
            self.conversation.pause_after_failure()
            if self.assignee.advance():
                save = True
                continue
            self.history.note_work()
            self.snapshots.advance()
            self._idle.advance()
            self.resumer.keep_alarm()
            report_turn(self._actor, self._record)
            self.chronicle.commit(save=save)
            self.assignee.announce()
            self.outbox.advance()
            self.questions.advance()
            if agent:
                agent.perform(hold_input=self.snapshots.holds_input)
            if agent is None or not agent.is_over:
                return self.chronicle.commit(save=False)  # a process that has just been started has a pid
            self._finish(agent, watched=True)

    def _heed_quota(self) -> None:
        verdict, self._timeline.state.verdict = self._timeline.state.verdict, None
        if verdict or self._timeline.quota_readings:
            self._quota_news.tell(verdict)
        if verdict:
            self.resumer.judge(verdict)

    # From the agent, on any thread

    def output_grew(self) -> None:
        if not self._actor.step_in(self._pass_on, rest=self._read):
            self.output_waits()

    def output_waits(self) -> None:
        if not self._read_is_due:
            self._read_is_due = True
            self._actor.soon(self._read)

    def input_came(self, apply: Callable[[], None], save: bool) -> None:
        def run() -> None:
            self._read()  # whatever the agent wrote before comes first
            apply()
            self.settle(save=save)

        self._actor.soon(run)

    def _catch_up(self) -> None:
        self._read()
        self.notice_end()
        self.settle(save=True)

    def _pass_on(self) -> bool:
        """The part of ``_read`` that is all there is to most tokens. Return whether the rest is needed."""
        chronicle, agent = self.chronicle, self.chronicle.agent
        if agent is None or agent.may_block or chronicle.journal_is_behind:
            return True
        self._take_output(agent, agent.reduce)
        return agent.has_chores or self._needs_settling(agent) or chronicle.checkpoint_is_due(agent)

    def _read(self) -> None:
        self._read_is_due = False
        chronicle, agent = self.chronicle, self.chronicle.agent
        if agent is None or chronicle.journal_is_behind:  # the spool holds the rest meanwhile
            self.conversation.tick()
            return
        self._take_output(agent, agent.read)
        if self._needs_settling(agent):
            self.settle()
        if agent is chronicle.agent and chronicle.checkpoint_is_due(agent):
            chronicle.checkpoint_in_background(agent, then=self.output_waits)
        if agent.is_behind:
            self.output_waits()

    def _take_output(self, agent: Agent, read: Callable[[], None]) -> None:
        self.conversation.tick()
        offset = agent.run.offset
        read()
        self.chronicle.publish_output()
        if agent.run.offset != offset:
            self.assignee.active = self._timeline.now

    def _needs_settling(self, agent: Agent) -> bool:
        is_asked = self._timeline.changed or bool(agent.wrapper.effects)
        return is_asked or self.notifier.can_steer() or self._budgets.has_news()

    # Starting

    def make_room(self, copy_seconds: float = math.inf) -> None:
        """Refuse unless an agent can start."""
        check_not_parked(self._record)
        self._machine.check_can_start(self.harness().id, self._record.cwd)
        self.account.check()
        self.history.take_over(copy_seconds)
        self._machine.seats.take(self._session)

    def begin_run(self) -> None:
        """The process itself starts only once this is saved."""
        record, harness = self._record, self._in_mode(self.account.begin_run())
        record.runs, record.asleep = record.runs + 1, False
        preparation = begin_preparation(self.conversation, self._machine)
        by_argument = record.mode == "terminal" and harness.terminal and not harness.terminal.typed_prompts
        opening = self.conversation.take_opening() if by_argument else None
        folder = str(self._folder(record.runs))
        start = Start(
            record.cwd,
            prepare_run(record),
            self._timeline.facts.conversation,
            opening,
            folder,
            self._timeline.due_branch,
            must_ask=bool(record.assignment and record.assignment.permission != "full"),
        )
        run = record.run = Run(record.runs, start, harness.wrapper_class().state_version, preparation=preparation)
        run.own_processes = None
        run.options = dict(record.timeline.settings.at_launch) if record.mode == "chat" else {}
        self._timeline.learn(capabilities=harness.capabilities, faults=())
        self.chronicle.agent = self._agent(harness, run, self._process(run))
        self.chronicle.agent.wrapper.greet()

    def reattach(self, run: Run) -> None:
        process = self._process(run)
        if run.ending == "restored":  # its agent belongs to another home
            process.detach()
            self._conclude(process, "", watched=None)
            return
        self._machine.seats.take(self._session, regardless=True)
        withdraw_approvals(self._timeline)
        self.questions.recover()
        try:
            planned = process.was_started() or run.offset
            installed = self._machine.registry.installed(self._record.harness)
            harness = self._in_mode(installed if planned and installed else self.account.begin_run())
            agent = self.chronicle.agent = self._agent(harness, run, process)
        except (Refusal, UnreadableState):
            run.ending = "unreadable"
            process.end()
            process.detach()
            self._conclude(process, "", watched=None)
            return
        if not process.is_alive() and (process.was_started() or run.offset):
            self._finish(agent, watched=False)
            return
        for _ in range(READS_AT_START):  # so that a client which reconnects sees no less than it had
            agent.read()
            if not agent.is_behind:
                break
        self._enforce_stop(agent)

    def discard_last_run(self) -> None:
        """A host may have died between saving a run's end and removing its folder."""
        shutil.rmtree(self._folder(self._record.runs), ignore_errors=True)

    def _resume(self) -> None:
        try:
            self.make_room(COPY_SECONDS)
        except Refusal as refusal:
            self.conversation.hand_back_queue()
            failure = self._timeline.state.failure = Failure(refusal.code, refusal.reason)
            if not self._record.stored:
                self._timeline.end_turn("failed", failure=failure)
        else:
            if not self._record.stored:
                self.begin_run()

    def _copy_on(self) -> None:
        self.conversation.tick()
        if self._record.stored and self.conversation.next_up():
            self._resume()
        self.settle(save=True)

    def _agent(self, harness: Harness, run: Run, process: AgentProcess) -> Agent:
        return Agent(self, self._actor, self._machine, harness, run, process, self._timeline)

    def _process(self, run: Run) -> AgentProcess:
        return AgentProcess(self._folder(run.number), run.offset)

    def _folder(self, run: int) -> Path:
        return self._machine.runs / f"{self._session}.{run}"

    def _in_mode(self, harness: Harness) -> Harness:
        harness = taught(harness, self._machine.channel.open if self._machine.channel else None)
        return held(harness, self._machine.terminals / self._session) if self._record.mode == "terminal" else harness

    # Stopping

    def interrupt(self) -> None:
        agent, timeline = self.agent, self._timeline
        timeline.update(PLAN_APPROVAL, status="withdrawn")
        self.questions.withdraw()
        self.snapshots.release()
        self._end_tool_calls(cancelled=True)
        if agent is None:
            return
        if agent.run.is_unprepared():
            agent.run.ending = "closed"
            return
        if timeline.facts.ready and (self.conversation.has_turn() or timeline.facts.busy or timeline.requests()):
            agent.wrapper.interrupt()
        agent.run.stopped_turn = timeline.state.turns
        self._enforce_stop(agent)

    def _enforce_stop(self, agent: Agent) -> None:
        timeline, change = self._timeline, self._timeline.state.settings.sent
        turn = agent.run.stopped_turn

        def ignores_it() -> bool:
            unanswered = change is not None and change is timeline.state.settings.sent
            starts_in_vain = not (timeline.facts.ready or self.conversation.next_up())  # a later prompt wants it
            return timeline.state.turns == turn and (self.conversation.has_turn() or starts_in_vain or unanswered)

        def enforce() -> None:
            if agent is self.agent and ignores_it():
                self.end_agent("ignored_stop")

        if ignores_it():
            self._actor.later(STOP_PATIENCE, enforce)

    def end_agent(self, why: Ending) -> Session:
        self.conversation.tick()
        self._record.asleep = False
        if self.agent:
            self.agent.run.ending = why
        return self.settle(save=True)

    def _end_tool_calls(self, *, cancelled: bool) -> None:
        if self._machine.channel:
            self._machine.channel.end_calls(self._session, cancelled=cancelled)

    def _fall_asleep(self) -> None:
        self._read()
        if self._idle.is_due():
            self.end_agent("idle")

    def notice_other_turns(self, after_rest_ms: int = 0) -> None:
        """An agent reads its conversation only when it starts."""
        self._read()  # it may have begun a turn of its own
        if self.agent and not self.conversation.is_busy() and self.history.has_gone_on(after_rest_ms):
            self._timeline.add(Notice("went_on_elsewhere", WENT_ON))
            self.end_agent("idle")

    def notice_end(self) -> None:
        """Nothing is handed to an agent that has ended, even if word of that is still on its way."""
        if self.agent and not self.agent.process.is_alive():
            self.agent.gone = True
            self.settle()

    def _finish(self, agent: Agent, *, watched: bool) -> None:
        agent.gone = True
        agent.process.end()
        agent.read()
        while agent.is_behind:
            if self.chronicle.checkpoint_is_due(agent):
                self.chronicle.commit(save=True)
            agent.read()
        if not agent.is_over:
            return
        if agent.wrapper.is_stalled:
            self._timeline.add(Notice("output_unread", UNREAD, level="warning"))
        agent.stage_effects()
        agent.detach()
        self.chronicle.agent = None
        self._heed_quota()
        stderr = agent.redact(agent.process.stderr_tail()).decode(errors="replace")
        self._conclude(agent.process, stderr, watched=agent.wrapper.harness if watched else None)

    def _conclude(self, process: AgentProcess, stderr: str, *, watched: Harness | None) -> None:
        from actors.session.ending import end_run

        record = self._record
        self._end_tool_calls(cancelled=False)
        if record.run and record.run.is_unprepared():
            end_unprepared(self.chronicle, record.run, stderr)
        else:
            if record.mode == "terminal" and (harness := self._machine.harnesses.get(record.harness)):
                learn_conversation(self._timeline, harness, process.folder, self._machine.environment)
            self.history.end_run()
            end_run(self.conversation, process, stderr, watched)
        if not self.conversation.next_up():
            self._machine.seats.leave(self._session)
        self.chronicle.commit(save=True)
        process.discard()
