"""The inproc pipe through which every envelope of a node passes, in the order of sending."""

import asyncio
import threading
from collections.abc import Callable

import zmq

from bus.sockets import Reader

ENDPOINT = "inproc://switch"
BACKLOG = 512
"""Frames that threads may be ahead of the loop before they are made to wait."""


class Switch:
    def __init__(self, context: zmq.Context[zmq.Socket[bytes]], receive: Callable[[bytes], None]) -> None:
        self._loop_thread = threading.get_ident()
        self._receive = receive
        self._inlet, self._outlet = context.socket(zmq.PULL), context.socket(zmq.PUSH)
        self._inlet.rcvhwm = self._outlet.sndhwm = 0  # the loop also empties the pipe, so it must never wait for room
        self._inlet.bind(ENDPOINT)
        self._outlet.connect(ENDPOINT)
        # ZeroMQ lets a socket change threads across a memory barrier. One each would cost every session a descriptor.
        self._turn = threading.Lock()
        self._room = threading.Condition(self._turn)
        self._sent = self._received = self._waiting_for_room = 0
        self.reader = Reader(asyncio.get_running_loop(), self._inlet, self._take)

    @property
    def on_loop(self) -> bool:
        return threading.get_ident() == self._loop_thread

    def send(self, frame: bytes) -> None:
        with self._turn:
            if not self._has_room() and not self.on_loop:
                self._waiting_for_room += 1
                self._room.wait_for(self._has_room)
                self._waiting_for_room -= 1
            if not self._outlet.closed:
                self._sent += 1
                self._outlet.send(frame)

    def close(self) -> None:
        with self._turn:
            self.reader.close()
            self._outlet.close()
            self._room.notify_all()

    def _has_room(self) -> bool:
        return self._sent - self._received < BACKLOG or self._outlet.closed

    def _take(self) -> None:
        self._received += 1
        if self._waiting_for_room and self._has_room():
            with self._turn:
                self._room.notify()
        self._receive(self._inlet.recv(zmq.DONTWAIT))
