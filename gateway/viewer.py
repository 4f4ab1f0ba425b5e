"""One viewer of a terminal. Output is fetched only as fast as the viewer shows it, so nothing piles up anywhere."""

import asyncio
import secrets
import time
from typing import Annotated, Any, Literal

import msgspec
from starlette.websockets import WebSocket, WebSocketDisconnect

from actors.session.summary import Session
from actors.terminals import TERMINALS, Cells, Offset, Output, ReadTerminal, TypeKeys
from bus.messages import Refusal
from gateway.services import Services
from gateway.shapes import Body, Refused
from gateway.version import MAX_FRAME

WINDOW = 128 * 1024
"""No more is fetched while the viewer has this many bytes still to show."""
MAX_WAITING_KEYS = 4 * 1024 * 1024
HURRY_SECONDS = 2.0
"""A viewer that has been behind for this long skips to the tail."""
RETRY_SECONDS = 0.05


class Attach(Body, frozen=True, tag="attach"):
    """The first frame. ``offset`` is that of the last output, if the viewer still shows it."""

    offset: Offset | None = None
    size: tuple[Cells, Cells] | None = None


class Resize(Body, frozen=True, tag="resize"):
    size: tuple[Cells, Cells]


class Shown(Body, frozen=True, tag="shown"):
    bytes: Annotated[int, msgspec.Meta(ge=0)]


class Viewer:
    """Of the terminal that ``actor`` on ``host`` knows by this name. That may refuse as ``ended``."""

    def __init__(self, services: Services, socket: WebSocket, host: str, actor: str, terminal: str) -> None:
        self._services = services
        self._address = f"{host}/{actor}"
        self._terminal = terminal
        self._socket = socket
        self._id = secrets.randbits(53)
        self._size: tuple[int, int] | None = None
        self._redraw = False
        self._keys = bytearray()
        self._unshown = 0
        self._input_due, self._room = asyncio.Event(), asyncio.Event()
        self._reading: asyncio.Future[Output] | None = None
        self._ended: asyncio.Future[None] = asyncio.Future()

    async def serve(self) -> None:
        tasks: list[asyncio.Task[None]] = []
        try:
            attach = msgspec.json.decode(await self._receive(), type=Attach)
            self._resize(attach.size)
            work = (self._listen(), self._type(), self._show(attach.offset))
            tasks += map(asyncio.create_task, work)
            await next(asyncio.as_completed(tasks))
        except Refusal as refusal:
            await (self._tell("ended") if refusal.code == "ended" else self._refuse(refusal.code, refusal.reason))
        except msgspec.DecodeError as error:
            await self._refuse("bad_request", f"This is no frame of a terminal's socket: {error}.")
        finally:
            for task in filter(None, (*tasks, self._reading)):
                task.cancel()
        await self._socket.close()

    # From the viewer

    async def _receive(self) -> bytes | str:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise WebSocketDisconnect(message["code"])
        frame: bytes | str = message["text"] if message.get("bytes") is None else message["bytes"]
        return frame

    async def _listen(self) -> None:
        while True:
            frame = await self._receive()
            if isinstance(frame, bytes):
                self._keys += frame
                self._input_due.set()
                if len(self._keys) > MAX_WAITING_KEYS:
                    unread = f"The program has not read over {MAX_WAITING_KEYS >> 20} MiB of input"
                    raise Refusal("too_large", f"{unread}, so some of that was dropped.")
            elif isinstance(said := msgspec.json.decode(frame, type=Resize | Shown), Resize):
                self._resize(said.size)
            else:
                self._unshown = max(0, self._unshown - said.bytes)
                self._room.set()

    def _resize(self, size: tuple[int, int] | None) -> None:
        if size:
            self._size = size
            self._input_due.set()

    async def _type(self) -> None:
        typed = 0
        while await self._input_due.wait():
            self._input_due.clear()
            keys, redraw, self._redraw = bytes(self._keys[:MAX_FRAME]), self._redraw, False
            ask = TypeKeys(self._terminal, self._id, typed, keys, self._size, redraw)
            try:
                taken = await self._services.ask(self._address, ask)
            except Refusal as refusal:
                if refusal.code != "not_running":
                    raise
                if self._ended.done():
                    await asyncio.Future()  # the last output is still to be shown
                taken = 0  # its holder is starting, or word of its end is on the way
                self._input_due.set()
            typed += taken
            del self._keys[:taken]
            if self._keys:
                self._input_due.set()
            if self._input_due.is_set() and not taken:
                await asyncio.sleep(RETRY_SECONDS)

    # To the viewer

    async def _show(self, offset: int | None) -> None:
        live_from, behind_since = None, None
        while True:
            while self._unshown >= WINDOW:
                self._room.clear()
                await self._room.wait()
            ended = self._ended.done()
            hurry = behind_since is not None and time.monotonic() - behind_since > HURRY_SECONDS
            wait = live_from is not None and not ended
            output = await self._read(ReadTerminal(self._terminal, self._id, offset, live_from, wait, hurry))
            if output is None:
                continue
            await self._pass_on(output, first=live_from is None)
            if ended and output.offset in (offset, output.end):
                return await self._tell("ended")
            offset = output.offset
            if live_from is None or output.fresh:
                live_from = output.end
            behind_since = None if offset == output.end else behind_since or time.monotonic()

    async def _read(self, ask: ReadTerminal) -> Output | None:
        """Return None if the terminal ended during the wait."""
        reading = self._reading = asyncio.ensure_future(self._services.ask(self._address, ask))
        awaited: list[asyncio.Future[Any]] = [reading, self._ended] if ask.wait else [reading]
        await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
        return None if reading.cancel() else reading.result()

    async def _pass_on(self, output: Output, *, first: bool) -> None:
        if output.fresh:
            await self._tell("fresh")
            self._redraw = True
            self._resize(self._size)
        if output.data or first:
            self._unshown += len(output.data)
            await self._socket.send_bytes(output.offset.to_bytes(8) + output.data)

    async def _tell(self, what: Literal["fresh", "ended"]) -> None:
        await self._socket.send_json({"type": what})

    async def _refuse(self, code: str, reason: str) -> None:
        await self._socket.send_text(msgspec.json.encode(Refused(code, reason)).decode())


class SessionViewer(Viewer):
    """Of a session's own terminal, whose end shows in the list of sessions."""

    def __init__(self, services: Services, socket: WebSocket, session: Session) -> None:
        super().__init__(services, socket, session.host, TERMINALS, session.id)

    async def serve(self) -> None:
        self._services.directory.listeners.add(self._check_ended)
        try:
            self._check_ended()
            await super().serve()
        finally:
            self._services.directory.listeners.discard(self._check_ended)

    def _check_ended(self, *_: object) -> None:
        session = self._services.directory.get(self._terminal)
        over = session is None or session.mode != "terminal" or session.state in ("stopped", "failed")
        if over and not self._ended.done():
            self._ended.set_result(None)
