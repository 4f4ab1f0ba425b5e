"""Codex's background terminals: the commands that it has stopped waiting for."""

from wrappers.codex.state import CodexState, Terminal
from wrappers.codex.threads import key_of
from wrappers.timeline.commands import one_line
from wrappers.timeline.items import Tool
from wrappers.timeline.tasks import Task
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json

LIST, TERMINATE = "thread/backgroundTerminals/list", "thread/backgroundTerminals/terminate"


class Terminals:
    """Codex announces none, so it is asked whenever a thread moves on while one of its commands is open."""

    def __init__(self, state: CodexState, timeline: Timeline) -> None:
        self.state = state
        self.timeline = timeline

    def may_be_new(self, params: Json) -> bool:
        return any(key.startswith(key_of(params, "")) for key in self._unlisted_commands())

    def listed(self, terminals: list[Json]) -> None:
        processes = {terminal["itemId"]: terminal["processId"] for terminal in terminals}
        for key, call in self._unlisted_commands().items():
            thread, _, item = key.partition("/")
            if process := processes.get(item):
                self.timeline.put_task(Task(process, "command", one_line(call.title), True, call.time, call.id))
                self.state.terminals[key] = Terminal(thread, process)

    def stop(self, task: Task) -> Json:
        """Return the parameters of the call that ends it."""
        terminal = next(each for each in self.state.terminals.values() if each.process == task.id)
        terminal.stopped = True
        return {"threadId": terminal.thread, "processId": terminal.process}

    def item_completed(self, params: Json) -> None:
        item = params["item"]
        if terminal := self.state.terminals.pop(key_of(params, item["id"]), None):
            self.timeline.end_task(terminal.process)
            if terminal.stopped and item["status"] == "failed":
                item["status"] = "interrupted"

    def _unlisted_commands(self) -> dict[str, Tool]:
        return {
            key: item
            for key, item in self.timeline.state.open.items()
            if isinstance(item, Tool) and item.name == "shell" and key not in self.state.terminals
        }
