"""Wakes each session whose wait for a quota is over, one at a time. A session without an agent has no timer."""

import asyncio
from concurrent.futures import Future
from functools import partial
from time import monotonic

from actors.clock import now
from actors.quota.messages import ContinueIfDue, SetAlarm
from bus.actor import LoopActor, handler
from bus.address import Address
from bus.supervisor import Cell

LOOK_SECONDS = 15.0
"""Timers stand still while a machine is suspended, so the wall clock is read this often while a session waits."""


class AlarmsActor(LoopActor):
    """``alarms`` outlasts a crash of this actor. After one of the host, each waiting session sets its alarm again."""

    def __init__(self, cell: Cell, alarms: dict[Address, int], stagger_seconds: float) -> None:
        super().__init__(cell)
        self._alarms = alarms
        self._stagger = stagger_seconds
        self._quiet_until = 0.0
        self._timer: asyncio.TimerHandle | None = None

    def handled(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._alarms:
            left = max((min(self._alarms.values()) - now()) / 1000, self._quiet_until - monotonic())
            self._timer = self.node.loop.call_later(min(max(left, 0.001), LOOK_SECONDS), self.soon, self._ring)

    @handler
    def set_alarm(self, message: SetAlarm) -> None:
        if message.at is None:
            self._alarms.pop(self.sender, None)
        else:
            self._alarms[self.sender] = message.at

    def _ring(self) -> None:
        session = min(self._alarms, key=self._alarms.__getitem__, default=None)
        if session and self._alarms[session] <= now() and self._quiet_until <= monotonic():
            del self._alarms[session]
            self._quiet_until = monotonic() + self._stagger
            self.ask(session, ContinueIfDue(), partial(self._answered, session))

    def _answered(self, session: Address, done: Future[None]) -> None:
        if done.exception():
            self._alarms.setdefault(session, now() + round(LOOK_SECONDS * 1000))
