"""The slash commands that an agent offers."""

from collections.abc import Iterable

from msgspec import Struct

MAX_COMMANDS, MAX_TEXT = 500, 200


class SlashCommand(Struct, frozen=True):
    """A prompt that starts with a slash and ``name`` runs it. ``hint`` says what may follow."""

    name: str
    description: str = ""
    hint: str = ""


def tidied(commands: Iterable[SlashCommand]) -> tuple[SlashCommand, ...]:
    """The list is saved with every checkpoint, and a skill's description can fill a page."""
    by_name: dict[str, SlashCommand] = {}
    for command in commands:
        if command.name.isprintable() and 0 < len(command.name) <= MAX_TEXT:
            brief = SlashCommand(command.name, one_line(command.description), one_line(command.hint))
            by_name.setdefault(command.name, brief)
    return tuple(by_name.values())[:MAX_COMMANDS]


def one_line(text: str, length: int = MAX_TEXT) -> str:
    words = " ".join(text.split())
    return words if len(words) <= length else words[: length - 1] + "…"
