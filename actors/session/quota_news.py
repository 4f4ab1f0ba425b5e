"""Tells the quota engine what a session's agent has said of its account."""

from typing import cast, get_args

from actors.quota.knowledge import Knowledge, Outcome, is_same_period, series_of
from actors.quota.messages import QUOTA, Learn
from actors.quota.shapes import TroubleCause
from actors.session.conversation import Conversation
from bus.actor import Actor
from wrappers.accounts import DEFAULT_ACCOUNT
from wrappers.timeline.quota import Reading, Verdict, Window

REPEAT_AFTER = 5 * 60_000
"""What has not changed is told this seldom, only so that the engine knows how old its knowledge is."""


class QuotaNews:
    def __init__(self, actor: Actor, conversation: Conversation) -> None:
        self._actor, self._harness, self._timeline = actor, conversation.record.harness, conversation.timeline
        self._windows: dict[tuple[str, str], tuple[Window, int]] = {}  # as told, by account and name
        self._served: dict[str, int] = {}  # when each account was told to work, unless it has failed since

    def tell(self, verdict: Verdict | None) -> None:
        readings, self._timeline.quota_readings = self._timeline.quota_readings, []
        account = self._timeline.state.account or DEFAULT_ACCOUNT
        news = [Knowledge(self._harness, account, series_of(each)) for each in readings if self._is_new(account, each)]
        if verdict and (outcome := self._outcome(account, verdict)):
            news.append(Knowledge(self._harness, account, outcome=outcome))
        for each in news:
            self._actor.tell(self._actor.node.address(QUOTA), Learn(each))

    def _is_new(self, account: str, reading: Reading) -> bool:
        def is_known(window: Window) -> bool:
            told, at = self._windows.get((account, window.name), (None, 0))
            return bool(
                told and told.used == window.used and is_same_period(told, window) and reading.at - at < REPEAT_AFTER
            )

        if all(map(is_known, reading.windows)):
            return False
        self._windows |= {(account, window.name): (window, reading.at) for window in reading.windows}
        return True

    def _outcome(self, account: str, verdict: Verdict) -> Outcome | None:
        now = self._timeline.now
        if verdict.cause in get_args(TroubleCause):
            self._served.pop(account, None)
            return Outcome(now, cast(TroubleCause, verdict.cause), verdict.resets_at)
        if verdict.was_served and now - self._served.get(account, 0) >= REPEAT_AFTER:
            self._served[account] = now
            return Outcome(now)
        return None
