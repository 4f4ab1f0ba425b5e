"""Permission rules, as they are shown. A wrapper picks out only rules, and ``rule`` takes credentials out of them."""

from typing import Literal

from msgspec import Struct, convert

from wrappers.redaction import redact

MAX_RULE = 1_000
Action = Literal["allow", "ask", "deny", "setting"]


class Rule(Struct, frozen=True):
    """``layer`` is where it comes from. A ``setting`` shapes what the agent may do, without naming a call."""

    layer: str
    action: Action
    text: str


def rule(layer: str, action: str, text: str) -> Rule:
    text = text if len(text) <= MAX_RULE else text[:MAX_RULE] + "…"
    return convert({"layer": layer, "action": action, "text": redact(text)}, Rule)
