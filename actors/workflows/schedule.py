"""Decides which tasks may start. It does no I/O, and a step costs only as much as the edges that it touches."""

from collections import deque
from collections.abc import Mapping, Sequence

from actors.runs.shapes import FINAL
from actors.workflows.shapes import TaskState


class Schedule:
    def __init__(self, needs: Mapping[str, Sequence[str]], states: Mapping[str, TaskState], parallel: int) -> None:
        """``states`` says where each task stands, so a schedule can be made anew at any point."""
        self._parallel = parallel
        self.open = {key for key, state in states.items() if state not in FINAL | {"pending", "skipped"}}
        self._lacks = {
            key: sum(states[need] != "completed" for need in needs[key]) for key in needs if states[key] == "pending"
        }
        self._ready = deque(key for key, count in self._lacks.items() if not count)
        self._downstream: dict[str, list[str]] = {key: [] for key in needs}
        for key, upstream in needs.items():
            for need in upstream:
                self._downstream[need].append(key)

    @property
    def finished(self) -> bool:
        return not (self.open or self._ready)

    def take(self) -> list[str]:
        """Return the tasks to start now, which are open from then on."""
        keys = [self._ready.popleft() for _ in range(min(len(self._ready), self._parallel - len(self.open)))]
        for key in keys:
            del self._lacks[key]
        self.open.update(keys)
        return keys

    def end(self, key: str, state: TaskState) -> list[str]:
        """Close a task. Return those that can no longer start because of it."""
        self.open.discard(key)
        if state != "completed":
            return self.rule_out(key)
        for later in self._downstream[key]:
            if later in self._lacks:
                self._lacks[later] -= 1
                if not self._lacks[later]:
                    self._ready.append(later)
        return []

    def rule_out(self, key: str) -> list[str]:
        """Drop and return all that waits downstream of a task."""
        reached = [key]
        for earlier in reached:
            reached += [later for later in self._downstream[earlier] if self._lacks.pop(later, None) is not None]
        return reached[1:]

    def abandon(self) -> list[str]:
        """Drop and return every task that has not started."""
        keys = list(self._lacks)
        self._lacks.clear()
        self._ready.clear()
        return keys
