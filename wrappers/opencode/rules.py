"""OpenCode's permission rules. It reports them merged, so each one's layer is found by looking it up in each.

Its configuration holds API keys. Nothing but ``permission`` is taken from it.
"""

from collections.abc import Iterator

from msgspec.structs import replace

from wrappers.rules import Rule, rule
from wrappers.wrapper import Json

STEPS = {"user rules": "/global/config", "project rules": "/config", "rules in force": "/agent"}
OURS = (rule("outrider", "ask", "bash *"), rule("outrider", "ask", "edit *"))


def configured(layer: str, config: Json, agent: str) -> Iterator[Rule]:
    """The merged configuration also has what our plugin added to the agent's own rules."""
    yield from _listed(layer, config.get("permission"))
    if layer == "project":
        yield from OURS
    yield from _listed(layer, (config.get("agent") or {}).get(agent, {}).get("permission"))


def _listed(layer: str, permission: Json | str | None) -> Iterator[Rule]:
    for name, patterns in _by_pattern(permission or {}).items():
        for pattern, action in _by_pattern(patterns).items():
            yield rule(layer, action, f"{name} {pattern}")


def _by_pattern(rules: Json | str) -> Json:
    return {"*": rules} if isinstance(rules, str) else rules


def in_force(agents: list[Json], agent: str, known: list[Rule]) -> list[Rule]:
    """The last rule that matches wins, so of equal ones only the last is kept."""
    layers = {(each.action, each.text): each.layer for each in reversed(known)}
    listed: list[Json] = next((each["permission"] for each in agents if each["name"] == agent), [])
    rules = [rule("built-in", each["action"], f"{each['permission']} {each['pattern']}") for each in listed]
    placed = (replace(each, layer=layers.get((each.action, each.text), each.layer)) for each in reversed(rules))
    return list(dict.fromkeys(placed))[::-1]
