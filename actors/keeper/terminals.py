"""Answers the viewers of the servers' terminals. A terminal is bridged only while it has one."""

import time
from collections.abc import Callable
from functools import partial

from actors.keeper.bridge import Bridge
from actors.keeper.server import Server
from actors.terminals import WAIT_SECONDS, Output, ReadTerminal, TypeKeys
from bus.actor import Actor
from bus.codec import Envelope
from bus.messages import Refusal
from wrappers.service import KeptTerminal

UNWATCHED_SECONDS = 60.0


class Viewed:
    """One terminal, and the reads that wait for its output."""

    def __init__(self, actor: Actor, server: Server, terminal: KeptTerminal, forget: Callable[[], object]) -> None:
        if (side := server.side) is None:
            raise Refusal("unavailable", "The terminal's server does not run.")
        self._actor, self._server, self._terminal, self._forget = actor, server, terminal, forget
        self._waiting: list[tuple[Envelope, ReadTerminal]] = []
        self._wake_is_due = False
        self._last_read = time.monotonic()
        self.bridge = Bridge(side, server.service.terminal_socket(terminal), self._changed)
        actor.later(WAIT_SECONDS, self._tick)

    def read(self, message: ReadTerminal) -> Output:
        self._last_read, was_closed = time.monotonic(), self.bridge.is_closed
        output = self.bridge.read(message)
        if output.offset == message.offset and was_closed:
            self._forget()
            if self.bridge.has_ended:
                raise Refusal("ended", "The terminal has ended.")
            raise Refusal("unavailable", "The connection to the terminal has closed.")
        if output.offset == message.offset and message.wait:
            self._waiting.append((self._actor.defer(), message))
        return output

    def type(self, message: TypeKeys) -> int:
        if message.size and message.size != self.bridge.size:
            self.bridge.size = message.size
            self._server.run(self._server.service.resize_terminal(self._terminal, *message.size))
        return self.bridge.type(message)

    def _changed(self) -> None:
        if not self._wake_is_due:
            self._wake_is_due = True
            self._actor.soon(self._wake)

    def _wake(self) -> None:
        self._wake_is_due = False
        waiting, self._waiting = self._waiting, []
        for ask, message in waiting:
            self._actor.node.reply(ask, self.bridge.read(message))

    def _tick(self) -> None:
        """Viewers that are still there ask again."""
        self._wake()
        if time.monotonic() - self._last_read < UNWATCHED_SECONDS:
            self._actor.later(WAIT_SECONDS, self._tick)
        else:
            self.bridge.close()
            self._forget()


class Terminals:
    def __init__(self, actor: Actor, servers: dict[str, Server]) -> None:
        self._actor, self._servers = actor, servers
        self._viewed: dict[str, Viewed] = {}

    def find(self, name: str) -> tuple[Server, KeptTerminal]:
        for server in self._servers.values():
            if terminal := server.terminals.get(name):
                return server, terminal
        if any(server.is_catching_up for server in self._servers.values()):
            raise Refusal("unavailable", "The keeper has yet to hear which terminals there are.")
        raise Refusal("ended", "The terminal has ended.")

    def viewed(self, name: str) -> Viewed:
        if name not in self._viewed:
            self._viewed[name] = Viewed(self._actor, *self.find(name), partial(self._forget, name))
        return self._viewed[name]

    def _forget(self, name: str) -> None:
        if name in self._viewed and self._viewed[name].bridge.is_closed:  # else it has been bridged anew
            del self._viewed[name]

    def close(self) -> None:
        for viewed in self._viewed.values():
            viewed.bridge.close()
