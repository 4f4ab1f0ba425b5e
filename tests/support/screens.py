"""Terminals as a person sees them: through the socket, or through a command in a real pseudo-terminal."""

import json
import os
import re
import select
import subprocess
import termios
from contextlib import suppress

import pyte
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from tests.support.host import OUTRIDER
from tests.support.waiting import PATIENCE, until
from wrappers.terminal.escapes import whole_length, without_queries

SIZE = (100, 30)
STILL_SECONDS = 0.5
UNKNOWN_TO_PYTE = re.compile(rb"\x1b\[[<=>][\d;?]*[a-z]")


class Screen:
    """Subclasses give ``read``, which adds to ``output`` and returns whether anything came."""

    def __init__(self):
        self.output = bytearray()
        self._screen, self._drawn = pyte.Screen(*SIZE), 0
        self._stream = pyte.ByteStream(self._screen)

    def text(self):
        while self.read():
            pass
        start, self._drawn = self._drawn, whole_length(self.output)
        self._stream.feed(UNKNOWN_TO_PYTE.sub(b"", without_queries(bytes(self.output[start : self._drawn]))))
        return "\n".join(line.rstrip() for line in self._screen.display)

    def until_shown(self, text):
        until(lambda: text in self.text(), self.text)

    def until_gone(self, text):
        until(lambda: text not in self.text(), self.text)


class Viewer(Screen):
    def __init__(self, host, session=None, offset=None, size=SIZE, path=None):
        super().__init__()
        url = f"{host.url.replace('http', 'ws', 1)}/api/v1{path or f'/sessions/{session}/terminal'}"
        self.socket = connect(url, additional_headers=host.headers, proxy=None, close_timeout=0.1).__enter__()
        self.offset, self.events = offset, []
        self.say("attach", offset=offset, size=size)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def say(self, kind, **fields):
        self.socket.send(json.dumps({"type": kind, **fields}))

    def type(self, keys):
        self.socket.send(keys.encode())

    def read(self, patience=0):
        if "ended" in self.events:
            return False
        try:
            frame = self.socket.recv(patience)
        except TimeoutError:
            return False
        if isinstance(frame, str):
            self.events.append(json.loads(frame).get("code") or json.loads(frame)["type"])
        else:
            self.offset = int.from_bytes(frame[:8])
            self.output += frame[8:]
            with suppress(ConnectionClosed):  # the socket closes after the last output
                self.say("shown", bytes=len(frame) - 8)
        return True

    def until_still(self):
        """An interface says that it is ready, or has stored an answer, only by ceasing to draw."""
        until(lambda: (before := self.text()) and (not self.read(STILL_SECONDS) or self.text() == before), self.text)

    def until_output(self, data):
        while data not in self.output:
            assert self.read(PATIENCE), bytes(self.output[-2000:])

    def until_event(self, event):
        while event not in self.events:
            assert self.read(PATIENCE), self.events


class Command(Screen):
    """``outrider``, or another program, with a terminal of its own."""

    def __init__(self, host, *arguments, environment=None, program=OUTRIDER):
        super().__init__()
        self.pty, self.tty = os.openpty()
        self.resize(*SIZE)
        self.settings = termios.tcgetattr(self.tty)
        self.process = subprocess.Popen(
            [program, *arguments],
            env={**host.environment, **(environment or {})},
            cwd=host.project,
            preexec_fn=lambda: os.login_tty(os.dup(self.tty)),  # noqa: PLW1509
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.wait()
        os.close(self.pty)
        os.close(self.tty)

    def resize(self, columns, rows):
        termios.tcsetwinsize(self.pty, (rows, columns))

    def type(self, keys):
        os.write(self.pty, keys.encode())

    def read(self):
        if ready := select.select([self.pty], [], [], 0)[0]:
            self.output += os.read(self.pty, 65536)
        return bool(ready)

    def finish(self):
        """Return its exit status, having checked that it left the terminal as it found it."""
        until(lambda: not self.read() and self.process.poll() is not None, self.text)
        assert termios.tcgetattr(self.tty) == self.settings
        return self.process.returncode
