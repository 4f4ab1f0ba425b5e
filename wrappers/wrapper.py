"""The base of every wrapper: records and commands go in, timeline operations and effects come out."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
from msgspec.structs import replace

from wrappers.agent_json import read_json
from wrappers.effects import Effect, GiveUp, WriteLine
from wrappers.failures import Cause, explain
from wrappers.harness import Channel, Harness, Start
from wrappers.prompt import Prompt, Review
from wrappers.rules import Rule
from wrappers.timeline.items import Answer, Choice, Failure, Notice, Request, Usage
from wrappers.timeline.settings import NAMES, PLAN_APPROVAL, Change, Offer
from wrappers.timeline.tasks import Task
from wrappers.timeline.timeline import Timeline
from wrappers.timeline.untrusted import checked

Json = dict[str, Any]
State = TypeVar("State", bound=msgspec.Struct)

log = logging.getLogger(__name__)
WRONG_SHAPE = (LookupError, TypeError, AttributeError, ValueError, ArithmeticError, RecursionError)


class InvalidAnswer(Exception):
    """The answer does not fit the request. Raised by ``respond`` before it changes anything."""


class Wrapper(ABC, Generic[State]):
    """Speaks one agent's protocol for one run of its process. It does no I/O and reads no clock.

    All that it must remember is in ``state``, which is saved with the timeline; a wrapper may be thrown
    away and rebuilt from it between any two calls.
    """

    state_type: ClassVar[type[Any]]
    """A struct with a default for every field, so that a state saved before a field was added still loads."""
    state_version: ClassVar[int] = 1
    """Raised when an older state would be misread. An agent that was started under another version is resumed anew."""

    def __init__(self, harness: Harness, start: Start, timeline: Timeline, state: State) -> None:
        self.harness = harness
        self.start = start
        self.timeline = timeline
        self.state = state
        self.effects: list[Effect] = []
        self.channel: Channel | None = None
        """Set by the session if the run has Outrider's tools. Its token is a secret, so it stays out of ``state``."""
        self.rules: list[Rule] | str | None = None
        """The outcome of ``read_rules``: the rules, or why there are none. It is not saved."""

    # From the session

    @abstractmethod
    def greet(self) -> None:
        """Begin the handshake with a new process. It ends with ``timeline.learn(ready=True)`` or ``give_up``."""

    @abstractmethod
    def prompt(self, prompt: Prompt) -> None:
        """Send a prompt to a ready agent. The session has opened the turn and added the user item."""

    def steer(self, prompt: Prompt) -> None:
        """Add a prompt to the open turn. Called only under the ``steer`` capability.

        If the agent may yet drop it, call ``steer_sent``, and later ``steer_read`` or ``steer_failed``.
        """
        raise NotImplementedError

    def review(self, review: Review, text: str) -> None:
        """As ``prompt``, for a review. Called only under the ``review`` capability."""
        raise NotImplementedError

    def stop_task(self, task: Task) -> None:
        """Called only under the ``tasks`` capability."""
        raise NotImplementedError

    def background_task(self, task: Task) -> None:
        """Called only under the ``backgrounding`` capability, for a task in the foreground."""
        raise NotImplementedError

    @abstractmethod
    def interrupt(self) -> None:
        """Make the agent end the open turn, settling open requests as its protocol needs."""

    @abstractmethod
    def respond(self, key: str, answer: Answer) -> None:
        """Answer the request open under ``key``. The session has checked the answer, and closes the item after."""

    def configure(self, setting: str, value: str) -> None:
        """Change a setting that was offered, and end with ``configured``. No other change or prompt comes till then."""
        self.configured("It has no such setting.")

    def unset(self, setting: str) -> None:
        """Return a setting to the agent's own default, and end with ``configured``."""
        if default := self.timeline.state.settings.defaults.get(setting):
            self.configure(setting, default)
        else:
            self.configured("It has reported no default. Your choice is not sent again after a restart.")

    def rename(self, title: str) -> None:
        """Write the title to the agent's store, and end with ``renamed``. Called only under that capability."""
        raise NotImplementedError

    def read_rules(self) -> None:
        """Ask for the permission rules, and end by setting ``rules``. Called only under that capability."""
        raise NotImplementedError

    def has_schedule(self) -> bool:
        """Whether the agent holds jobs for later, which would end with its process."""
        return False

    # From the agent

    @property
    def is_stalled(self) -> bool:
        """Whether it waits for a plugin's server. Output and prompts are kept from it meanwhile."""
        return False

    def feed(self, lines: Iterable[bytes]) -> None:
        """Take whole lines of the agent's output. No line can raise: one that makes no sense is counted."""
        for line in lines:
            if type(record := read_json(line)) is not dict:
                if line.strip():
                    self.timeline.count_unknown("not a JSON object")
                continue
            try:
                self.receive(record)
            except WRONG_SHAPE:
                self.note_malformed(record.get("method") or record.get("type"))

    @abstractmethod
    def receive(self, record: Json) -> None:
        """Render a record, pass over it deliberately, or ``timeline.count_unknown`` it."""

    def from_http(self, apply: Callable[[], None]) -> None:
        """Make one of the three calls below. As in ``feed``, what makes no sense is counted."""
        try:
            apply()
        except WRONG_SHAPE:
            self.note_malformed("HTTP record")

    def http_connected(self) -> None:
        """The event stream is open, for the first time or again: fetch whatever it may have missed."""
        raise NotImplementedError

    def http_event(self, event: Json) -> None:
        raise NotImplementedError

    def http_reply(self, purpose: str, status: int, body: Any) -> None:
        """``status`` is 0 if there was no answer, and ``body`` is None unless it was JSON."""
        raise NotImplementedError

    # For subclasses

    def write(self, record: Json) -> None:
        self.effects.append(WriteLine(msgspec.json.encode(record)))

    def offer_settings(self, offers: Iterable[Offer]) -> None:
        """Replace the settings on offer. They hold the agent's words, so their types are checked."""
        offered = checked(list(offers), tuple[Offer, ...])
        if offered != self.timeline.state.settings.offers:
            self.timeline.state.settings.offers = offered
            self.timeline.note_settings_changed()

    def assume_change(self) -> None:
        """Take the change under way as effective, where the agent's consent does not repeat the value."""
        settings = self.timeline.state.settings
        if (change := settings.sent) and change.id in NAMES:
            self.timeline.learn(**{change.id: change.value or settings.defaults.get(change.id)})

    def configured(self, refusal: str | None = None) -> None:
        """Report that the agent took the change under way, or why it did not."""
        settings = self.timeline.state.settings
        if settings.sent is None:
            return
        if refusal is not None:
            value = settings.sent.value or "its default"
            refusal = f"{self.harness.name} did not take {value} for {settings.sent.id}: {refusal}"
            if settings.sent.required:
                hint = "The prompt waits in the queue. Change the setting, and run it from there."
                self.timeline.end_turn("failed", failure=Failure("setting_refused", refusal, hint))
            else:
                self.timeline.add(Notice("setting_refused", refusal, level="warning"))
        if settings.sent.id == "model" and refusal is None:
            self.timeline.requested_model = settings.sent.value
        settings.conclude(refusal=refusal)
        self.timeline.note_settings_changed()

    def renamed(self, refusal: str | None = None) -> None:
        settings = self.timeline.state.settings
        if refusal is not None:
            text = f"{self.harness.name} did not take the new title: {refusal}"
            self.timeline.add(Notice("rename_refused", text, level="warning"))
        settings.named, settings.naming, self.timeline.changed = settings.naming, None, True

    def propose_plan(self, plan: str, leave: Change) -> None:
        """Ask, after a turn in plan mode, whether to make the change that leaves it, and carry on."""
        choices = (Choice("once", "Carry it out"), Choice("deny", "Keep planning"))
        self.timeline.state.settings.after_plan = leave
        self.timeline.put(PLAN_APPROVAL, Request("Carry out this plan?", plan, choices=choices), lasting=True)

    def steer_sent(self, prompt_id: str) -> None:
        """Hold the queue until the steer is read or fails, since it may start a turn of its own."""
        self.timeline.state.steers.unread.add(prompt_id)

    def steer_read(self, prompt_id: str) -> None:
        self.timeline.state.steers.unread.discard(prompt_id)
        self.timeline.changed = True

    def steer_failed(self, prompt_id: str, reason: str) -> None:
        """Report that the model will never get the prompt, so that it is safe to send again."""
        self.timeline.state.steers.fail(prompt_id, reason)
        self.timeline.changed = True

    def fail_turn(self, cause: Cause, detail: str = "", usage: Usage | None = None) -> None:
        self.timeline.end_turn("failed", usage=usage, failure=explain(self.harness, cause, detail))
        if verdict := self.timeline.state.verdict:
            resets_at = self.quota_resets_at() if cause == "quota_spent" else None
            self.timeline.state.verdict = replace(verdict, resets_at=resets_at, keeps_prompt=self.keeps_failed_prompt())

    def quota_resets_at(self) -> int | None:
        """When the quota that has just failed the turn is renewed, if the agent has said."""
        return None

    def keeps_failed_prompt(self) -> bool:
        """Whether the prompt of the turn that has just failed is in the agent's context."""
        return True

    def give_up(self, cause: Cause, detail: str = "") -> None:
        """Report that the handshake failed, and have the agent ended."""
        self.fail_turn(cause, detail)
        self.effects.append(GiveUp())

    def note_refused(self, name: str) -> None:
        """Show that a request of an unknown kind was refused."""
        self.timeline.count_unknown(name)
        text = (
            f"{self.harness.name} asked for something that Outrider does not support ({name[:100]}), and was refused."
        )
        self.timeline.add(Notice("request_refused", text, level="warning"))

    def note_malformed(self, name: object) -> None:
        log.debug("%s sent a record of an unexpected shape", self.harness.id, exc_info=True)
        self.timeline.count_unknown(f"malformed {name}")

    def note_not_resumed(self, reason: str) -> None:
        text = f"{self.harness.name} starts a new conversation, and does not remember what is above. {reason}"
        self.timeline.add(Notice("not_resumed", text, "Tell it again what it needs to know.", "warning"))
        self.timeline.lose_context()
        self.timeline.learn(cost_usd=None)

    def note_too_long(self, limit: int) -> None:
        text = f"The agent wrote a record of over {limit >> 20} MiB, which was passed over."
        self.timeline.add(Notice("record_too_long", text, level="warning"))
