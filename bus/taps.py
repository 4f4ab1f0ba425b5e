"""Copies the envelopes that arrive at a host for whoever taps them. Used on the loop only."""

import asyncio
import fnmatch
import re
import time
from typing import Any, Literal

from msgspec import Struct

from bus.address import Address, host_of, path_of
from bus.codec import Envelope
from bus.messages import Refusal, RefusedReply, Reply
from bus.redaction import redact
from bus.trace import trace_id

TAP = "tap"
"""Taps are read from addresses under this path. Their own traffic is never copied."""
CAPACITY = 500
MAX_TAPS = 16
LEASE_SECONDS = 10.0


class Tapped(Struct, frozen=True):
    """``at`` is in epoch milliseconds, by the receiver's clock. ``size`` is in bytes."""

    at: float
    sender: Address
    to: Address
    kind: str
    role: Literal["tell", "ask", "reply"]
    size: int
    trace: str | None
    contents: dict[str, Any] | None


class TapBatch(Struct, frozen=True):
    """``dropped`` more envelopes matched, and found no room."""

    envelopes: list[Tapped]
    dropped: int


class _Tap:
    def __init__(self, pattern: str, contents: bool) -> None:
        self.lease: asyncio.TimerHandle | None = None
        self._fits = re.compile(fnmatch.translate(pattern)).match
        self._contents = contents
        self._copied: list[Tapped] = []
        self._dropped = 0

    def offer(self, envelope: Envelope, size: int) -> None:
        message, sender, to, trace = envelope.message, envelope.sender, envelope.to, trace_id(envelope.trace)
        kind = type(message).__name__
        if not any(name and self._fits(name) for name in (to, sender, path_of(to), path_of(sender), kind, trace)):
            return
        if len(self._copied) >= CAPACITY:
            self._dropped += 1
            return
        is_reply = isinstance(message, Reply | RefusedReply)
        self._copied.append(
            Tapped(
                at=round(time.time() * 1000, 3),
                sender=sender,
                to=to,
                kind=kind,
                role="reply" if is_reply else "ask" if envelope.request else "tell",
                size=size,
                trace=trace,
                contents=redact(message) if self._contents else None,
            )
        )

    def take(self) -> TapBatch:
        batch = TapBatch(self._copied, self._dropped)
        self._copied, self._dropped = [], 0
        return batch


class Taps(dict[Address, _Tap]):
    """By their readers. A tap lasts for as long as it is read, so none is left behind by a reader that died."""

    def read(self, reader: Address, pattern: str, contents: bool) -> TapBatch:
        if reader not in self:
            if len(self) >= MAX_TAPS:
                raise Refusal("busy", f"This host already has {MAX_TAPS} taps.")
            self[reader] = _Tap(pattern, contents)
        tap = self[reader]
        if tap.lease:
            tap.lease.cancel()
        tap.lease = asyncio.get_running_loop().call_later(LEASE_SECONDS, self.end, reader)
        return tap.take()

    def end(self, reader: Address) -> None:
        if (tap := self.pop(reader, None)) and tap.lease:
            tap.lease.cancel()

    def end_those_of(self, host: str) -> None:
        for reader in [reader for reader in self if host_of(reader) == host]:
            self.end(reader)

    def offer(self, envelope: Envelope, size: int) -> None:
        if not any(path_of(address).startswith(f"{TAP}/") for address in (envelope.sender, envelope.to)):
            for tap in self.values():
                tap.offer(envelope, size)
