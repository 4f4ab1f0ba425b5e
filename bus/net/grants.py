"""The hub's leave for one host to reach an actor of another."""

from dataclasses import dataclass
from time import monotonic

from bus.address import Address, host_of
from bus.codec import Envelope
from bus.messages import RefusedReply, Reply


@dataclass(slots=True)
class _Grant:
    messages: int
    expires: float


class Grants:
    def __init__(self) -> None:
        self._grants: dict[tuple[str, Address, int], _Grant] = {}

    def give(self, host: str, to: Address, messages: int = 1, seconds: float = 60.0) -> None:
        """Let ``host`` send that many messages to one address. Each ask may be answered once."""
        self._add((host, to, 0), messages, seconds)

    def use(self, envelope: Envelope) -> bool:
        """Return whether an envelope is covered, and count it if so."""
        is_reply = isinstance(envelope.message, Reply | RefusedReply)
        key = (host_of(envelope.sender), envelope.to, envelope.request if is_reply else 0)
        grant = self._grants.get(key)
        if grant is None or grant.expires < monotonic():
            return False
        grant.messages -= 1
        if not grant.messages:
            del self._grants[key]
        if envelope.request and not is_reply:
            self._add((host_of(envelope.to), envelope.sender, envelope.request), 1, envelope.timeout)
        return True

    def _add(self, key: tuple[str, Address, int], messages: int, seconds: float) -> None:
        now = monotonic()
        self._grants = {each: grant for each, grant in self._grants.items() if grant.expires >= now}
        self._grants[key] = _Grant(messages, now + seconds)
