"""An agent's memory files, which are known only from the paths that it reports."""

import os
from collections.abc import Iterable

from msgspec.structs import replace

from wrappers.timeline.items import Tool
from wrappers.timeline.timeline import Timeline

MAX_PATHS = 20


def learn_memory(timeline: Timeline, paths: Iterable[object]) -> None:
    absolute = [path for path in paths if isinstance(path, str) and os.path.isabs(path)]
    timeline.learn(memory_paths=tuple(absolute[:MAX_PATHS]))


def marked(timeline: Timeline, call: Tool, cwd: str, paths: Iterable[object]) -> Tool:
    """Mark the call if one of the paths that it reads or writes is a memory file, or is in a folder of them."""
    roots = tuple(_closed(root) for root in timeline.facts.memory_paths)
    touched = (_closed(os.path.join(cwd, path)) for path in paths if isinstance(path, str))
    return replace(call, memory=any(path.startswith(roots) for path in touched))


def _closed(path: str) -> str:
    """With a slash at its end, a path is no prefix of a longer name."""
    return os.path.normpath(path) + "/"
