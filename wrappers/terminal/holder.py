"""Owns a pseudo-terminal for as long as its program runs, with or without a host. Arguments: ``FOLDER COMMAND...``.

Output goes to the scrollback in FOLDER. Input comes from the controls there, and from the wrapper on standard input.
"""

import json
import os
import re
import select
import signal
import sys
import termios
import time
from collections.abc import Callable
from contextlib import suppress

from wrappers.terminal import controls
from wrappers.terminal.scrollback import ScrollbackWriter

FIRST_SIZE = (100, 30)
READ_SIZE = 64 * 1024
MAX_WAITING_INPUT = 1024 * 1024
REMEMBERED_VIEWERS = 256
READS_AFTER_EXIT = 64
START_SECONDS = 2.0
ANSWER_SECONDS = 1.0
REDRAW_SECONDS = 0.1
CTRL_C = b"\x03"
IUTF8 = 0x4000
OF_THE_HOSTS_TERMINAL = ("COLUMNS", "LINES", "TMUX", "TMUX_PANE", "STY", "TERM_PROGRAM", "TERM_PROGRAM_VERSION")
AWAITED_QUERY = re.compile(rb"\x1b\[(0?c|6n)")
"""Programs stall or give up unless the device attributes and the cursor's position come back."""


class Holder:
    def __init__(self, folder: str, command: list[str]) -> None:
        os.makedirs(folder, 0o700, exist_ok=True)
        with suppress(FileExistsError):
            os.mkfifo(f"{folder}/{controls.CONTROLS}", 0o600)
        self._controls = os.open(f"{folder}/{controls.CONTROLS}", os.O_RDWR)
        self._scrollback = ScrollbackWriter(folder)
        self._input = bytearray()
        self._line = bytearray()
        self._typed: dict[int, int] = {}
        self._unanswered = b""
        self._timers: dict[Callable[[], None], float] = {}
        self._size = FIRST_SIZE
        self._woken, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.set_wakeup_fd(wake)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        # The program's side stays open here too, so that ours never reads as ended while the program lives.
        self._pty, self._tty = os.openpty()
        os.set_blocking(self._pty, False)
        self._apply_size()
        self._child = os.fork() or _become(command, self._tty)

    def run(self) -> int:
        """Return the program's exit status, as a shell gives it."""
        readers = {self._pty: self._read_output, self._controls: self._read_controls, 0: self._read_wrapper}
        select.select([self._pty, self._woken], [], [], START_SECONDS)  # a shell that is starting may discard input
        while True:
            patience = self._run_timers()
            wanted = list(readers) if len(self._input) < MAX_WAITING_INPUT else [self._pty]
            readable, writable, _ = select.select([self._woken, *wanted], [self._pty] * bool(self._input), [], patience)
            if writable:
                with suppress(BlockingIOError):
                    del self._input[: os.write(self._pty, self._input[:READ_SIZE])]
            for descriptor in readers.keys() & readable:
                readers[descriptor]()
            if self._woken in readable and (status := self._exit_status()) is not None:
                for _ in range(READS_AFTER_EXIT):
                    self._read_output()
                return status

    def _exit_status(self) -> int | None:
        os.read(self._woken, READ_SIZE)
        ended, status = os.waitpid(self._child, os.WNOHANG)
        code = os.waitstatus_to_exitcode(status)
        return (code if code >= 0 else 128 - code) if ended else None

    def _run_timers(self) -> float | None:
        """Return the seconds until the next."""
        for action in [action for action, due in self._timers.items() if due <= time.monotonic()]:
            del self._timers[action]
            action()
        return max(0, min(self._timers.values()) - time.monotonic()) if self._timers else None

    # Output

    def _read_output(self) -> None:
        with suppress(OSError):  # nothing to read; or a full disk, which loses output and must not end the program
            output = self._scrollback.write(os.read(self._pty, READ_SIZE))
            if asked := AWAITED_QUERY.findall(output):
                answers = (b"\x1b[1;1R" if query == b"6n" else b"\x1b[?1;2c" for query in asked)
                self._unanswered = (self._unanswered + b"".join(answers))[:READ_SIZE]
                self._timers.setdefault(self._answer_for_nobody, time.monotonic() + ANSWER_SECONDS)

    def _answer_for_nobody(self) -> None:
        if not termios.tcgetattr(self._pty)[3] & termios.ICANON:  # otherwise the query was only part of some text
            self._input += self._unanswered
        self._unanswered = b""

    # Input

    def _read_controls(self) -> None:
        records = os.read(self._controls, 128 * controls.RECORD.size)
        for kind, first, second, keys in controls.RECORD.iter_unpack(records):
            if kind == controls.KEYS:
                self._type_once(first, second, keys)
            else:
                self._resize(first, second, redraw=kind == controls.REDRAW)

    def _type_once(self, viewer: int, offset: int, keys: bytes) -> None:
        typed = self._typed.pop(viewer, offset)
        self._typed[viewer] = max(typed, offset + len(keys))
        if len(self._typed) > REMEMBERED_VIEWERS:
            del self._typed[next(iter(self._typed))]
        if b"\x1b" in keys:  # a viewer's terminal has answered
            self._unanswered = b""
        self._type(keys[max(0, typed - offset) :])

    def _read_wrapper(self) -> None:
        self._line += (piece := os.read(0, READ_SIZE))
        if b"\n" in piece:
            *lines, self._line = self._line.split(b"\n")
            for record in map(json.loads, lines):
                self._type(self._entered(record["enter"].encode()) if "enter" in record else CTRL_C)

    def _entered(self, text: bytes) -> bytes:
        return b"\x1b[200~%b\x1b[201~\r" % text if self._scrollback.modes.bracketed_paste else text + b"\r"

    def _type(self, keys: bytes) -> None:
        if keys == CTRL_C and self._input and termios.tcgetattr(self._pty)[3] & termios.ISIG:
            self._input.clear()  # the interrupt would discard it anyway, and must not wait behind it
            termios.tcflush(self._tty, termios.TCIFLUSH)
        self._input += keys

    # Size

    def _resize(self, columns: int, rows: int, *, redraw: bool) -> None:
        if redraw and self._size == (columns, rows) and self._scrollback.modes.full_screen:
            # Many programs ignore a SIGWINCH that changes nothing.
            termios.tcsetwinsize(self._pty, (rows, columns - 1))
            self._timers[self._apply_size] = time.monotonic() + REDRAW_SECONDS
        elif self._size != (columns, rows):
            self._size = (columns, rows)
            self._apply_size()

    def _apply_size(self) -> None:
        termios.tcsetwinsize(self._pty, self._size[::-1])


def _become(command: list[str], tty: int) -> int:
    os.login_tty(tty)
    settings = termios.tcgetattr(0)
    settings[0] |= IUTF8
    termios.tcsetattr(0, termios.TCSANOW, settings)
    for number in (signal.SIGPIPE, signal.SIGXFSZ, signal.SIGHUP):  # Python ignores two, and nohup the third
        signal.signal(number, signal.SIG_DFL)
    environment = {name: value for name, value in os.environ.items() if name not in OF_THE_HOSTS_TERMINAL}
    try:
        os.execve(command[0], command, {**environment, "TERM": "xterm-256color", "COLORTERM": "truecolor"})
    except OSError as error:
        print(f"{command[0]} cannot be started: {error.strerror}.", flush=True)
        os._exit(126)


def main() -> None:
    sys.exit(Holder(sys.argv[1], sys.argv[2:]).run())
