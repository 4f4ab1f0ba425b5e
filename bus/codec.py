"""Envelopes as CBOR. A frame is validated here, once, as it enters."""

from collections import defaultdict
from io import BytesIO
from typing import Annotated, Any, NoReturn

import cbor2
import msgspec
from msgspec.structs import astuple

from bus.address import Address
from bus.messages import KINDS, Message
from bus.trace import TRACE

MAX_DEPTH = 32
_AS_THEY_ARE = (bytes,)
_TRACE_KEY = "@trace"
"""It travels among the message's fields, where a host that knows of no traces passes over it."""
_Trace = Annotated[int, msgspec.Meta(ge=0, le=2**62)]


class _Fields(msgspec.Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    to: Address
    sender: Address
    request: int
    timeout: Annotated[float, msgspec.Meta(ge=0, le=1e6)]
    kind: str
    body: dict[str, Any]


class Envelope(msgspec.Struct, frozen=True, gc=False):
    """``request`` pairs an ask with its reply, and is 0 in a tell. ``timeout`` is relative, as clocks differ."""

    to: Address
    sender: Address
    message: Message
    request: int = 0
    timeout: float = 0.0
    trace: int = 0


class BadFrame(ValueError):
    """The bytes are not an envelope of a known kind."""


def encode(envelope: Envelope) -> bytes:
    message = envelope.message
    body = msgspec.to_builtins(message, builtin_types=_AS_THEY_ARE)
    if trace := envelope.trace or TRACE.get():
        body[_TRACE_KEY] = trace
    return pack((envelope.to, envelope.sender, envelope.request, envelope.timeout, type(message).__name__, body))


def decode(frame: bytes) -> Envelope:
    to, sender, request, timeout, kind, body = astuple(unpack(frame, _Fields))
    try:
        trace = typed(body.pop(_TRACE_KEY), _Trace) if _TRACE_KEY in body else 0
        return Envelope(to, sender, typed(body, KINDS[kind]), request, timeout, trace)
    except (msgspec.ValidationError, KeyError) as error:
        raise BadFrame(f"{type(error).__name__}: {error}"[:200]) from None


def heading(frame: bytes) -> tuple[Address, Address, int, str]:
    """The recipient, sender, request and kind of a frame that ``encode`` made, whatever its message holds."""
    fields = cbor2.CBORDecoder(BytesIO(frame[1:]))  # past the head of the array
    to, sender, request, _, kind = (fields.decode() for _ in range(5))
    return to, sender, request, kind


pack = cbor2.dumps


def unpack(data: bytes, kind: Any) -> Any:
    try:
        return typed(cbor2.loads(data, semantic_decoders=_EVERY_TAG, max_depth=MAX_DEPTH), kind)
    except (cbor2.CBORDecodeError, msgspec.ValidationError) as error:
        raise BadFrame(f"{type(error).__name__}: {error}"[:200]) from None


def typed(value: Any, kind: Any) -> Any:
    return msgspec.convert(value, kind, builtin_types=_AS_THEY_ARE)


class _EveryTag(defaultdict[int, Any]):
    """Overrides all of cbor2's tag decoders, which would build regular expressions, MIME messages and cycles."""

    def __missing__(self, tag: int) -> Any:
        def refuse(*_: object) -> NoReturn:
            raise cbor2.CBORDecodeError(f"tag {tag} is not allowed")

        return refuse


_EVERY_TAG = _EveryTag()
