"""The work of OpenCode's tasks. ACP shows none of it, so our plugin reports it."""

import msgspec
from msgspec.structs import replace

from wrappers.acp.content import string
from wrappers.acp.updates import tool_key
from wrappers.opencode.content import sub_agent_of
from wrappers.opencode.parts import Message, items_of
from wrappers.opencode.state import OpenCodeState
from wrappers.timeline.items import Assistant, Reasoning, Tool
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json


class SubAgents:
    """A view of the wrapper's state and timeline; it holds nothing of its own."""

    def __init__(self, state: OpenCodeState, timeline: Timeline) -> None:
        self.state = state
        self.timeline = timeline

    def take(self, report: Json) -> None:
        """A report can outrun ACP's news of the call that it belongs under, and then waits for that."""
        part = report["part"]
        session = part["sessionID"]
        if session == self.state.session and tool_key(part["callID"]) in self.timeline:
            self._link(tool_key(part["callID"]), part)
        elif session in self.state.callers:
            self._show(part, msgspec.convert(report["message"], Message))
        elif self.timeline.in_turn and part.get("callID") not in self.state.finished:
            self.state.early_parts.append(report)

    def take_early(self) -> None:
        reports, self.state.early_parts = self.state.early_parts, []
        for report in reports:
            self.take(report)

    def _show(self, part: Json, message: Message) -> None:
        key, parent = f"part {part['id']}", self.state.callers[part["sessionID"]]
        if key not in self.timeline and not self._is_open(parent):  # Stop has closed it
            return
        made = items_of(part, message, live=True)
        if not made and part.get("time", {}).get("end"):
            self.timeline.remove(key)
        elif not made:  # text that keeps its place, since it may become whole only after the call that follows it
            self.timeline.put(key, (Assistant if part["type"] == "text" else Reasoning)(parent=parent))
        for item in made:
            if isinstance(item, Assistant | Reasoning | Tool):
                self.timeline.put(key, replace(item, parent=parent))
            else:
                self.timeline.add(replace(item, parent=parent))
        if part.get("tool") == "task":
            self._link(key, part)

    def _is_open(self, call: int) -> bool:
        return any(item.id == call for item in self.timeline.state.open.values())

    def _link(self, key: str, part: Json) -> None:
        call, agent = self.timeline.get(key), sub_agent_of(part["state"].get("metadata") or {})
        if call and agent:
            self.timeline.update(key, agent=agent, title=string(part["state"]["input"]["description"]))
            self.state.callers[agent.id] = call.id
            for request, asked in self.state.asked.items():  # which come over HTTP, and may be ahead too
                if asked.session == agent.id:
                    self.timeline.update(request, parent=call.id)
