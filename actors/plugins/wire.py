"""JSON-RPC 2.0 with one run of a plugin's server, a message to a line."""

import asyncio
import itertools
from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import UNSET, Struct, UnsetType

from actors.plugins.log import MAX_TEXT, Log
from actors.plugins.streams import LineReader, LineWriter
from actors.plugins.values import portable
from bus.messages import Refusal
from wrappers.process.pipes import open_pipes

MAX_LINE = 16 << 20
MAX_UNREAD = 32 << 20
NO_SUCH_METHOD, BAD_PARAMS, REFUSED = -32601, -32602, -32000
NUMBER_OF = {"unknown_method": NO_SUCH_METHOD, "bad_request": BAD_PARAMS}
CODE_OF = {number: code for code, number in NUMBER_OF.items()}


class Fault(Struct):
    code: int = REFUSED
    message: str = ""


class Incoming(Struct):
    """A request or a notification if it has a ``method``, and otherwise a response."""

    jsonrpc: Literal["2.0"] = "2.0"
    id: int | str | UnsetType | None = UNSET
    method: str | None = None
    params: Any = None
    result: Any = None
    error: Fault | None = None


_decode = msgspec.json.Decoder(Incoming).decode


class Wire:
    """``serve`` gets the server's own requests, and ``broken`` the reason why this run must end."""

    def __init__(
        self, run: Path, log: Log, serve: Callable[["Wire", Incoming], None], broken: Callable[["Wire", str], None]
    ) -> None:
        self._log, self._serve, self._broken = log, serve, broken
        self._ids = itertools.count(1)
        self._waiting: dict[object, asyncio.Future[Any]] = {}
        self._closed: Refusal | None = None
        stdin, stdout, stderr = open_pipes(run)
        self._stdin = LineWriter(stdin)
        self._stdout = LineReader(stdout, MAX_LINE, self._take, self._overflow)
        self._stderr = LineReader(stderr, MAX_TEXT, log.stderr, log.stderr)

    async def call(self, method: str, params: Any = None) -> Any:
        if self._closed:
            raise self._closed
        number = next(self._ids)
        answer = self._waiting[number] = asyncio.get_running_loop().create_future()
        try:
            self._send(id=number, method=method, **({} if params is None else {"params": params}))
            return await answer
        finally:
            del self._waiting[number]

    def notify(self, method: str, params: Any) -> None:
        self._send(method=method, params=params)

    def answer(self, request: Incoming, result: Any) -> None:
        if request.id is not UNSET:
            self._send(id=request.id, result=result)

    def refuse(self, request: Incoming, refusal: Refusal) -> None:
        self._log.note(f"Refused {str(request.method)[:100]}: {refusal.reason}")
        if request.id is not UNSET:
            number = NUMBER_OF.get(refusal.code, REFUSED)
            self._send(id=request.id, error={"code": number, "message": refusal.reason, "data": {"code": refusal.code}})

    def drain(self) -> None:
        self._stdout.drain()
        self._stderr.drain()

    def close(self, refusal: Refusal) -> None:
        self._closed = refusal
        for stream in self._stdin, self._stdout, self._stderr:
            stream.close()
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(refusal)

    def _send(self, **fields: Any) -> None:
        if self._closed:
            return
        if len(self._stdin.unsent) > MAX_UNREAD:
            self._broken(self, f"It left over {MAX_UNREAD >> 20} MiB of its input unread.")
        else:
            self._stdin.write(msgspec.json.encode({"jsonrpc": "2.0", **fields}))

    def _overflow(self, _: bytes) -> None:
        self._broken(self, f"It wrote a line of over {MAX_LINE >> 20} MiB.")

    def _take(self, line: bytes) -> bool:
        """Return whether it was an answer that somebody waited for."""
        message = read_message(line)
        if message.method is not None:
            if refusal := unfit(message.params):
                self.refuse(message, refusal)
            else:
                self._serve(self, message)
        elif message.id is UNSET:
            self._log.stdout(line)
        elif (answer := self._waiting.get(message.id)) and not answer.done():
            if refusal := self._refusal(message.error) if message.error else unfit(message.result):
                answer.set_exception(refusal)
            else:
                answer.set_result(message.result)
            return True
        return False

    def _refusal(self, fault: Fault) -> Refusal:
        return Refusal(CODE_OF.get(fault.code, "plugin_error"), self._log.redacted(fault.message))


def read_message(line: bytes) -> Incoming:
    """Any other line is an empty message."""
    try:
        return _decode(line)
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        return Incoming()


def unfit(value: Any) -> Refusal | None:
    try:
        portable(value, MAX_LINE)
    except Refusal as refusal:
        return Refusal("plugin_error", f"The plugin's message cannot be passed on. {refusal.reason}")
    return None
