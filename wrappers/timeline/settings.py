"""The settings that an agent offers, and what the person chose of them."""

from typing import Literal

from msgspec import Struct

Applies = Literal["now", "next_turn", "restart"]
NAMES = {"model": "Model", "effort": "Effort", "mode": "Permission mode"}
"""The settings that every harness calls the same. Their effective values are the ``Facts`` of these names."""


class SettingOption(Struct, frozen=True):
    """An entry of the agent's catalogue."""

    value: str
    label: str
    description: str = ""
    skips_approval: bool = False  # the agent then does things unasked that it would otherwise ask about


class Offer(Struct, frozen=True):
    id: str
    name: str
    options: tuple[SettingOption, ...]
    applies: Applies = "next_turn"
    effective: str | None = None  # of a setting that is not in ``NAMES``


class Change(Struct, frozen=True):
    id: str
    value: str


class SettingsState(Struct):
    """A change goes from ``due`` to ``sent``, and then to ``chosen`` or ``refusals``."""

    offers: tuple[Offer, ...] = ()
    due: list[Change] = []
    sent: Change | None = None
    chosen: dict[str, str] = {}
    refusals: dict[str, str] = {}

    def conclude(self, *, refusal: str | None) -> None:
        change, self.sent = self.sent, None
        assert change
        if refusal is not None:
            self.refusals[change.id] = refusal
            if self.chosen.get(change.id) == change.value:
                del self.chosen[change.id]
            return
        self.chosen[change.id] = change.value
        self.refusals.pop(change.id, None)
        if change.id == "model" and "effort" in self.chosen and all(due.id != "effort" for due in self.due):
            self.due.append(Change("effort", self.chosen["effort"]))  # an agent may reset it with the model


def offer(id: str, options: tuple[SettingOption, ...], applies: Applies = "next_turn") -> Offer:
    return Offer(id, NAMES[id], options, applies)
