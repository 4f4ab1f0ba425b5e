"""Reads an agent's JSON into values that can be saved and loaded again."""

import re
from typing import Any

import msgspec

MAX_DEPTH = 200
"""Far from Python's own limit, near which a value that was read in one place cannot be written in another."""

_decode = msgspec.json.Decoder().decode
_ESCAPE = re.compile(r"\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f]\w\w)|\\.", re.IGNORECASE)


def valid_text(line: bytes) -> str:
    """JavaScript agents cut long output between the halves of a surrogate pair, which is not valid text."""
    return _ESCAPE.sub(lambda escape: "\ufffd" if escape[1] else escape[0], line.decode(errors="replace"))


def read_json(data: bytes) -> Any:
    """None for what is not JSON, or nests too deeply."""
    try:
        try:
            value = _decode(data)
        except ValueError:
            value = _decode(valid_text(data))
    except (ValueError, RecursionError):
        return None
    may_be_deep = len(data) > 2 * MAX_DEPTH and _openings(data) > MAX_DEPTH
    return None if may_be_deep and _is_too_deep(value) else value


def _openings(data: bytes) -> int:
    return len(data) - len(data.replace(b"[", b"").replace(b"{", b""))  # three times as fast as counting them


def _is_too_deep(value: object) -> bool:
    level: list[Any] = [[value]]
    for _ in range(MAX_DEPTH + 1):
        children = (child for each in level for child in (each.values() if type(each) is dict else each))
        if not (level := [child for child in children if type(child) in (dict, list)]):
            return False
    return True
