"""The rules of a session, whichever agent it has: its state, its queue and its requests."""

import os
import secrets
from collections.abc import Callable

from msgspec.structs import replace

from actors.attachments.handover import for_agent
from actors.clock import now
from actors.session import board
from actors.session.agent import Agent
from actors.session.answers import as_prompt, check_answer, key_of, secrets_in, settled
from actors.session.batches import Batches
from actors.session.labels import labelled
from actors.session.own_requests import tool_of
from actors.session.question_state import PREFIX as ASKED_BY_TOOL
from actors.session.record import Record
from actors.session.settings import needs_restart, requested_model
from actors.session.steers import Steered, Undelivered
from actors.session.summary import Origin, Queued, Session, State
from bus.messages import Refusal
from wrappers.process.courier import Receipt
from wrappers.prompt import Prompt
from wrappers.timeline.compaction import COMPACTION
from wrappers.timeline.items import Answer, Failure, Request, User
from wrappers.timeline.settings import PLAN_APPROVAL
from wrappers.timeline.state import End
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import InvalidAnswer

MAX_QUEUE = 1_000
TITLE_LENGTH, PREVIEW_LENGTH = 60, 200


class Conversation:
    """Changes the record and the timeline. Saving them, and all that must wait for that, is the driver's job."""

    def __init__(self, record: Record, load_prompt: Callable[[str], Prompt | None]) -> None:
        self.record = record
        self.timeline = Timeline(record.timeline)
        self.unsaved_prompts: dict[str, Prompt] = {}
        self._load_prompt = load_prompt
        self.batches = Batches(self)
        self.tick()

    def tick(self) -> None:
        """Set the time of the items that the next input makes."""
        self.timeline.now = now()

    def summary(self, session: str, host: str, pid: int | None) -> Session:
        record, state = self.record, self.timeline.state
        requests = tuple(request.id for request in self.timeline.requests().values())
        unread = self.unread()
        return Session(
            id=session,
            host=host,
            harness=record.harness,
            mode=record.mode,
            cwd=record.cwd,
            title=record.title or os.path.basename(record.cwd) or record.cwd,
            state=self._state(),
            created=record.created,
            updated=record.updated,
            revision=record.revision,
            turns=state.turns,
            requested_model=requested_model(record),
            agent=state.facts,
            pid=pid,
            queue=tuple(record.queue),
            notifications=self.batches.pending(),
            links=tuple(record.peering.links.values()),
            steers=tuple(steer.item.id for steer in record.steers.pending),
            queue_paused=self.is_paused(),
            requests=requests,
            failure=record.budgeting.hold or (None if record.resumption.wait else state.failure),
            quota_wait=record.resumption.wait,
            unknown_records=dict(state.unknown),
            questions=tuple(request.id for request in self.timeline.requests().values() if request.questions),
            worktree=record.worktree,
            guest_of=record.guest_of,
            redo=record.rewinds.redoable(state.turns),
            revert_staged=bool(record.staged),
            forked_from=record.forked_from,
            needs_restart=needs_restart(record),
            asleep=record.asleep,
            starred=record.starred,
            archived=record.archived,
            unread=unread.item if unread else None,
            unread_failed=bool(unread and unread.failed),
            unread_guard=bool(unread and unread.by_guard),
            unread_budget=bool(unread and unread.by_budget),
            board=board.count(record.board),
            parked=record.parked,
            run=record.assignment.link if record.assignment else None,
            stored=record.stored,
            external=record.external,
            requested_account=record.requested_account,
            account=state.account,
        )

    def is_busy(self) -> bool:
        facts = self.timeline.facts
        return bool(self.has_turn() or self.next_up() or (self.record.run and (facts.busy or not facts.ready)))

    def has_work_ahead(self) -> bool:
        notifications_are_due = self.batches.until() not in (None, "prompt")
        return bool(
            self.record.queue or self.record.resumption.wait or self.record.peering.outbox or notifications_are_due
        )

    def has_turn(self) -> bool:
        """A steer that came too late for its turn starts another, into which no queued prompt may leak."""
        return self.timeline.in_turn or bool(self.record.steers.pending)

    def _state(self) -> State:
        if self.timeline.is_blocked():
            return "requires_action"
        if self.is_busy() or self.record.resumption.wait or self.batches.until() == "batch":
            return "running"
        if self.timeline.state.failure or self.record.budgeting.hold:
            return "failed"
        return "idle" if self.record.run or self.record.asleep else "stopped"

    # Marks

    def unread(self) -> End | None:
        end, alert = self.timeline.state.last_end, self.timeline.state.alert
        if alert and alert.item > self.record.seen and not (end and end.failed):
            return alert
        return end if end and end.item > self.record.seen else None

    def see(self, item: int | None = None) -> None:
        """Note that the person has seen the items up to this one, or all. What is yet to come is never seen."""
        last = self.timeline.state.last_id
        self.record.seen = max(self.record.seen, last if item is None else min(item, last))

    # Prompts

    def prompt(self, prompt_id: str) -> Prompt | None:
        return self.unsaved_prompts.get(prompt_id) or self._load_prompt(prompt_id)

    def prompt_of(self, entry: Queued) -> Prompt:
        prompt = self.prompt(entry.edited_as or entry.id)
        assert prompt
        return prompt

    def is_repeat(self, prompt: Prompt) -> bool:
        known = self.prompt(prompt.id)
        if known and known != prompt:
            raise Refusal("conflict", f"Another prompt was already sent under the id {prompt.id}.")
        return bool(known)

    def enqueue(self, prompt: Prompt, *, first: bool = False, paused: bool = False) -> None:
        self.check(prompt)
        if len(self.record.queue) >= MAX_QUEUE and not first:
            raise Refusal("queue_full", f"{MAX_QUEUE} prompts already wait in this session.")
        self.unsaved_prompts[prompt.id] = prompt
        follows_pause = (
            not first and self.is_busy() and any(each.paused and not each.sender for each in self.record.queue)
        )
        entry = replace(_queued(prompt), paused=paused or follows_pause)
        self.record.queue.insert(0 if first else len(self.record.queue), entry)
        if not (prompt.notification or prompt.sender):
            self.record.title = self.record.title or first_words(_gist(prompt), TITLE_LENGTH)
        if not paused:
            self.timeline.state.failure = None

    def steer(self, agent: Agent, prompts: list[Prompt]) -> None:
        if not self.timeline.facts.capabilities.steer:
            raise Refusal(
                "unsupported", f"{agent.wrapper.harness.name} cannot be steered. Send without steering to queue it."
            )
        if self.timeline.facts.reviewing:
            raise Refusal("conflict", "A review cannot be steered. Send without steering to queue the prompt.")
        for prompt in prompts:
            if prompt.review:
                raise Refusal("conflict", "A review needs a turn of its own, so it cannot join this one.")
            self.check(prompt)
        queued = {entry.edited_as or entry.id: entry for entry in self.record.queue}
        entries = [queued.get(prompt.id) or _queued(prompt) for prompt in prompts]
        self.record.steers.note_places([*self.record.queue, *entries])
        for prompt, entry in zip(prompts, entries, strict=True):
            if not self.prompt(prompt.id):  # one that was queued is saved already
                self.unsaved_prompts[prompt.id] = prompt
            self.record.steers.pending.append(Steered(entry, self._hand_over(agent, prompt, steered=True)))

    def settle_steers(self) -> None:
        self.record.steers.settle(self.timeline, self.record.queue, self.hand_back)

    def is_paused(self) -> bool:
        return any(entry.paused for entry in self.record.queue)

    def pause_after_failure(self) -> None:
        """What was queued counted on the failed turn. The pause outlasts the failure, which the next turn clears."""
        if self.timeline.state.failure and not self.record.resumption.wait:
            self.pause_queue()

    def pause_queue(self) -> None:
        self.record.notifications.held = True
        self.record.queue[:] = [replace(entry, paused=True) for entry in self.record.queue]

    def held_because(self) -> str | None:
        """A hold is on the whole queue, and lifts by itself. A pause is on entries, and waits for the person."""
        if hold := self.record.budgeting.hold:
            return f"{hold.text} {hold.hint}"
        if self.record.resumption.wait:
            return "The turn before it waits for a quota. Try that now, or cancel its wait."
        return None

    def next_up(self) -> Queued | None:
        if self.timeline.state.failure or self.held_because():
            return None
        return next((entry for entry in self.record.queue if not entry.paused), None)

    def next_is_due(self) -> bool:
        return bool(self.next_up()) and self.timeline.facts.ready and not self.has_turn()

    def run_next(self, agent: Agent) -> None:
        entry = self.next_up()
        assert entry
        prompt = self._dequeue(entry)
        try:
            self.check(prompt)  # an agent may say only now what it cannot take
        except Refusal as refusal:
            self.timeline.add(_user_item(prompt, delivery="not_sent"))
            self.timeline.end_turn("failed", failure=Failure(refusal.code, refusal.reason))
        else:
            if self.record.mode == "chat":
                self.timeline.begin_turn()
                self.record.resumption.opened = self.timeline.state.turns, prompt.id, prompt.by_outrider
            item = self._hand_over(agent, prompt, steered=False)
            self.timeline.state.unheeded = item if self.timeline.in_turn else None

    def take_opening(self) -> str | None:
        """Take the first prompt, for an agent that gets it as an argument."""
        if not (entry := self.next_up()):
            return None
        prompt = self._dequeue(entry)
        self.timeline.add(_user_item(prompt))
        return prompt.text

    def hand_back_queue(self) -> None:
        """Empty the queue onto the timeline, from where the person can send each prompt again."""
        self.record.steers.stop()
        if self.record.stored:  # it has no timeline yet
            self.pause_queue()
            return
        self.record.notifications.held = True
        while self.record.queue:
            if (prompt := self._dequeue(self.record.queue[0])).notification:
                self.batches.put_back(prompt)
            else:
                self.timeline.add(_user_item(prompt, delivery="not_sent"))

    def hand_back(self, item: User, delivery: Undelivered) -> None:
        """Show that the agent may not have got a prompt. A notification then waits again by itself."""
        prompt = self.prompt(item.prompt_id)
        assert prompt
        if prompt.notification:
            self.batches.put_back(prompt)
        if prompt.notification and delivery == "not_sent":
            self.timeline.retract(item.id)
        else:
            self.timeline.revise(replace(item, text=prompt.text, delivery=delivery, resent=prompt.notification))

    def resend(self, item: User) -> None:
        prompt = self.prompt(item.prompt_id)
        assert prompt
        self.enqueue(replace(prompt, id=secrets.token_hex(8)))
        self.timeline.revise(replace(item, resent=True))

    def check(self, prompt: Prompt) -> None:
        if not prompt.text.strip() and not (prompt.images or prompt.attachments or prompt.handoff):
            raise Refusal("empty_prompt", "The prompt is empty.")
        facts = self.timeline.facts
        if prompt.images and facts.ready and not facts.capabilities.images:
            raise Refusal("unsupported", "This agent takes no images.")

    def _dequeue(self, entry: Queued) -> Prompt:
        self.record.queue.remove(entry)
        return self.prompt_of(entry)

    def _hand_over(self, agent: Agent, prompt: Prompt, *, steered: bool) -> User:
        """Return the prompt's item, less its text."""
        self.timeline.update(PLAN_APPROVAL, status="withdrawn")
        item = _user_item(prompt, steered=steered)
        self.timeline.add(item)
        plain = for_agent(prompt, takes_images=self.timeline.facts.capabilities.images)
        ahead = None if steered else self.batches.carry_with(prompt)
        plain = replace(plain, text="\n\n".join(filter(None, [ahead, labelled(prompt) or plain.text])))
        if not (prompt.by_outrider or prompt.sender):
            self.record.peering.unattended.clear()
        if not prompt.notification:
            self.record.notifications.held = False
        if prompt.review:
            self.timeline.learn(reviewing=True)
            agent.wrapper.review(prompt.review, prompt.text)
        else:
            (agent.wrapper.steer if steered else agent.wrapper.prompt)(plain)
        handed = replace(item, text="")
        if agent.stage_effects():  # a wrapper may turn a steer down on the spot
            agent.run.handed[agent.run.lines] = handed
        elif agent.wrapper.is_stalled and not steered:
            agent.run.held = handed
        return handed

    # Requests

    def respond(self, agent: Agent | None, wanted: int, answer: Answer) -> Request:
        requests = self.timeline.requests()
        request = requests[key := key_of(requests, wanted)]
        check_answer(request, answer)
        if tool := tool_of(key):
            self.record.allowed_tools |= {tool} if answer.decision == "always" else set()
        else:
            assert agent  # its requests close with its run
            if request.blocking:
                if not key.startswith(ASKED_BY_TOOL):
                    self._unblock(agent, key, answer)
            elif text := as_prompt(request, answer):
                self._send_soonest(agent, Prompt(secrets.token_hex(8), text))
            agent.conceal(secrets_in(request, answer))
            agent.run.approved_always |= answer.decision == "always"
        self.timeline.put(key, request := settled(request, answer))
        self.see()
        return request

    def _unblock(self, agent: Agent, key: str, answer: Answer) -> None:
        try:
            if key == PLAN_APPROVAL:
                self._answer_plan(answer)
            else:
                agent.wrapper.respond(key, answer)
        except InvalidAnswer as error:
            raise Refusal("bad_answer", str(error)) from None
        if answer.reason.strip() and (key == PLAN_APPROVAL or not self.timeline.facts.capabilities.deny_reason):
            self.enqueue(Prompt(secrets.token_hex(8), answer.reason), first=True)

    def _send_soonest(self, agent: Agent, prompt: Prompt) -> None:
        timeline = self.timeline
        if timeline.in_turn and timeline.facts.capabilities.steer and COMPACTION not in timeline:
            self.steer(agent, [prompt])
        else:
            self.enqueue(prompt, first=True)

    def _answer_plan(self, answer: Answer) -> None:
        settings = self.timeline.state.settings
        if answer.decision != "deny" and settings.after_plan:
            settings.due.append(settings.after_plan)
            self.enqueue(Prompt(secrets.token_hex(8), "Carry out the plan."), first=True)

    # Prompts that an ended agent may not have got

    def account_for(self, item: User, receipt: Receipt, *, may_retry: bool) -> None:
        prompt = self.prompt(item.prompt_id)
        # A line that was delivered may have gone with the pipe, unread.
        if not prompt or (receipt == "delivered" and item != self.timeline.state.unheeded):
            return
        delivery: Undelivered = "not_sent" if receipt == "waiting" else "unknown"
        self.batches.take_back_from(prompt.id, delivery)
        if receipt == "waiting" and may_retry and self.grant_second_try(prompt.id):
            self.timeline.retract(item.id)
            self.record.queue.insert(0, _queued(prompt))
        else:
            self.hand_back(item, delivery)

    def grant_second_try(self, prompt_id: str) -> bool:
        """A prompt that certainly reached no agent gets a new one, once."""
        granted, self.record.second_try = self.record.second_try != prompt_id, prompt_id
        return granted


def _user_item(prompt: Prompt, **fields: object) -> User:
    images = tuple(image.media_type for image in prompt.images)
    item = User(prompt.text, prompt.id, images, attachments=prompt.attachments, handoff=prompt.handoff)
    return replace(item, by_outrider=prompt.by_outrider, sender=prompt.sender, plugin=prompt.plugin, **fields)


def _queued(prompt: Prompt) -> Queued:
    origin: Origin = "peer" if prompt.sender else "notification" if prompt.by_outrider else "person"
    return Queued(
        prompt.id, preview(prompt), origin, review=bool(prompt.review), sender=prompt.sender, plugin=prompt.plugin
    )


def preview(prompt: Prompt) -> str:
    return first_words(_gist(prompt), PREVIEW_LENGTH)


def _gist(prompt: Prompt) -> str:
    if prompt.handoff:
        return f"Handoff from {prompt.handoff.title}. {prompt.text}"
    return prompt.text if prompt.text.strip() else ", ".join(each.name for each in prompt.attachments)


def first_words(text: str, length: int) -> str:
    words = " ".join(text.lstrip()[: 4 * length].split())
    return words if len(words) <= length else words[: length - 1].rstrip() + "…"
