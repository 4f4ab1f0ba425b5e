"""Renders what an ACP agent reports in ``session/update``."""

from msgspec.structs import replace

from wrappers.acp.content import count, images_of, revised, settings_of, steps_of, string, text_of
from wrappers.acp.settings import offers_of, selects
from wrappers.acp.state import State
from wrappers.jsonrpc import RpcWrapper
from wrappers.timeline.commands import SlashCommand
from wrappers.timeline.images import from_base64
from wrappers.timeline.items import Assistant, Notice, Plan, Reasoning, Tool
from wrappers.timeline.retraction import trace
from wrappers.timeline.settings import Applies
from wrappers.wrapper import Json

RENDERED = {
    "agent_message_chunk": "on_text",
    "agent_thought_chunk": "on_thought",
    "tool_call": "on_tool_call",
    "tool_call_update": "on_tool_update",
    "plan": "on_plan",
    "usage_update": "on_usage",
    "current_mode_update": "on_mode",
    "config_option_update": "on_settings",
    "notice": "on_notice",
    "available_commands_update": "on_commands",
}
QUIET = {"user_message_chunk", "session_info_update"}
ANSWER, THOUGHT, PLAN = "answer", "thought", "plan"


def tool_key(call: str) -> str:
    return f"tool {call}"


class UpdateRenderer(RpcWrapper[State]):
    def on_update(self, params: Json) -> None:
        if params["sessionId"] != self.state.session:
            if self.state.session:  # before that, it is the replay of a conversation that we already hold
                self.timeline.count_unknown("update of another session")
            return
        update = params["update"]
        kind = update["sessionUpdate"]
        if handler := RENDERED.get(kind):
            getattr(self, handler)(update)
        elif kind not in QUIET:
            self.timeline.count_unknown(f"session/update {kind}")

    # Text

    def on_text(self, update: Json) -> None:
        if (block := update["content"])["type"] == "image":
            self.end_text()
            image = Tool("image", category="image", status="done")
            self.timeline.add(self.timeline.images.attach(image, from_base64(block["data"])))
        else:
            self._stream(ANSWER, update)

    def on_thought(self, update: Json) -> None:
        self._stream(THOUGHT, update)

    def end_text(self, status: str = "done") -> None:
        self.timeline.update(ANSWER, status=status)
        self.timeline.update(THOUGHT, status=status)

    def _stream(self, key: str, update: Json) -> None:
        text, message = text_of(update["content"]), update.get("messageId")
        if key in self.timeline and message == self.state.message:
            self.timeline.append(key, text)
        elif text:
            self.end_text()
            self.state.message = None if message is None else string(message)
            self.saw("reasoning" if key == THOUGHT else None)
            item = Reasoning(text) if key == THOUGHT else Assistant(text, model=self.answering_model())
            trace(self.timeline, self.state.message, self._show(key, item))

    def answering_model(self) -> str | None:
        return self.timeline.facts.model

    # Tool calls

    def on_tool_call(self, update: Json) -> None:
        self.state.finished.discard(update["toolCallId"])  # an agent may use an id again
        self.on_tool_update(update)

    def on_tool_update(self, update: Json) -> None:
        call = string(update["toolCallId"])
        if call in self.state.finished:
            return
        key = tool_key(call)
        before = self.timeline.get(key)
        if not isinstance(before, Tool):
            self.end_text()
            self.saw()
            before = Tool(self.tool_name(update))
        tool = self.timeline.images.attach(self.revise_tool(before, update), *images_of(update))
        if tool.status != "open":
            self.timeline.state.sources.pop(call, None)  # an earlier call of that id
            trace(self.timeline, call, self._show(key, replace(tool, status=self._ending(call, tool))))
            self.state.finished.add(call)
            self.state.denied.discard(call)
        elif key in self.timeline and tool.text.startswith(before.text) and replace(tool, text=before.text) == before:
            self.timeline.append(key, tool.text[len(before.text) :])  # ACP repeats all the output so far
        else:
            self._show(key, tool)

    def tool_name(self, update: Json) -> str:
        return string(update.get("kind") or "tool")

    def revise_tool(self, tool: Tool, update: Json) -> Tool:
        return revised(tool, update)

    def _ending(self, call: str, tool: Tool) -> str:
        if call in self.state.denied:
            return "denied"
        if self.state.interrupting and tool.exit_code is None and (tool.status, tool.category) != ("done", "edit"):
            return "interrupted"  # agents report a command that they killed as completed
        return "failed" if tool.exit_code else tool.status

    # Everything else

    def on_plan(self, update: Json) -> None:
        plan = Plan(steps=steps_of(update["entries"]), status="open")
        if PLAN not in self.timeline:
            self.end_text()
        self.saw("plans")
        self._show(PLAN, plan)

    def on_usage(self, update: Json) -> None:
        self.timeline.learn(context_size=count(update["size"]))
        if used := count(update["used"]):  # 0 stands for unknown after a cancelled or failed call
            self.timeline.learn(context_used=used)
        if (cost := update.get("cost")) and cost["currency"] == "USD":
            self.state.cost = float(cost["amount"])
            self.timeline.learn(cost_usd=self.state.cost)

    def on_mode(self, update: Json) -> None:
        self.timeline.learn(mode=string(update["currentModeId"]))

    def on_settings(self, update: Json) -> None:
        self.timeline.learn(**settings_of(update))
        if offers := offers_of(update, self.mode_applies()):
            listed = self.timeline.state.settings.offers  # of these, only config options are ever listed again
            kept = {offer.id: offer for offer in listed if offer.id not in self.state.config_ids}
            self.offer_settings((kept | offers).values())
            self.state.config_ids = {id: string(select["id"]) for id, select in selects(update).items()}

    def mode_applies(self) -> Applies:
        return "next_turn"

    def on_commands(self, update: Json) -> None:
        self.timeline.offer(
            SlashCommand(each["name"], each.get("description") or "", (each.get("input") or {}).get("hint") or "")
            for each in update["availableCommands"]
        )

    def on_notice(self, update: Json) -> None:
        text = "\n".join(filter(None, (update["title"], update.get("description"))))
        level = update["severity"]
        self.timeline.add(Notice("agent", text, level=level if level in ("warning", "error") else "info"))

    def saw(self, capability: str | None = None) -> None:
        """The agent is at work, so it has a conversation to resume. ACP advertises few capabilities: most just show."""
        capabilities = self.timeline.facts.capabilities
        if capabilities.resume and self.timeline.in_turn:
            self.timeline.learn(conversation=self.state.session)
        if capability:
            self.timeline.learn(capabilities=replace(capabilities, **{capability: True}))

    def _show(self, key: str, item: Assistant | Reasoning | Tool | Plan) -> int:
        number = self.timeline.put(key, item)
        if not self.timeline.in_turn:  # no turn's end would close it
            self.timeline.end_turn("completed")
        return number
