"""``outrider attach``."""

import asyncio
import json
import os
import select
import signal
import termios
import tty
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import click
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, WebSocketException

from frontend.cli.api import Api, Failure, with_api
from frontend.cli.output import plain
from gateway.version import MAX_FRAME
from wrappers.terminal.escapes import Modes

DETACH, DETACH_NAME = b"\x1d", "Ctrl-]"
DETACH_FORMS = (DETACH, b"\x1b[93;5u", b"\x1b[27;5;93~")
"""A program may have switched the keyboard to kitty's protocol, or to xterm's modifyOtherKeys."""
RETRY_SECONDS = 0.25
BLANK_SCREEN = b"\x1b[H\x1b[2J"
FATAL = ("unauthorized", "forbidden", "wrong_mode")
STDIN, STDOUT = 0, 1


@click.command()
@click.argument("session")
@with_api
def attach(api: Api, session: str) -> None:
    """Use a terminal session from this terminal. Ctrl-] detaches.

    A stopped session is resumed in a terminal.
    """
    need_terminal()
    attach_to(api, api.post(f"{api.session_path(session)}/resume", mode="terminal")["id"])


def need_terminal() -> None:
    if not (os.isatty(STDIN) and os.isatty(STDOUT)):
        raise Failure("Attaching needs a terminal as standard input and output. `run --detach` needs none.")


def attach_to(api: Api, session: str) -> None:
    click.echo(f"Attached to {session}. {DETACH_NAME} detaches.", err=True)

    def check_mode() -> None:
        if api.get(f"/sessions/{session}")["mode"] != "terminal":
            raise Failure("The session has been resumed as a chat.", "wrong_mode")

    if view(api, f"/sessions/{session}/terminal", check_mode):
        notices = [item for item in api.get(f"/sessions/{session}/items", limit=1)["items"] if item["kind"] == "notice"]
        click.echo(plain(notices[0]["text"] if notices else "The terminal ended."), err=True)
    else:
        click.echo(f"Detached. `outrider attach {session}` returns.", err=True)


def view(api: Api, path: str, check: Callable[[], object]) -> bool:
    """Show the terminal at a socket route, and return whether it ended. ``check`` runs before each reconnection."""
    attachment = _Attachment(api, path, check)
    with _raw(attachment.screen):
        return asyncio.run(attachment.run())


class _Screen:
    """This terminal, and the modes into which the program has put it."""

    def __init__(self) -> None:
        self._modes = Modes()

    def write(self, output: bytes) -> None:
        self._modes.follow(output)
        while output:
            select.select([], [STDOUT], [])
            with suppress(BlockingIOError):  # the event loop may have made the terminal non-blocking
                output = output[os.write(STDOUT, output) :]

    def restore(self) -> None:
        self.write(self._modes.leave())

    def note(self, text: str) -> None:
        self.write(f"\r\n\x1b[2m[{text}]\x1b[22m\r\n".encode())


@contextmanager
def _raw(screen: _Screen) -> Iterator[None]:
    settings = termios.tcgetattr(STDIN)
    tty.setraw(STDIN, termios.TCSADRAIN)
    try:
        yield
    finally:
        with suppress(OSError, termios.error):  # the terminal has hung up
            screen.restore()
            screen.write(b"\r\n")
            termios.tcsetattr(STDIN, termios.TCSAFLUSH, settings)


class _Interrupted(Exception):
    """The way to the terminal is broken, perhaps not for long."""


class _Attachment:
    def __init__(self, api: Api, path: str, check: Callable[[], object]) -> None:
        self.screen = _Screen()
        self._api = api
        self._path = path
        self._check = check
        self._outgoing: asyncio.Queue[bytes | str] = asyncio.Queue()
        self._has_drawn = False
        self._cut_off = False
        """What is typed meanwhile is dropped, so that it does not run unseen later."""

    async def run(self) -> bool:
        """Return whether the terminal ended, and was not just left."""
        loop, viewing = asyncio.get_running_loop(), asyncio.create_task(self._keep_viewing())
        loop.add_reader(STDIN, self._read_keys, viewing)
        loop.add_signal_handler(signal.SIGWINCH, lambda: self._send(_frame("resize", size=_size())))
        for number in (signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGQUIT):
            loop.add_signal_handler(number, viewing.cancel)
        with suppress(asyncio.CancelledError):
            await viewing
        return not viewing.cancelled()

    def _read_keys(self, viewing: asyncio.Task[None]) -> None:
        keys = b""
        with suppress(OSError):
            keys = os.read(STDIN, MAX_FRAME)
        if not keys or any(form in keys for form in DETACH_FORMS):
            viewing.cancel()
        else:
            self._send(keys)

    def _send(self, frame: bytes | str) -> None:
        if not self._cut_off:
            self._outgoing.put_nowait(frame)

    async def _keep_viewing(self) -> None:
        while True:
            with suppress(OSError, WebSocketException, _Interrupted):
                return await self._view()
            if not self._cut_off:
                self._cut_off, self._outgoing = True, asyncio.Queue()
                self.screen.note(f"The host does not answer; reconnecting. {DETACH_NAME} detaches.")
            await asyncio.sleep(RETRY_SECONDS)
            await asyncio.to_thread(self._check_access)

    def _check_access(self) -> None:
        try:
            self._check()
        except Failure as failure:
            if failure.code in FATAL:
                raise

    async def _view(self) -> None:
        try:
            options = self._api.socket_options(self._path)
        except Failure:
            raise _Interrupted from None
        async with connect(**options, close_timeout=RETRY_SECONDS) as socket:
            await socket.send(_frame("attach", size=_size()))
            sending = asyncio.create_task(self._keep_sending(socket))
            try:
                while self._take(await socket.recv()):
                    pass
            finally:
                sending.cancel()

    async def _keep_sending(self, socket: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            while True:
                await socket.send(await self._outgoing.get())

    def _take(self, frame: bytes | str) -> bool:
        """Return whether more will come."""
        if isinstance(frame, bytes):
            self.screen.write(frame[8:])
            self._send(_frame("shown", bytes=len(frame) - 8))
            return True
        said = json.loads(frame)
        if said["type"] == "refused":
            raise Failure(said["reason"]) if said["code"] == "too_large" else _Interrupted
        if said["type"] == "fresh":
            self._cut_off = False
            self.screen.restore()
            self.screen.write(BLANK_SCREEN * self._has_drawn)
            self._has_drawn = True
        return bool(said["type"] != "ended")


def _frame(kind: str, **fields: object) -> str:
    return json.dumps({"type": kind, **fields})


def _size() -> list[int] | None:
    size = os.get_terminal_size(STDOUT)
    return [min(cells, 1_000) for cells in size] if min(size) >= 2 else None
