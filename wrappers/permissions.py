"""How much an agent may do unasked, on one scale for all harnesses."""

from collections.abc import Mapping
from typing import Literal, get_args

from msgspec import Struct, field

Permission = Literal["read", "ask", "edit", "full"]
"""It only explores; asks before commands and edits; edits its folder unasked; does anything unasked."""
PERMISSIONS: tuple[Permission, ...] = get_args(Permission)


def least(*permissions: Permission) -> Permission:
    return min(permissions, key=PERMISSIONS.index)


class Ranking(Struct, frozen=True):
    """``settings`` hold a new agent to a permission, or less. ``modes`` are those known to allow more than ``ask``."""

    settings: Mapping[Permission, Mapping[str, str]] = field(default_factory=lambda: {"full": {}})
    modes: Mapping[str, Permission] = {}

    def within(self, limit: Permission) -> Permission | None:
        """The most that a new agent can be given without passing ``limit``."""
        return max((each for each in self.settings if least(each, limit) == each), key=PERMISSIONS.index, default=None)

    def rank(self, values: Mapping[str, str | None]) -> Permission:
        """Of an agent whose settings have these values."""
        planning = self.settings.get("read", {}).items() - self.settings.get("ask", {}).items()
        if values.get("mode") == "plan" or planning & values.items():
            return "read"
        return self.modes.get(values.get("mode") or "", "ask")
