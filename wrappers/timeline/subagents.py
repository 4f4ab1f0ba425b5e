"""An agent's own sub-agents. Each is a tool call that stays open for as long as the sub-agent works."""

from collections.abc import Iterable, Iterator
from typing import Any

from msgspec.structs import replace

from wrappers.timeline.items import Assistant, Item, Notice, Outcome, SubAgent, Tool, Turn, User
from wrappers.timeline.timeline import Timeline, status_when_abandoned

STATUSES: dict[Outcome, Any] = {"completed": "done", "interrupted": "interrupted", "failed": "failed"}


def call_of(timeline: Timeline, id: str) -> tuple[str, Tool | None]:
    """Find the open call of a sub-agent, with its key."""
    for key, item in timeline.state.open.items():
        if isinstance(item, Tool) and item.agent and item.agent.id == id:
            return key, item
    return "", None


def describe(timeline: Timeline, key: str, id: str, **facts: Any) -> None:
    """Record fields of ``SubAgent`` on the call that is open under ``key``. Empty ones change nothing."""
    if isinstance(call := timeline.get(key), Tool):
        agent = replace(call.agent or SubAgent(id), **{name: fact for name, fact in facts.items() if fact})
        if agent != call.agent:
            timeline.put(key, replace(call, agent=agent), lasting=agent.background)


def end_work(timeline: Timeline, call: int, outcome: Outcome) -> None:
    """Close what a sub-agent has left open, except for sub-agents of its own that go on without it."""
    for key, item in list(timeline.state.open.items()):
        if item.parent == call and not (isinstance(item, Tool) and item.agent and item.agent.background):
            timeline.update(key, status=status_when_abandoned(item, outcome))


def as_ended(call: Tool, backwards: Iterable[Item]) -> Tool:
    """Give a stored call the end of its sub-agent's own record, since the caller's holds only a launch receipt."""
    assert call.agent
    items = (item for item in backwards if item.parent is None)
    if not isinstance(end := next(items, None), Turn):
        return replace(call, status="no_result", text="")
    last = next(items, None)
    report = last.text if isinstance(last, Assistant | Notice) else ""
    agent = replace(call.agent, model=end.model or call.agent.model)
    return replace(call, status=STATUSES[end.outcome], text=report, agent=agent)


def placed_under(call: Tool, items: Iterable[Item]) -> Iterator[Item]:
    """Make a sub-agent's own record follow its call. No id leads to the sub-agents in it, so they are plain calls."""
    for item in items:
        if not isinstance(item, User | Turn):
            placed = replace(item, id=call.id + item.id, parent=call.id + (item.parent or 0))
            yield replace(placed, agent=None) if isinstance(placed, Tool) else placed
