"""The agents' own plugins and skills, as their files show them. Nothing here starts an agent or changes a file."""

from typing import Literal

from msgspec import Struct

AddonKind = Literal["plugin", "extension", "skill"]


class Addon(Struct, frozen=True):
    """A plugin, extension or skill of an agent's own. ``problem`` says why the file at ``path`` was not understood."""

    kind: AddonKind
    name: str
    path: str
    description: str = ""
    version: str = ""
    enabled: bool = True
    problem: str | None = None


class AgentAddons(Struct, frozen=True):
    """What the person has added to one agent, for all projects."""

    harness: str
    name: str
    addons: list[Addon]
