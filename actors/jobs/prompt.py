"""Sends a job's prompt, and learns from the session's timeline how its turn ended."""

from contextlib import suppress
from dataclasses import dataclass

import msgspec

from actors.clock import now
from actors.jobs.record import Record
from actors.jobs.runner import Runner
from actors.jobs.shapes import JobRun, Verdict
from actors.session.frames import Page
from actors.session.messages import Close, Create, Describe, Interrupt, ReadPage, Send, session_address
from actors.session.queue_messages import ChangeQueue, Remove
from actors.session.summary import Queued, Session
from bus.actor import Actor
from bus.messages import Ask, Refusal, Result
from wrappers.prompt import Prompt
from wrappers.timeline.items import Assistant, Notice, Turn, User

PAGE = 200
RETRY_SECONDS = 1.0
PASSING = ("busy", "timeout", "crashed", "outcome_unknown")
AT_WORK = ("running", "requires_action")


@dataclass
class Trace:
    """What a timeline holds of one prompt, up to the end of its turn."""

    prompt: User | None = None
    turn: Turn | None = None
    answer: str = ""
    error: str = ""


class PromptRunner(Runner):
    def __init__(self, record: Record, actor: Actor) -> None:
        super().__init__(record)
        self._node, self._sender = actor.node, actor.address
        text = f'[Sent by Outrider\'s job "{record.plan.name or record.id}"]\n\n{record.plan.prompt}'
        self._prompt = Prompt(record.id_for(self.run.due, self.run.cause), text, by_outrider=True)
        self._stage: object = None

    def notice(self, session: Session) -> None:
        stage = session.turns, session.state in AT_WORK, self._entry_in(session), session.quota_wait
        if stage != self._stage:
            self._stage = stage
            self._news.set()

    def see_through(self) -> tuple[JobRun, bytes]:
        try:
            if not self.stopping:
                self._send()
            verdict, trace = self._follow()
        except Refusal as refusal:
            verdict, trace = self.stopping or Verdict("failed", refusal.reason), Trace()
        answer = f"{trace.answer}\n".encode() if trace.answer else b""
        return self._ended(verdict, trace.turn.time if trace.turn else now(), len(answer)), answer

    def _send(self) -> None:
        plan = self.record.plan
        if plan.harness and plan.cwd:
            title = self.record.name
            self._ask(
                Create(plan.harness, plan.cwd, self._prompt, plan.model, title, mode="chat", settings=plan.settings)
            )
        elif self._ask(Describe()).mode == "terminal":
            raise Refusal("wrong_mode", "The session is in terminal mode, which shows no end of a turn.")
        else:
            self._ask(Send(self._prompt))

    def _follow(self) -> tuple[Verdict, Trace]:
        while True:
            session = self._ask(Describe())  # first: if it is at rest, the timeline that is read next is complete
            queued = self._entry_in(session)
            trace = Trace() if queued else self._trace()
            if verdict := None if queued else _judge(trace, session):
                if self.record.plan.harness and verdict.outcome == "succeeded" and _is_spent(session):
                    self._ask(Close())  # or each run would leave an agent in memory
                return verdict, trace
            if queued and queued.paused:  # it would run at a time that nobody chose
                self.stopping = self.stopping or _failure_of(session, "The session's queue is paused.")
            if not self.stopping:
                self._wait()
            elif queued:
                with suppress(Refusal):  # its turn has just begun
                    self._ask(ChangeQueue(Remove(self._prompt.id)))
                    return self.stopping, trace
                self._wait(RETRY_SECONDS)
            else:
                self._ask(Interrupt())
                return self.stopping, trace

    def _trace(self) -> Trace:
        trace, before, more = Trace(), None, True
        while more:
            page = msgspec.json.decode(self._ask(ReadPage(PAGE, before)), type=Page)
            for item in reversed(page.items):
                match item:
                    case User() if item.prompt_id == self._prompt.id:
                        trace.prompt = item
                        return trace
                    case Turn(parent=None):
                        trace = Trace(turn=item)
                    case Assistant(parent=None):
                        trace.answer = trace.answer or item.text
                    case Notice(level="error"):
                        trace.error = trace.error or item.text
            more = page.more and page.items[0].time >= self.run.started
            before = page.items[0].id if more else None
        return Trace()

    def _entry_in(self, session: Session) -> Queued | None:
        return next((entry for entry in session.queue if entry.id == self._prompt.id), None)

    def _ask(self, message: Ask[Result]) -> Result:
        address = session_address(self._node.name, self.run.session or "")
        while True:
            try:
                return self._node.ask(self._sender, address, message).result()
            except Refusal as refusal:
                if refusal.code not in PASSING or self.stopping:
                    raise
            self._wait(RETRY_SECONDS)


def _judge(trace: Trace, session: Session) -> Verdict | None:
    if trace.prompt is None:
        return Verdict("stopped", "Its prompt was taken out of the queue.")
    if trace.prompt.delivery == "sent" and trace.turn:
        if trace.turn.outcome == "completed":
            return Verdict("succeeded")
        return Verdict("failed", trace.error or f"Its turn ended as {trace.turn.outcome}.")
    if trace.prompt.delivery == "sent" and session.state in AT_WORK:
        return None
    return _failure_of(session, "The agent did not take the prompt.")


def _failure_of(session: Session, otherwise: str) -> Verdict:
    return Verdict("failed", session.failure.text if session.failure else otherwise)


def _is_spent(session: Session) -> bool:
    """Nobody has carried the conversation on, and the agent has left nothing running."""
    return session.state == "idle" and session.turns == 1 and not session.agent.tasks
