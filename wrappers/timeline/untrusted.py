"""Keeps what an agent wrote from making a state that is unbounded, or that cannot be loaded again."""

from typing import TypeVar

from msgspec import Struct, convert, to_builtins
from msgspec.structs import asdict, replace

MAX_UNKNOWN_NAMES = 100
MAX_FIGURE = 2**53

Kind = TypeVar("Kind")
Figures = TypeVar("Figures", bound=Struct)


def count_name(counts: dict[str, int], name: str) -> None:
    """The names are an agent's, so their length and number are bounded."""
    name = name[:100]
    if name not in counts and len(counts) >= MAX_UNKNOWN_NAMES:
        name = "(other)"
    counts[name] = counts.get(name, 0) + 1


def check_types(value: Struct) -> None:
    """Structs do not check what they are made with, and a wrong type from an agent would be saved and fail to load."""
    checked(value, type(value))


def checked(value: object, kind: type[Kind]) -> Kind:
    """For whatever of the agent's a wrapper keeps in its state."""
    return convert(to_builtins(value), kind)


def optional_text(value: str | None) -> str | None:
    return None if value is None else only_text(value)


def only_text(value: str) -> str:
    if type(value) is not str:
        raise TypeError(f"expected text, not {type(value).__name__}")
    return value


def credible(figures: Figures) -> Figures:
    """An absurd figure is unknown. The bus would drop the checkpoint that held it, and JSON has no infinity."""
    numbers = ((name, each) for name, each in asdict(figures).items() if type(each) in (int, float))
    absurd = {name: None for name, number in numbers if not abs(number) <= MAX_FIGURE}
    return replace(figures, **absurd) if absurd else figures
