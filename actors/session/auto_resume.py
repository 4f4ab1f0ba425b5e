"""Continues a turn that a spent quota has stopped.

The wait is part of the session's record, and one checkpoint both ends it and queues the continuation. So that is sent
once, whatever crashes.
"""

import secrets
import time

from msgspec.structs import replace

from actors.clock import now
from actors.quota.knowledge import PASSING
from actors.quota.messages import ALARMS, SetAlarm
from actors.quota.settings import AutoResume
from actors.session.accounts import SessionAccount
from actors.session.conversation import Conversation
from actors.session.quota_wait import QuotaWait
from bus.actor import Actor
from bus.messages import Refusal
from wrappers.prompt import Prompt
from wrappers.timeline.compaction import asks_to_compact
from wrappers.timeline.items import Failure, Notice
from wrappers.timeline.quota import Verdict

CARRY_ON = (
    "[Automatic message from Outrider, not from the user] A usage limit stopped your last turn. "
    "Carry on with the user's last request from where you stopped, and do not repeat what is done."
)


class AutoResumer:
    """A pool may spare the session its wait, or shorten it. It is asked once the quota engine knows of the failure."""

    def __init__(self, actor: Actor, conversation: Conversation, settings: AutoResume, account: SessionAccount) -> None:
        self._actor, self._conversation, self._settings, self._account = actor, conversation, settings, account
        self._timeline, self._state = conversation.timeline, conversation.record.resumption
        self._alarm: int | None = None

    def judge(self, verdict: Verdict) -> None:
        """Act on the end of a turn, before its failure pauses the queue."""
        state, timeline = self._state, self._timeline
        turn, prompt_id, was_ours = state.opened or (0, "", False)
        prompt_id = prompt_id if turn == timeline.state.turns else ""
        failed_again = bool(prompt_id and was_ours and not verdict.was_served)
        if prompt_id:
            state.failed_attempts = state.failed_attempts + 1 if failed_again else 0
        failure = timeline.state.failure
        is_limit = verdict.cause == "quota_spent" or (failed_again and verdict.cause in PASSING)
        if not (failure and is_limit) or state.stopped_turn == timeline.state.turns:
            return
        if not state.wait:  # else the agent has started a turn by itself meanwhile
            state.repeat = prompt_id if prompt_id and self._must_repeat(prompt_id, verdict.keeps_prompt) else None
        if state.failed_attempts >= self._settings.attempts:
            self._park(failure)
        elif verdict.cause == "quota_spent" and self._account.move_if_blocked():
            self._continue()
        else:
            resets_at = self._account.tell_of_block(verdict.resets_at)
            if self._settings.enabled:
                self._begin_wait(failure, resets_at)

    def keep_alarm(self) -> None:
        at = self._state.wait.at if self._state.wait else None
        if at != self._alarm:
            self._alarm = at
            self._actor.tell(self._actor.node.address(ALARMS), SetAlarm(at))

    def alarm_rang(self) -> None:
        self._alarm = None
        if (wait := self._state.wait) is None or wait.at > now():
            return
        if self._settings.enabled:
            self._account.move_if_blocked()
            self._continue()
        else:  # it was turned off meanwhile
            self._fail(wait.failure)

    def try_now(self) -> None:
        self._waiting()
        self._state.failed_attempts = 0  # impatience must not lengthen the pause
        self._account.move_if_blocked()
        self._continue()

    def continue_interrupted(self, turn: int) -> None:
        """Queue the rest of a turn that a budget has stopped, unless the person stopped it too."""
        state = self._state
        if state.stopped_turn != turn and not state.wait:
            prompted, prompt_id, _ = state.opened or (0, "", False)
            state.repeat = prompt_id if prompted == turn and self._must_repeat(prompt_id, is_kept=True) else None
            self._continue()

    def cancel(self) -> None:
        """The turn has failed after all, so the queue pauses."""
        failure = self._waiting().failure
        self.drop()
        self._timeline.state.failure = failure

    def drop(self) -> None:
        """The person has stopped the turn or taken it back, and neither it nor a wait for it goes on."""
        self._state.stopped_turn = self._timeline.state.turns
        if self._state.wait:
            self._state.wait = None
            self._timeline.add(Notice("resume_cancelled", "The turn will not continue by itself."))

    def _waiting(self) -> QuotaWait:
        if self._state.wait is None:
            raise Refusal("conflict", "The session is not waiting for a quota.")
        return self._state.wait

    def _must_repeat(self, prompt_id: str, is_kept: bool) -> bool:
        prompt = self._conversation.prompt(prompt_id)
        return bool(prompt and (not is_kept or prompt.review or asks_to_compact(prompt)))

    def _begin_wait(self, failure: Failure, resets_at: int | None) -> None:
        state = self._state
        at = self._settings.next_try(now(), resets_at, state.failed_attempts)
        state.wait = QuotaWait(at, resets_at, state.failed_attempts + 1, failure)
        self._forget_failure()
        moment = time.strftime("%Y-%m-%d %H:%M:%S %Z", time.localtime(at / 1000))
        text = "Outrider will continue this turn" if resets_at else "No reset is known. Outrider will try again"
        self._timeline.add(Notice("resume_scheduled", f"{text} at {moment}."))

    def _continue(self) -> None:
        state = self._state
        prompt = (state.repeat and self._conversation.prompt(state.repeat)) or Prompt("", CARRY_ON)
        self._conversation.batches.take_back_from(prompt.id, "not_sent")
        state.wait = None
        self._forget_failure()
        self._conversation.enqueue(replace(prompt, id=secrets.token_hex(8), by_outrider=True), first=True)

    def _forget_failure(self) -> None:
        """Nothing needs the person yet, so the queue is not paused and the inbox stays quiet."""
        self._timeline.state.failure = self._timeline.state.last_end = None

    def _park(self, failure: Failure) -> None:
        text = f"Outrider has tried {self._state.failed_attempts} times to continue this turn, and has given up."
        self._fail(Failure("resume_parked", f"{text}\n{failure.text}", "Send a prompt once the account has room."))

    def _fail(self, failure: Failure) -> None:
        self._state.wait = None
        self._timeline.end_turn("failed", failure=failure)
