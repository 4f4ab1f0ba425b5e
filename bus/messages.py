"""The base types of all messages."""

from functools import cache
from typing import Annotated, Any, ClassVar, Generic, TypeVar, get_args

from msgspec import Struct

Result = TypeVar("Result")
Value = TypeVar("Value")

SECRET = "secret"
Secret = Annotated[Value, SECRET]
"""Marks a field that no tap, peek or bundle may show, as in ``code: Secret[str]``."""

KINDS: dict[str, type["Message"]] = {}
"""Every message type by its name, which is its kind on the wire."""


class Message(Struct, frozen=True):
    """Something to tell an actor."""

    from_hosts: ClassVar[str] = ""
    """The one actor of the hub that any host may send this to. Nothing else from a host gets in."""
    any_version: ClassVar[bool] = False
    """This also goes to a host of another bus version, so its fields never change."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if KINDS.setdefault(cls.__name__, cls) is not cls:
            raise TypeError(f"two message types are called {cls.__name__}")


class Ask(Message, Generic[Result], frozen=True):
    """A message that gets a ``Result`` or a refusal."""


class Reply(Message, frozen=True):
    result: Secret[Any]  # its type, which would say what is secret in it, is known to the asker alone


class RefusedReply(Message, frozen=True):
    code: str
    reason: str


class LinkChanged(Message, frozen=True):
    """Published by a node's office. ``silent_for`` is the seconds since a lost link last carried anything."""

    host: str
    up: bool
    silent_for: float


class Refusal(Exception):
    """An action was not taken. It concerns that action only, and crashes no actor."""

    def __init__(self, code: str, reason: str) -> None:
        super().__init__(reason)
        self.code = code
        self.reason = reason


@cache
def result_type(kind: type) -> Any:
    """Return ``X`` for a subclass of ``Ask[X]``."""
    return get_args(kind.__orig_bases__[0])[0]  # type: ignore[attr-defined]
