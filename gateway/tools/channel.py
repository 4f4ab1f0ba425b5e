"""The host's side of the tool channel: its port, its tokens, and the calls that are under way."""

import asyncio
import errno
import logging
import re
import secrets
import socket
import time
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from actors.session.agent import LAUNCH_FILE
from actors.storage import load
from bus.messages import Refusal
from gateway.home import Home
from wrappers.harness import Channel, Launch, Start

if TYPE_CHECKING:
    from gateway.tools.registry import Call

log = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
TOKEN = re.compile(r"((\w[\w.-]{0,200})\.\d{1,9})\.[0-9a-f]{32}~", re.ASCII)
"""The run's folder, and a secret. The rare last character spares most streamed text the search for a whole token."""
MAX_CALLS_AT_ONCE, MAX_CALLS_A_MINUTE = 64, 600


@dataclass(eq=False)
class Flight:
    """A call that is under way. ``name`` is what the agent would withdraw it by."""

    call: "Call"
    name: object
    traffic: "Traffic"
    work: asyncio.Task[Any]
    ticket: str = field(default_factory=lambda: secrets.token_hex(4))
    expiry: asyncio.TimerHandle | None = None
    """Set while the agent has been told to come back for the result."""

    def end(self, *, cancelled: bool) -> None:
        self.call.cancelled |= cancelled
        self.work.cancel()

    def land(self) -> None:
        """Forget the call, which cuts it if it is still under way."""
        self.work.cancel()
        self.traffic.flights.discard(self)
        if self.call.afterwards:
            self.call.afterwards()

    def outcome(self) -> Any:
        if self.work.cancelled() or not self.work.done():
            raise Refusal("cancelled", "The call was stopped before it had ended.")
        self.call.answered = not self.call.cancelled
        return self.work.result()


@dataclass
class Traffic:
    """Of one session."""

    flights: set[Flight] = field(default_factory=set)
    starts: deque[float] = field(default_factory=lambda: deque(maxlen=MAX_CALLS_A_MINUTE))

    def admit(self) -> None:
        if len(self.flights) >= MAX_CALLS_AT_ONCE:
            raise Refusal("busy", f"This session has {MAX_CALLS_AT_ONCE} calls under way. Wait for one to end.")
        if len(self.starts) == MAX_CALLS_A_MINUTE and self.starts[0] > time.monotonic() - 60:
            raise Refusal("busy", f"This session has made {MAX_CALLS_A_MINUTE} calls within a minute. Wait a little.")
        self.starts.append(time.monotonic())


class HostChannel:
    def __init__(self, home: Home, loop: asyncio.AbstractEventLoop) -> None:
        self.port: int | None = None
        """None while the channel is off."""
        self._home, self._loop = home, loop
        self._traffic: dict[str, Traffic] = {}

    def listen(self) -> socket.socket:
        """Take the port of last time, which living agents know."""
        last = 0
        with suppress(FileNotFoundError, ValueError):
            last = int(self._home.tool_port.read_text()) % 2**16
        try:
            listener = socket.create_server((LOOPBACK, last))
        except OSError as error:
            if error.errno not in (errno.EADDRINUSE, errno.EACCES):
                raise
            log.warning("The tool channel's port %d is taken. Living agents have no tools until they restart.", last)
            listener = socket.create_server((LOOPBACK, 0))
        self.port = listener.getsockname()[1]
        if self.port != last:
            self._home.tool_port.write_text(str(self.port))
        return listener

    def open(self, start: Start) -> Channel:
        from gateway.tools.mcp import definition

        assert self.port
        return Channel(self.port, f"{Path(start.folder).name}.{secrets.token_hex(16)}~", definition())

    def session_of(self, token: str) -> str:
        """A token is kept only in its run's folder, so it outlasts the host and not the run."""
        if parts := TOKEN.fullmatch(token):
            launch = load(self._home.runs / parts[1] / LAUNCH_FILE, Launch)
            channel = launch and launch.channel
            # A token for another port has been offered to whoever took that.
            if channel and channel.port == self.port and secrets.compare_digest(channel.token, token):
                return parts[2]
        raise Refusal("unauthorized", "This is not the token of a running session.")

    def traffic(self, session: str) -> Traffic:
        return self._traffic.setdefault(session, Traffic())

    def end_calls(self, session: str, *, cancelled: bool) -> None:
        def end() -> None:
            traffic = self._traffic.get(session) if cancelled else self._traffic.pop(session, None)
            for flight in traffic.flights if traffic else ():
                flight.end(cancelled=cancelled)

        if session in self._traffic:
            self._loop.call_soon_threadsafe(end)
