"""Numbers a session's operations, encodes them once, and keeps the latest for watchers that reconnect."""

import secrets
from collections import deque

import msgspec

from actors.session.frames import Cursor, Operation, Ops
from actors.session.messages import Batch

KEPT_BYTES = 128 * 1024

_encode = msgspec.json.Encoder().encode


def new_epoch() -> str:
    return secrets.token_hex(4)


class Stream:
    def __init__(self, session: str, epoch: str, seq: int) -> None:
        self._session = session
        self.epoch = epoch
        self.seq = seq
        self._recent: deque[Batch] = deque()
        self._recent_bytes = 0

    def batch(self, operations: list[Operation]) -> Batch:
        start, self.seq = self.seq, self.seq + len(operations)
        batch = Batch(self.epoch, start, self.seq, _encode(Ops(self._session, self.epoch, self.seq, operations)))
        self._recent.append(batch)
        self._recent_bytes += len(batch.frame)
        while self._recent_bytes > KEPT_BYTES:
            self._recent_bytes -= len(self._recent.popleft().frame)
        return batch

    def frames_since(self, cursor: Cursor | None) -> list[bytes] | None:
        """Return None unless the cursor can be honoured exactly."""
        if cursor is None or cursor.epoch != self.epoch:
            return None
        missed = [batch for batch in self._recent if batch.start >= cursor.seq]
        return [batch.frame for batch in missed] if (missed[0].start if missed else self.seq) == cursor.seq else None
