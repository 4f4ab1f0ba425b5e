"""Takes back the items of messages that the agent retracts, whether they are open, closed or already saved."""

from collections.abc import Iterable

from wrappers.timeline.timeline import Timeline

MAX_SOURCES = 200
"""They are saved with every checkpoint, so only the latest messages can be retracted."""


def trace(timeline: Timeline, source: str | None, item: int) -> None:
    """Note that an item came of the message that the agent knows as ``source``."""
    sources = timeline.state.sources
    if source in sources:
        if item not in sources[source]:
            sources[source].append(item)
    elif type(source) is str:
        sources[source] = [item]
        if len(sources) > 2 * MAX_SOURCES:
            timeline.state.sources = dict(list(sources.items())[-MAX_SOURCES:])


def retract(timeline: Timeline, sources: Iterable[str]) -> None:
    """Agents name a message more than once, and name those that made no item."""
    for source in sources:
        for item in timeline.state.sources.pop(source, ()):
            if key := next((key for key, each in timeline.state.open.items() if each.id == item), None):
                timeline.remove(key)
            else:
                timeline.retract(item)
