"""Checks on the JSON that passes between a plugin and the rest."""

from typing import Any, TypeVar

import msgspec

from bus.codec import MAX_DEPTH, BadFrame, pack, unpack
from bus.messages import Refusal

Value = TypeVar("Value")

MAX_NESTING = MAX_DEPTH - 8  # envelopes and the relay wrap it in the rest


def portable(value: Value, limit: int) -> Value:
    """Refuse what the bus would drop."""
    wrapped: Any = value
    for _ in range(MAX_DEPTH - MAX_NESTING):
        wrapped = [wrapped]
    try:
        unpack(packed := pack(msgspec.to_builtins(wrapped)), Any)
    except (BadFrame, RecursionError):
        raise Refusal("bad_request", f"JSON may nest {MAX_NESTING} deep here, and its integers have 64 bits.") from None
    if len(packed) > limit:
        raise Refusal("too_large", f"This is larger than the limit of {limit >> 10} KiB.")
    return value
