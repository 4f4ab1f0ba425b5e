"""Checks on the JSON that passes between a plugin and the rest."""

from typing import Any, TypeVar

import msgspec

from bus.codec import MAX_DEPTH, BadFrame, pack, unpack
from bus.messages import Refusal

Value = TypeVar("Value")

WRAPPINGS = 8  # by envelopes and the relay
MAX_NESTING = MAX_DEPTH - WRAPPINGS


def portable(value: Value, limit: int) -> Value:
    """Refuse what the bus would drop."""
    wrapped: Any = value
    for _ in range(WRAPPINGS):
        wrapped = [wrapped]
    try:
        unpack(packed := pack(msgspec.to_builtins(wrapped)), Any)
    except (BadFrame, RecursionError):
        raise Refusal("bad_request", f"JSON may nest {MAX_NESTING} deep here, and its integers have 64 bits.") from None
    if len(packed) - WRAPPINGS > limit:  # each takes one byte
        raise Refusal("too_large", f"This is larger than the limit of {limit >> 10} KiB.")
    return value
