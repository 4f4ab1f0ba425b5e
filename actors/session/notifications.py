"""Gathers Outrider's notifications into batches, and gives each to the agent at the first good moment.

A notification is saved as a prompt under an id of its own, which is how a repeat is known for as long as the session
exists. One checkpoint both takes it from the waiting ones and hands its batch over, so a crash cannot send it twice.
"""

from collections.abc import Callable
from hashlib import sha256

from actors.clock import now
from actors.session.chronicle import Chronicle
from actors.session.notification_state import Waiting
from actors.session.summary import Session
from bus.actor import Actor
from bus.messages import Ask, Refusal, Secret
from wrappers.prompt import Prompt
from wrappers.timeline.items import Notice, Request, Tool
from wrappers.timeline.timeline import Timeline

MAX_WAITING = 1_000
MAX_TEXT = 50_000
GATHER_MS = 500
"""The first of a burst waits this long for the rest."""


class Notify(Ask[Session], frozen=True):
    """Tell a session's agent something as Outrider. It is on disk before the reply.

    ``id`` is any text that names the event, such as ``run 7f ended``. Repeating an id changes nothing.
    """

    id: str
    text: Secret[str]  # such as the command and the output of a job


class Notifier:
    def __init__(self, actor: Actor, chronicle: Chronicle, floor_seconds: float, settle: Callable[[], object]) -> None:
        self._actor, self._chronicle, self._settle = actor, chronicle, settle
        self._conversation = chronicle.conversation
        self._timeline, self._state = self._conversation.timeline, self._conversation.record.notifications
        self._floor = round(floor_seconds * 1000)
        self.timer_is_set = False
        self._state.due_at = min(self._state.due_at, now() + self._floor)  # the clock may have been set back

    def add(self, message: Notify, *, regardless: bool = False) -> None:
        """``regardless`` of the limit, for what has no asker to refuse."""
        text = message.text if len(message.text) <= MAX_TEXT else f"{message.text[:MAX_TEXT]}\n[The rest was cut.]"
        prompt_id = _prompt_id(message.id)
        if self._conversation.prompt(prompt_id):
            return
        prompt, state = Prompt(prompt_id, text, by_outrider=True, notification=True), self._state
        self._conversation.check(prompt)
        if len(state.waiting) >= MAX_WAITING and not regardless:
            raise Refusal("queue_full", f"{MAX_WAITING} notifications already wait in this session.")
        if not state.waiting:
            state.due_at = max(state.due_at, now() + min(GATHER_MS, self._floor))
        self._conversation.unsaved_prompts[prompt.id] = prompt
        state.waiting.append(Waiting.of(prompt))

    def take_back(self, event: str) -> bool:
        """Return whether the notification still waited."""
        waited = len(self._state.waiting)
        self._state.waiting = [each for each in self._state.waiting if each.id != _prompt_id(event)]
        return len(self._state.waiting) < waited

    def can_steer(self) -> bool:
        agent = self._chronicle.agent
        return bool(
            self._conversation.batches.until() == "tool_call"
            and self._state.due_at <= now()
            and agent
            and not (agent.is_ending or agent.process.spool.behind)
            and waits_for_a_tool(self._timeline)
        )

    def advance(self) -> None:
        conversation, state, agent = self._conversation, self._state, self._chronicle.agent
        until = conversation.batches.until()
        if until is None or until == "prompt":
            return
        if until == "turn_end" and self._timeline.in_turn and not state.told:
            state.told = True
            text = "A notification from Outrider cannot join this turn, and is queued until it ends."
            self._timeline.add(Notice("notification_queued", text))
        if (left := state.due_at - now()) > 0:
            self._set_timer(left)
        elif until == "batch":
            conversation.enqueue(self._take(), first=True)
        elif agent and self.can_steer():
            conversation.steer(agent, [self._take()])

    def _take(self) -> Prompt:
        self._state.due_at = now() + self._floor
        return self._conversation.batches.take()

    def _set_timer(self, milliseconds: int) -> None:
        if not self.timer_is_set:
            self.timer_is_set = True
            self._actor.later(milliseconds / 1000, self._ring)

    def _ring(self) -> None:
        self.timer_is_set = False
        self._settle()


def _prompt_id(event: str) -> str:
    return sha256(f"notification {event}".encode()).hexdigest()[:32]


def waits_for_a_tool(timeline: Timeline) -> bool:
    """Whether this turn has a call open and nothing else, so that a steer cuts no words short."""
    own = [
        item
        for item in timeline.state.open.values()
        if item.id >= (timeline.state.first_item or 0) and item.parent is None and not isinstance(item, Request)
    ]
    # A vendor searches the web in the middle of its answer.
    return bool(own) and all(isinstance(item, Tool) and item.category != "web" for item in own)
