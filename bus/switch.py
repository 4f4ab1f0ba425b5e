"""The inproc sockets through which every envelope of a node passes."""

import asyncio
import threading
from collections.abc import Callable

import zmq

from bus.sockets import Reader

ENDPOINT = "inproc://switch"
BACKLOG = 256
"""Frames that threads may be ahead of the loop, at each end of the pipe, before they are made to wait."""


class Switch:
    def __init__(self, context: zmq.Context[zmq.Socket[bytes]], receive: Callable[[bytes], None]) -> None:
        self._loop_thread = threading.get_ident()
        self._inlet = context.socket(zmq.PULL)
        self._inlet.rcvhwm = BACKLOG
        self._inlet.bind(ENDPOINT)
        # The loop also empties the pipe, so it must never wait for room.
        self._from_loop = _outlet(context, backlog=0)
        # ZeroMQ lets a socket change threads across a memory barrier. One each would cost every session a descriptor.
        self._from_threads = _outlet(context, BACKLOG)
        self._turn = threading.Lock()
        self._reader = Reader(asyncio.get_running_loop(), self._inlet, lambda: receive(self._inlet.recv(zmq.DONTWAIT)))

    @property
    def on_loop(self) -> bool:
        return threading.get_ident() == self._loop_thread

    def send(self, frame: bytes) -> None:
        if self.on_loop:
            self._from_loop.send(frame)
        else:
            with self._turn:
                if not self._from_threads.closed:
                    self._from_threads.send(frame)

    def close(self) -> None:
        while not self._turn.acquire(blocking=False):  # a thread may be waiting for room
            self._reader.drain()
        self._reader.close()
        self._from_threads.close()
        self._from_loop.close()
        self._turn.release()


def _outlet(context: zmq.Context[zmq.Socket[bytes]], backlog: int) -> zmq.Socket[bytes]:
    socket = context.socket(zmq.PUSH)
    socket.sndhwm = backlog
    socket.connect(ENDPOINT)
    return socket
