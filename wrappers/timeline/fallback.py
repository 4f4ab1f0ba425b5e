"""Shows that another model answers than the one that was asked."""

import re

from wrappers.timeline.items import Notice
from wrappers.timeline.timeline import Timeline

_DECORATION = re.compile(r"^.*(/|anthropic\.)|[-@]\d{8}|-v\d+(:\d+)?$|-(latest|\d{3})$|\[\w+\]$")


def answered_by(timeline: Timeline, model: str, asked: str | None) -> None:
    """A name that only adds a date, a provider or a ``[1m]`` to the other is the same model."""
    if asked and _bare(asked) != _bare(model):
        timeline.add(Notice("model_fallback", f"{model} answered in place of {asked}.", level="warning"))
    timeline.learn(model=model)


def is_other(model: str, asked: str) -> bool:
    """A name with no version in it, or a router's, is an alias that only the agent can resolve."""
    is_alias = not re.search(r"\d", _bare(asked)) or asked.startswith("auto")
    return not is_alias and _bare(asked) != _bare(model)


def _bare(model: str) -> str:
    return _DECORATION.sub("", model)
