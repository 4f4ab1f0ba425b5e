"""A client that watches sessions over one WebSocket, and comes back with its cursors whenever that breaks."""

import json
import threading
import time
from contextlib import suppress

from websockets.exceptions import WebSocketException
from websockets.sync.client import connect

from tests.chaos.checker import tokens_in
from tests.chaos.evidence import View
from tests.support.timeline_copy import TimelineCopy


class Recording(TimelineCopy):
    """Keeps the tokens that it showed before they were replaced, since the replacement would hide a loss."""

    def __init__(self, session):
        super().__init__(session)
        self.shown = []

    def apply(self, frame):
        if frame["type"] == "snapshot":
            self.shown.append(tokens_in(self.in_order()))
        super().apply(frame)

    def operate(self, operation):
        if operation["op"] == "put" and (old := self.items.get(operation["item"]["id"])):
            self.shown.append(tokens_in([old]))
        super().operate(operation)


class Watcher:
    def __init__(self, name, host, sessions):
        self.name = name
        self.reading = threading.Lock()
        """Hold this to stall it."""
        self.listed = {}
        self._host = host
        self._copies = {session: Recording(session) for session in sessions}
        self._socket = None
        self._over = False

    @property
    def is_live(self):
        return all(copy.cursor for copy in self._copies.values())

    def follow(self):
        while not self._over:
            with suppress(OSError, WebSocketException, EOFError):
                self._connect()
            time.sleep(0.05)

    def _connect(self):
        with connect("ws://local/api/v1/ws", sock=self._host.connect(), max_size=None, ping_interval=None) as socket:
            self._socket = socket
            socket.send(json.dumps({"type": "watch_list"}))
            for copy in self._copies.values():
                copy.watch(socket)
            while not self._over:
                with suppress(TimeoutError):
                    frame = json.loads(socket.recv(0.2))
                    with self.reading:
                        self._take(frame)

    def _take(self, frame):
        if frame["type"] == "sessions":
            self.listed = ({} if frame["whole"] else self.listed) | {each["id"]: each for each in frame["sessions"]}
        else:
            self._copies[frame["session"]].apply(frame)

    def hang_up(self):
        if self._socket:
            self._socket.close_socket()

    def close(self):
        self._over = True

    def views(self):
        with self.reading:
            return [
                View(self.name, session, self._state(copy), [*map(dict, copy.in_order())], [*filter(None, copy.shown)])
                for session, copy in self._copies.items()
            ]

    def _state(self, copy):
        states = {each and each["state"] for each in (copy.summary, self.listed.get(copy.session))}
        return " or ".join(sorted(map(str, states)))
