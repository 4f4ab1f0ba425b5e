"""Reads an agent's permission rules from the agent itself, each time that they are asked for."""

from msgspec import Struct

from actors.session.driver import Driver
from bus.messages import Ask, Refusal
from wrappers.rules import Rule

MAX_RULES = 2_000


class Rules(Struct, frozen=True):
    """In the agent's own order. ``omitted`` counts those beyond the limit."""

    rules: tuple[Rule, ...]
    omitted: int


class ReadRules(Ask[Rules | None], frozen=True):
    """Answered with None until the agent has told them. ``afresh`` asks it again."""

    afresh: bool


def read_rules(driver: Driver, afresh: bool) -> Rules | None:
    driver.notice_end()
    agent, facts = driver.agent, driver.conversation.timeline.facts
    if driver.conversation.record.mode == "terminal":
        raise Refusal("wrong_mode", "Only an agent in a chat reports its permission rules.")
    if not facts.capabilities.rules:
        raise Refusal("unsupported", "This agent does not report its permission rules. See its own configuration.")
    if agent is None or not facts.ready:
        raise Refusal("not_running", "Only a running agent reports its permission rules. Resume the session first.")
    if afresh:
        agent.wrapper.rules = None
        agent.wrapper.read_rules()
        driver.settle()
    if isinstance(rules := agent.wrapper.rules, str):
        raise Refusal("agent_refused", f"{agent.wrapper.harness.name} did not report its rules: {rules}")
    return None if rules is None else Rules(tuple(rules[:MAX_RULES]), len(rules[MAX_RULES:]))
