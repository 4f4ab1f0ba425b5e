"""ZeroMQ sockets on an asyncio loop."""

import asyncio
from collections.abc import Callable

import zmq

MAX_SOCKETS = 64
BURST = 256
"""Messages taken from one socket before others get a turn."""

_EVENTS, _READABLE = int(zmq.EVENTS), int(zmq.POLLIN)


def new_context() -> zmq.Context[zmq.Socket[bytes]]:
    context: zmq.Context[zmq.Socket[bytes]] = zmq.Context()
    context.set(zmq.MAX_SOCKETS, MAX_SOCKETS)
    context.setsockopt(zmq.LINGER, 0)
    return context


class Reader:
    """Calls ``take`` once for each message that waits on a socket.

    A socket's descriptor signals only a change, and any use of the socket can swallow that signal. So an
    owner that also sends on the socket calls ``recheck`` afterwards.
    """

    def __init__(self, loop: asyncio.AbstractEventLoop, socket: zmq.Socket[bytes], take: Callable[[], None]) -> None:
        self._loop = loop
        self._socket = socket
        self._take = take
        self._scheduled = False
        loop.add_reader(socket.fileno(), self.drain)
        self.recheck()

    def recheck(self) -> None:
        if not self._scheduled:
            self._scheduled = True
            self._loop.call_soon(self.drain)

    def drain(self) -> None:
        self._scheduled = False
        socket = self._socket
        try:
            for _ in range(BURST):
                if socket.closed or not socket.get(_EVENTS) & _READABLE:  # type: ignore[operator]
                    return
                self._take()
        except Exception:
            self.recheck()  # one bad message must not strand those behind it
            raise
        self.recheck()

    def close(self) -> None:
        self._loop.remove_reader(self._socket.fileno())
        self._socket.close()
