"""Turns a typed function into a tool. Its arguments' struct gives the validation, and its docstring the help."""

import inspect
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any, TypeVar

import msgspec

from actors.session.summary import Session
from bus.messages import Refusal
from gateway.services import Services


@dataclass
class Call:
    """One call of a tool. It runs on the event loop of the calling session's own host, which may have no hub.

    If nobody waits for the result any longer, the tool gets ``CancelledError``.
    """

    services: Services
    session: Session
    id: str | None = None
    """The agent's own id for this tool call, if it gave one. A call with the id of an earlier one repeats that."""
    cancelled: bool = False
    """The agent withdrew the call. If a tool is interrupted without this, the call was cut: a lost connection, or
    the host's end."""
    answered: bool = False
    """Its result was passed on. A tool may also end while the agent is not there to take that."""
    afterwards: Callable[[], object] | None = None
    """A tool may set this, to be called once ``answered`` is final."""

    def id_for(self, wanted: object, length: int) -> str:
        """An id for what this call makes. It comes again only if the agent repeats both the call's id and its wish."""
        return sha256(f"{self.session.id} {self.id or secrets.token_hex()} {wanted}".encode()).hexdigest()[:length]


Function = TypeVar("Function", bound=Callable[[Call, Any], Awaitable[Any]])


@dataclass(frozen=True)
class Tool:
    name: str
    summary: str
    function: Callable[[Call, Any], Awaitable[Any]]

    @property
    def arguments(self) -> Any:
        return self.function.__annotations__["arguments"]

    @property
    def schema(self) -> dict[str, Any]:
        return msgspec.json.schema(self.arguments)

    @property
    def manual(self) -> str:
        return inspect.getdoc(self.function) or self.summary


TOOLS: dict[str, Tool] = {}


def tool(name: str, summary: str) -> Callable[[Function], Function]:
    """Register ``async def f(call: Call, arguments: SomeStruct)``, which returns text or what JSON can hold.

    ``summary`` goes into every session's context, so it has some ten words. A ``Refusal`` becomes the tool's error.
    """

    def register(function: Function) -> Function:
        TOOLS[name] = Tool(name, summary, function)
        return function

    return register


def find_tool(name: str) -> Tool:
    if found := TOOLS.get(name):
        return found
    raise Refusal("unknown_tool", f"There is no tool {name[:100]!r}. There are: {', '.join(sorted(TOOLS))}.")
