"""The settings that an agent offers, and what the person chose of them."""

import re
from typing import Literal

from msgspec import Struct

Applies = Literal["now", "next_turn", "restart"]
NAMES = {"model": "Model", "effort": "Effort", "mode": "Permission mode"}
"""The settings that every harness calls the same. Their effective values are the ``Facts`` of these names."""
PLAN_APPROVAL = "plan approval"
"""The key of the request that Outrider makes for an agent which does not itself ask to leave plan mode."""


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


class LaunchOption(Struct, frozen=True):
    """A setting that is an argument of the agent's program."""

    id: str
    name: str
    options: tuple[SettingOption, ...]
    argument: str  # in which ``{}`` stands for the value. Without that it is a switch, given for "on"
    also: str = ""  # a pattern for the values that it takes besides its options

    def takes(self, value: str) -> bool:
        return any(option.value == value for option in self.options) or bool(re.fullmatch(self.also, value))

    def arguments(self, value: str | None) -> tuple[str, ...]:
        given = value == "on" or (value is not None and "{}" in self.argument)
        return (self.argument.format(value),) if given else ()


class Change(Struct, frozen=True):
    id: str
    value: str | None  # None unsets it
    required: bool = False  # if it is refused, the prompts that wait do not run


class Naming(Struct, frozen=True):
    """The title that the person gave a conversation."""

    conversation: str
    title: str


class SettingsState(Struct):
    """A change goes from ``due`` to ``sent``, and then to ``chosen`` or ``refusals``."""

    offers: tuple[Offer, ...] = ()
    due: list[Change] = []
    sent: Change | None = None
    chosen: dict[str, str] = {}
    refusals: dict[str, str] = {}
    defaults: dict[str, str | None] = {}  # what was in effect before the person chose
    at_launch: dict[str, str] = {}  # the chosen values of launch options
    after_plan: Change | None = None  # what approving the proposed plan changes
    naming: Naming | None = None  # sent, and not answered
    named: Naming | None = None

    def conclude(self, *, refusal: str | None) -> None:
        change, self.sent = self.sent, None
        assert change
        if change.value is None or (refusal is not None and self.chosen.get(change.id) == change.value):
            self.chosen.pop(change.id, None)
        if refusal is not None:
            self.refusals[change.id] = refusal
            return
        if change.value is not None:
            self.chosen[change.id] = change.value
        self.refusals.pop(change.id, None)
        if change.id == "model" and "effort" in self.chosen and all(due.id != "effort" for due in self.due):
            self.due.append(Change("effort", self.chosen["effort"]))  # an agent may reset it with the model


def offer(id: str, options: tuple[SettingOption, ...], applies: Applies = "next_turn") -> Offer:
    return Offer(id, NAMES[id], options, applies)
