"""The session actor. Every input follows one order: change the state, save it, and only then act and reply.

The agent's output is the exception. The spool already holds it, so it is published first and saved in bulk.
"""

import os
import time
from collections.abc import Callable
from concurrent.futures import Future

import msgspec

from actors.journal.messages import JOURNAL, Checkpoint, LoadPrompt, LoadSession, ReadItems, WasUsed
from actors.machine import Machine
from actors.session.agent import Agent
from actors.session.conversation import Conversation
from actors.session.frames import Cursor, Meta, Operation, Snapshot
from actors.session.messages import (
    CatchUp,
    CaughtUp,
    Close,
    Create,
    Describe,
    Interrupt,
    ReadImage,
    ReadPage,
    Respond,
    Send,
    Wake,
)
from actors.session.record import Ending, Record, Run
from actors.session.stream import Stream, new_epoch
from actors.session.summary import Session
from bus.actor import Actor, handler
from bus.messages import Ask, Refusal, Result
from bus.supervisor import Cell
from wrappers.harness import Start
from wrappers.process.agent import AgentProcess
from wrappers.prompt import Image
from wrappers.timeline.items import Failure, Notice, Request

SNAPSHOT_ITEMS = 100
CHECKPOINT_BYTES = 512 * 1024
"""Of spool between checkpoints, or the size of the last checkpoint's open items if that is more."""
READS_AT_START = 64
STOP_PATIENCE = 10.0

_encoder = msgspec.json.Encoder()


class SessionActor(Actor):
    def __init__(self, cell: Cell, machine: Machine) -> None:
        super().__init__(cell)
        self.id = self.address.rpartition("/")[2]
        self._machine = machine
        self._journal = self.node.address(JOURNAL)
        self._conversation: Conversation | None = None
        self._agent: Agent | None = None
        self._stream: Stream
        self._shown: Session | None = None  # the summary that watchers have
        self._revision = 0
        self._saved_offset = 0
        self._record_size = 0
        self._checkpoints_out = 0
        self._read_is_due = False

    @property
    def conversation(self) -> Conversation:
        if self._conversation is None:
            raise Refusal("not_found", f"There is no session {self.id}.")
        self._conversation.timeline.now = time.time_ns() // 1_000_000
        return self._conversation

    # Life cycle

    def started(self) -> None:
        stored = self._from_journal(LoadSession(self.id))
        if stored is None:
            return
        self._revision = stored.revision
        record = msgspec.json.decode(stored.record, type=Record)
        if record.run:  # watchers may have seen more than was saved
            record.epoch, record.seq = new_epoch(), 0
        self._open(record)
        if record.run:
            self._reattach(record.run)
        elif not record.queue:
            self._shown = self._summary()
        self._settle()

    def handled(self) -> None:
        if self._agent is None and not self.mailbox:
            self.stop()

    def stopped(self) -> None:
        if self._agent:
            self._agent.detach()

    def _open(self, record: Record) -> None:
        self._conversation = Conversation(record, lambda prompt: self._from_journal(LoadPrompt(self.id, prompt)))
        self._stream = Stream(self.id, record.epoch, record.seq)

    # Commands

    @handler
    def create(self, message: Create) -> Session:
        cwd = _absolute(message.cwd)
        if self._conversation:
            record = self.conversation.record
            if (record.harness, record.cwd) != (message.harness, cwd):
                raise Refusal("conflict", f"Another session already has the id {self.id}.")
            return self.send(Send(message.prompt)) if message.prompt else self._summary()
        self._machine.check_can_start(message.harness, cwd)
        harness, now = self._machine.harness(message.harness), time.time_ns() // 1_000_000
        self._open(Record(harness.id, cwd, message.title, message.model, now, now, new_epoch()))
        try:
            if message.prompt:
                self.conversation.enqueue(message.prompt)
        except Refusal:
            self._conversation = None
            raise
        if harness.notice and not self._from_journal(WasUsed(harness.id)):
            self.conversation.timeline.add(Notice("first_use", harness.notice))
        self._begin_run()
        return self._settle(save=True)

    @handler
    def wake(self, message: Wake) -> None:
        pass

    @handler
    def send(self, message: Send) -> Session:
        if self.conversation.is_repeat(message.prompt):
            return self._summary()
        self._notice_end()
        conversation = self.conversation
        if self._agent is None:
            self._machine.check_can_start(conversation.record.harness, conversation.record.cwd)
        if self._agent and message.steer and conversation.timeline.in_turn:
            conversation.steer(self._agent, message.prompt)
        else:
            conversation.enqueue(message.prompt)
        return self._settle(save=True)

    @handler
    def respond(self, message: Respond) -> Request:
        self._notice_end()
        request = self.conversation.respond(self._agent, message.request, message.answer)
        self._settle(save=True)
        return request

    @handler
    def interrupt(self, message: Interrupt) -> Session:
        agent, timeline = self._agent, self.conversation.timeline
        self.conversation.hand_back_queue()
        if agent and timeline.facts.ready and (timeline.in_turn or timeline.facts.busy or timeline.requests()):
            agent.wrapper.interrupt()
            turn = timeline.state.turns
            self.later(STOP_PATIENCE, lambda: self._enforce_stop(agent, turn))
        return self._settle(save=True)

    def _enforce_stop(self, agent: Agent, turn: int) -> None:
        timeline = self.conversation.timeline
        if agent is self._agent and timeline.in_turn and timeline.state.turns == turn:
            self._end_agent("ignored_stop")

    @handler
    def close(self, message: Close) -> Session:
        self.conversation.hand_back_queue()
        return self._end_agent("closed")

    def _end_agent(self, why: Ending) -> Session:
        if self._agent:
            self._agent.run.ending = why
        return self._settle(save=True)

    # Reading

    @handler
    def describe(self, message: Describe) -> Session:
        return self._summary()

    @handler
    def read_page(self, message: ReadPage) -> bytes:
        self._save_output()
        return self._from_journal(ReadItems(self.id, message.limit, message.before, message.after)).json

    @handler
    def read_image(self, message: ReadImage) -> Image:
        prompt = self.conversation.prompt(message.prompt)
        if prompt is None or not 0 <= message.index < len(prompt.images):
            raise Refusal("not_found", "There is no such image.")
        return prompt.images[message.index]

    @handler
    def catch_up(self, message: CatchUp) -> CaughtUp:
        timeline, stream = self.conversation.timeline, self._stream
        frames = stream.frames_since(message.cursor)
        if frames is None:
            self._save_output()
            page = self._from_journal(ReadItems(self.id, SNAPSHOT_ITEMS))
            earlier = [item for item in timeline.open_items().values() if item.id < (page.first or 0)]
            snapshot = Snapshot(self.id, stream.epoch, stream.seq, self._summary(), msgspec.Raw(page.json), earlier)  # type: ignore[arg-type]
            frames = [_encoder.encode(snapshot)]
        return CaughtUp(frames, Cursor(stream.epoch, stream.seq))

    def _summary(self) -> Session:
        return self.conversation.summary(self.id, self.node.name, self._agent.process.pid() if self._agent else None)

    # From the agent

    def output_waits(self) -> None:
        if not self._read_is_due:
            self._read_is_due = True
            self.soon(self._read)

    def input_came(self, apply: Callable[[], None], save: bool) -> None:
        def run() -> None:
            self._read()  # whatever the agent wrote before comes first
            apply()
            self._settle(save=save)

        self.soon(run)

    def _read(self) -> None:
        self._read_is_due = False
        agent = self._agent
        if agent is None or self._checkpoints_out > 1:  # the journal is behind, so the spool holds the rest
            return
        timeline = self.conversation.timeline
        agent.read()
        self._publish(timeline.take_operations())  # type: ignore[arg-type]
        if timeline.changed or agent.wrapper.effects:
            self._settle()
        elif self._checkpoint_is_due(agent):
            self._checkpoints_out += 1
            offset = agent.run.offset
            self.ask(self._journal, self._checkpoint(), lambda done: self._checkpointed(done, agent, offset))
        if agent.process.spool.behind:
            self.output_waits()

    # Runs

    def _begin_run(self) -> None:
        record, timeline = self.conversation.record, self.conversation.timeline
        harness = self._machine.harness(record.harness)
        record.runs += 1
        start = Start(record.cwd, record.model, timeline.facts.conversation)
        record.run = Run(record.runs, start, harness.wrapper_class().state_version)
        timeline.learn(capabilities=harness.capabilities)
        self._agent = Agent(self, self._machine, harness, record.run, self._process(record.run), timeline)
        self._agent.wrapper.greet()

    def _reattach(self, run: Run) -> None:
        record, process = self.conversation.record, self._process(run)
        harness = self._machine.harnesses.get(record.harness)
        if harness is None or harness.wrapper_class().state_version != run.wrapper_version:
            run.ending = "unreadable"
            process.end()
            process.detach()
            return self._conclude(process, "", watched=False)
        self._agent = agent = Agent(self, self._machine, harness, run, process, self.conversation.timeline)
        if not process.is_alive() and (process.was_started() or run.offset):
            return self._finish_run(agent, watched=False)
        for _ in range(READS_AT_START):  # so that a client which reconnects sees no less than it had
            agent.read()
            if not process.spool.behind:
                break
        return None

    def _process(self, run: Run) -> AgentProcess:
        self._saved_offset = run.offset
        return AgentProcess(self._machine.runs / f"{self.id}.{run.number}", run.offset)

    def _notice_end(self) -> None:
        """Nothing is handed to an agent that has ended, even if word of that is still on its way."""
        if self._agent and not self._agent.process.is_alive():
            self._agent.gone = True
            self._settle()

    def _finish_run(self, agent: Agent, *, watched: bool) -> None:
        agent.gone = True
        agent.process.end()
        agent.read()
        while agent.process.spool.behind:
            if self._checkpoint_is_due(agent):
                self._commit(save=True)
            agent.read()
        agent.stage_effects()
        agent.detach()
        self._agent = None
        self._conclude(
            agent.process, agent.redact(agent.process.stderr_tail()).decode(errors="replace"), watched=watched
        )

    def _conclude(self, process: AgentProcess, stderr: str, *, watched: bool) -> None:
        from actors.session.ending import end_run

        harness = self._machine.harness(self.conversation.record.harness) if watched else None
        end_run(self.conversation, process, stderr, harness)
        self._commit(save=True)
        process.discard()

    # Saving

    def _settle(self, *, save: bool = False) -> Session:
        """Do all that the last input has made due."""
        conversation = self.conversation
        while True:
            if self._agent is None and conversation.record.queue:
                save = True
                self._resume()
            agent = self._agent
            while agent and not agent.gone and not agent.run.ending and conversation.next_is_due():
                save = True
                conversation.run_next(agent)
            self._commit(save=save)
            if agent:
                agent.perform()
            if agent is None or not (agent.gone or agent.run.ending):
                return self._commit(save=False)  # a process that was just started has a pid
            self._finish_run(agent, watched=True)

    def _resume(self) -> None:
        conversation = self.conversation
        try:
            self._machine.check_can_start(conversation.record.harness, conversation.record.cwd)
        except Refusal as refusal:
            conversation.hand_back_queue()
            conversation.timeline.end_turn("failed", failure=Failure(refusal.code, refusal.reason))
        else:
            self._begin_run()

    def _commit(self, *, save: bool) -> Session:
        """Publish what has changed, having saved it first if anything may come to depend on it."""
        timeline, record = self.conversation.timeline, self.conversation.record
        save |= bool(self._agent and self._agent.stage_effects())
        operations: list[Operation] = [*timeline.take_operations()]
        timeline.changed = False
        summary = self._summary()
        if self._shown is None or _essentials(summary) != _essentials(self._shown):
            save = True
            if self._shown:
                record.updated = timeline.now
                summary = self._summary()
        if summary != self._shown:
            operations.append(Meta(summary))
        if save:
            record.seq = self._stream.seq + len(operations)
            self._from_journal(self._checkpoint())
        self._shown = summary
        self._publish(operations)
        return summary

    def _save_output(self) -> None:
        if self._summary().pid and self._agent and self._agent.run.offset != self._saved_offset:
            self._commit(save=True)

    def _checkpoint_is_due(self, agent: Agent) -> bool:
        return agent.run.offset - self._saved_offset > max(CHECKPOINT_BYTES, self._record_size)

    def _checkpoint(self) -> Checkpoint:
        conversation = self.conversation
        record, timeline = conversation.record, conversation.timeline
        if self._agent:
            self._agent.freeze()
            self._saved_offset = self._agent.run.offset
        items = [item for item in timeline.unsaved.values() if item is not None]
        items += timeline.open_items().values()
        encoded = _encoder.encode(record)
        self._record_size = len(encoded)
        self._revision += 1
        checkpoint = Checkpoint(
            summary=self._summary(),
            revision=self._revision,
            record=encoded,
            unfinished=bool(record.run or record.queue),
            item_ids=[item.id for item in items],
            items=_encoder.encode_lines(items),
            removed=[item_id for item_id, item in timeline.unsaved.items() if item is None],
            prompts=list(conversation.unsaved_prompts.values()),
        )
        timeline.unsaved.clear()
        conversation.unsaved_prompts.clear()
        return checkpoint

    def _checkpointed(self, done: Future[None], agent: Agent, offset: int) -> None:
        done.result()
        self._checkpoints_out -= 1
        if agent is self._agent:
            agent.process.free_up_to(offset)
        self.output_waits()

    def _from_journal(self, message: Ask[Result]) -> Result:
        try:
            return self.call(self._journal, message)
        except Refusal as refusal:  # memory may now be ahead of the disk, so start over from the disk
            raise OSError(refusal.reason) from None

    def _publish(self, operations: list[Operation]) -> None:
        if operations:
            self.node.publish(self.address, self._stream.batch(operations))


def _essentials(summary: Session) -> tuple[object, ...]:
    """The parts of a summary that lists show and scripts wait for."""
    return summary.state, summary.turns, summary.queue, summary.requests, summary.title, summary.pid


def _absolute(folder: str) -> str:
    if "\0" in folder or not os.path.isabs(expanded := os.path.expanduser(folder)):
        raise Refusal("no_folder", f"The folder {folder!r} is not an absolute path.")
    return os.path.realpath(expanded)
