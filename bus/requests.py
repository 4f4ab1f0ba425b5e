"""Asks that await their replies."""

import asyncio
import itertools
import secrets
from concurrent.futures import Future
from dataclasses import dataclass
from typing import Any

import msgspec

from bus.address import host_of
from bus.codec import Envelope, typed
from bus.messages import Refusal, RefusedReply, Reply, result_type

DEFAULT_TIMEOUT = 30.0


@dataclass(slots=True)
class _Pending:
    envelope: Envelope
    future: Future[Any]
    deadline: asyncio.TimerHandle | None = None


class Requests:
    """Used on the loop only, except ``next_id`` and ``expect``."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._pending: dict[int, _Pending] = {}
        # A reply to an ask from before a restart must not fit a new one.
        self.next_id = itertools.count(1 + (secrets.randbits(30) << 32)).__next__

    def expect(self, envelope: Envelope, future: Future[Any]) -> None:
        self._pending[envelope.request] = _Pending(envelope, future)

    def set_deadline(self, request: int) -> None:
        if pending := self._pending.get(request):
            to, timeout = pending.envelope.to, pending.envelope.timeout
            late = Refusal("timeout", f"{to} did not answer within {timeout:g} s.")
            pending.deadline = self._loop.call_later(timeout, self.fail, request, late)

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
