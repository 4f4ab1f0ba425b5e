"""Keeps what an agent wrote from making a state that is unbounded, or that cannot be loaded again."""

from msgspec import Struct, convert, to_builtins

MAX_UNKNOWN_NAMES = 100


def count_name(counts: dict[str, int], name: str) -> None:
    """The names are an agent's, so their length and number are bounded."""
    name = name[:100]
    if name not in counts and len(counts) >= MAX_UNKNOWN_NAMES:
        name = "(other)"
    counts[name] = counts.get(name, 0) + 1


def check_types(value: Struct) -> None:
    """Structs do not check what they are made with, and a wrong type from an agent would be saved and fail to load."""
    convert(to_builtins(value), type(value))


def only_text(value: str) -> str:
    if type(value) is not str:
        raise TypeError(f"expected text, not {type(value).__name__}")
    return value
