"""Holds a child session to its run. The outcome is decided and saved here, so no absent host can change it."""

from collections.abc import Callable

import msgspec

from actors.clock import now
from actors.journal.messages import ReadItems
from actors.runs.orders import CHILDREN, Assignment, Progressed, mark_of
from actors.runs.shapes import Progress
from actors.runs.verdict import judge
from actors.runs.wording import REMINDER
from actors.session.auto_resume import AutoResumer
from actors.session.child_permission import LEAVE, lower, request_leave
from actors.session.chronicle import Chronicle, from_journal
from actors.session.delegator import stop_children
from actors.session.frames import Page
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.harness import Harness
from wrappers.permissions import Permission, least
from wrappers.prompt import Prompt
from wrappers.timeline.fallback import is_other
from wrappers.timeline.items import Assistant, Failure, Item, Notice, Request
from wrappers.timeline.runs import Report, RunState, Waiting
from wrappers.timeline.settings import PLAN_APPROVAL

ITEMS_READ, OUTPUT_LENGTH, REQUESTS_SHOWN = 100, 8_000, 10
PAUSING: tuple[Waiting, ...] = ("person", "quota", "children")
"""The idle deadline does not run meanwhile. Children have deadlines of their own."""


class Assignee:
    def __init__(
        self, actor: Actor, session: str, chronicle: Chronicle, resumer: AutoResumer, wake: Callable[[], None]
    ) -> None:
        self._actor, self._session, self._chronicle = actor, session, chronicle
        self._resumer, self._wake = resumer, wake
        self._conversation = chronicle.conversation
        self._record, self._timeline = self._conversation.record, self._conversation.timeline
        self.active = now()
        """When the agent last wrote. It is not saved, since a host that was down cannot know."""
        self._was_paused = False
        self._timer_is_set = False
        self._told: int | None = None

    @property
    def _open(self) -> Assignment | None:
        assignment = self._record.assignment
        return assignment if assignment and assignment.result is None else None

    def take_report(self, report: Report) -> None:
        if not (assignment := self._open):
            raise Refusal("no_run", "This session works for no open run, so there is nobody to report to.")
        turn, earlier = self._timeline.state.turns, assignment.report
        fell_short = bool(earlier and earlier.outcome != "completed")
        assignment.wavered = assignment.reported_in == turn and (assignment.wavered or fell_short)
        assignment.report, assignment.reported_in = report, turn

    def cancel(self, why: Failure) -> None:
        if self._open:
            self._end("cancelled", why)

    def hold_to(self, limit: Permission, find_harness: Callable[[], Harness]) -> bool:
        """Lower the agent's mode with its parent's, or else end the attempt. Return whether either was needed."""
        if not (assignment := self._open) or least(assignment.permission, limit) == assignment.permission:
            return False
        if not lower(self._record, find_harness(), assignment, limit):
            reason = f"Its parent's permission fell to {limit!r}, which its agent cannot be held to while it works."
            return self._end("failed", Failure("parent_lowered", reason))
        self._timeline.add(Notice("parent_lowered", f"Its parent's permission fell to {limit!r}, and so has its own."))
        self._timeline.note_settings_changed()
        return True

    def answered(self, request: Request) -> None:
        """Call this once the person has settled the request ``LEAVE``."""
        assignment = self._record.assignment
        if assignment and assignment.unapproved and request.status == "allowed":
            self._conversation.enqueue(assignment.unapproved, first=True)
            assignment.unapproved = None
        else:
            reason = request.answer.reason if request.answer else ""
            self.cancel(Failure("denied", f"The person did not allow this run on that host. {reason}".strip()))

    def advance(self) -> bool:
        """Return whether this has reminded the agent or ended the attempt."""
        if not (assignment := self._open):
            return False
        self._spare_the_person(assignment)
        if assignment.unapproved and LEAVE not in self._timeline:
            request = request_leave(self._actor.node.name, self._record, assignment, assignment.unapproved)
            self._timeline.put(LEAVE, request, lasting=True)
        agent, state = self._chronicle.agent, self._timeline.state
        if agent and agent.is_ending:
            return False
        waiting = self._waiting()
        at_rest = waiting not in ("person", "quota") and not self._conversation.is_busy()
        if mismatch := self._mismatch(at_rest=at_rest):
            return self._end("failed", mismatch)
        if at_rest and (state.failure or not waiting):
            can_go_on = (agent or self._record.asleep) and not state.failure
            if can_go_on and not assignment.report and not assignment.reminded:
                assignment.reminded = True
                self._conversation.enqueue(Prompt("reminder", REMINDER, by_outrider=True))
                return True
            return self._end(*judge(assignment, state.last_outcome, state.failure, has_output=bool(self._output())))
        return self._keep_deadlines(assignment, paused=waiting in PAUSING)

    def announce(self) -> None:
        """Call this after a commit."""
        if (assignment := self._record.assignment) is None:
            return
        progress = assignment.result or self._standing("")
        if (mark := mark_of(progress)) != self._told and (self._open or self._told is not None):
            self._told = mark
            self._actor.tell(
                self._actor.node.address(CHILDREN), Progressed(assignment.link.owner, self._session, self.progress())
            )

    def progress(self) -> Progress:
        assert self._record.assignment
        return self._record.assignment.result or self._standing(self._output())

    def _standing(self, output: str) -> Progress:
        assert self._record.assignment
        waiting = self._waiting()
        settling = waiting in ("children", "background") and not self._conversation.has_turn()
        return Progress(
            state="settling" if settling else "running",
            waiting=waiting if settling or waiting != "background" else None,
            model=self._timeline.facts.model,
            output=output,
            requests=tuple(self._timeline.requests().values())[:REQUESTS_SHOWN],
            report=self._record.assignment.report,
        )

    def _waiting(self) -> Waiting | None:
        record, timeline = self._record, self._timeline
        if timeline.is_blocked():
            return "person"
        if record.resumption.wait or record.budgeting.hold:
            return "quota"
        if record.delegating.owed or self._conversation.batches.until() not in (None, "prompt"):
            return "children"
        return "background" if timeline.facts.tasks else None

    def _mismatch(self, *, at_rest: bool) -> Failure | None:
        """Until a turn has ended, an agent may still name the model that it started with."""
        asked, used, state = self._record.model, self._timeline.facts.model, self._timeline.state
        if asked and state.fallback:
            return Failure("model_mismatch", state.fallback)
        if asked and used and at_rest and not state.failure and is_other(used, asked):
            return Failure("model_mismatch", f"{used} answered in place of {asked}.")
        return None

    def _spare_the_person(self, assignment: Assignment) -> None:
        """The end of a turn is news for whoever delegated. A plan is all that a reading child may deliver."""
        end = self._conversation.unread()
        if end and not (end.by_guard or end.by_budget) and (assignment.link.parent or assignment.link.workflow):
            self._conversation.see()
        if assignment.permission == "read":
            self._timeline.update(PLAN_APPROVAL, status="withdrawn")

    def _keep_deadlines(self, assignment: Assignment, *, paused: bool) -> bool:
        moment = now()
        if paused or self._was_paused:
            self.active = moment
        self._was_paused = paused
        until_cap = assignment.cap_seconds - (moment - assignment.began) / 1000
        until_idle = assignment.idle_seconds - (moment - self.active) / 1000
        if until_cap <= 0:
            return self._end("timed_out", Failure("cap", f"The run reached its cap of {assignment.cap_seconds:g} s."))
        agent = self._chronicle.agent
        if until_idle <= 0 and not (agent and agent.process.spool.behind):
            return self._end("timed_out", Failure("idle", f"The child was silent for {assignment.idle_seconds:g} s."))
        if not self._timer_is_set:
            self._timer_is_set = True
            self._actor.later(min(until_cap, until_idle), self._ring)
        return False

    def _ring(self) -> None:
        self._timer_is_set = False
        self._wake()

    def _end(self, state: RunState, failure: Failure | None) -> bool:
        assert self._record.assignment
        assignment = self._record.assignment
        assignment.result = Progress(
            state=state,
            model=self._timeline.facts.model,
            output=self._output(),
            report=assignment.report,
            failure=failure,
        )
        self._told = 0
        self._timeline.update(LEAVE, status="withdrawn")
        words = f"The run has ended: {state.replace('_', ' ')}. {failure.text if failure else ''}"
        self._timeline.add(Notice("run_ended", words.strip(), level="info" if state == "completed" else "warning"))
        self._resumer.drop()
        self._conversation.hand_back_queue()
        stop_children(self._actor, self._session, self._record)
        self._record.asleep = False
        if agent := self._chronicle.agent:
            agent.run.ending = agent.run.ending or "closed"
        return True

    def _output(self) -> str:
        timeline = self._timeline
        if not timeline.state.turns:
            return ""
        saved = msgspec.json.decode(from_journal(self._actor, ReadItems(self._session, ITEMS_READ)).json, type=Page)
        items: dict[int, Item | None] = {item.id: item for item in saved.items}
        items |= timeline.unsaved | {item.id: item for item in timeline.open_items().values()}
        own = (item for _, item in sorted(items.items()) if isinstance(item, Assistant) and item.parent is None)
        return "\n\n".join(item.text[-OUTPUT_LENGTH:] for item in own)[-OUTPUT_LENGTH:]
