"""Asks that await their replies."""

import asyncio
import itertools
import secrets
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import msgspec

from bus.address import host_of
from bus.codec import Envelope, typed
from bus.messages import Refusal, RefusedReply, Reply, result_type

DEFAULT_TIMEOUT = 30.0
LINK_GRACE = 7.0
"""How long an ask that was under way when its link was lost waits for a new one."""


@dataclass(slots=True)
class _Pending:
    envelope: Envelope
    future: Future[Any]
    deadline: asyncio.TimerHandle | None = None
    stranded: bool = False


class Requests:
    """Used on the loop only, except ``next_id`` and ``expect``."""

    def __init__(self, loop: asyncio.AbstractEventLoop, is_transferring: Callable[[str], bool]) -> None:
        self._loop = loop
        self._is_transferring = is_transferring
        self._pending: dict[int, _Pending] = {}
        # A reply to an ask from before a restart must not fit a new one.
        self.next_id = itertools.count(1 + (secrets.randbits(30) << 32)).__next__

    def expect(self, envelope: Envelope, future: Future[Any]) -> None:
        self._pending[envelope.request] = _Pending(envelope, future)

    def set_deadline(self, request: int) -> None:
        if pending := self._pending.get(request):
            self._expire_in(pending, pending.envelope.timeout)

    def link_lost(self, host: str) -> None:
        for pending in self._awaiting(host):
            if not pending.stranded:
                pending.stranded = True
                self._expire_in(pending, min(LINK_GRACE, pending.envelope.timeout))

    def link_found(self, host: str) -> list[Envelope]:
        """Return the asks to send again. Each keeps its id, by which an actor knows what it has already done."""
        stranded = [pending for pending in self._awaiting(host) if pending.stranded]
        for pending in stranded:
            pending.stranded = False
            self._expire_in(pending, pending.envelope.timeout)
        return [pending.envelope for pending in stranded]

    def _awaiting(self, host: str) -> list[_Pending]:
        return [pending for pending in self._pending.copy().values() if host_of(pending.envelope.to) == host]

    def _expire_in(self, pending: _Pending, seconds: float) -> None:
        if pending.deadline:
            pending.deadline.cancel()
        pending.deadline = self._loop.call_later(seconds, self._expire, pending)

    def _expire(self, pending: _Pending) -> None:
        envelope, host = pending.envelope, host_of(pending.envelope.to)
        if pending.stranded:
            lost = f"The host {host} became unreachable before it answered, so this may or may not have been done."
            self.fail(envelope.request, Refusal("outcome_unknown", lost))
        elif envelope.timeout >= DEFAULT_TIMEOUT and self._is_transferring(
            host
        ):  # a large ask or reply, on a slow link
            self._expire_in(pending, envelope.timeout)
        else:
            self.fail(
                envelope.request, Refusal("timeout", f"{envelope.to} did not answer within {envelope.timeout:g} s.")
            )

    def settle(self, envelope: Envelope, reply: Reply | RefusedReply) -> bool:
        """Return whether anyone was waiting for this reply."""
        pending = self._pending.get(envelope.request)
        if pending is None or host_of(envelope.sender) != host_of(pending.envelope.to):
            return False
        if isinstance(reply, RefusedReply):
            self.fail(envelope.request, Refusal(reply.code, reply.reason))
            return True
        try:
            result = typed(reply.result, result_type(type(pending.envelope.message)))
        except msgspec.ValidationError as error:
            self.fail(envelope.request, Refusal("bad_reply", f"{envelope.sender} answered wrongly: {error}"))
        else:
            self._take(envelope.request).set_result(result)
        return True

    def fail(self, request: int, refusal: Refusal) -> None:
        self._take(request).set_exception(refusal)

    def fail_all(self, refusal: Refusal) -> None:
        for request in list(self._pending):
            self.fail(request, refusal)

    def _take(self, request: int) -> Future[Any]:
        pending = self._pending.pop(request)
        if pending.deadline:
            pending.deadline.cancel()
        return pending.future
