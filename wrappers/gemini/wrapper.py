"""Where Gemini CLI departs from plain ACP."""

import re
from contextlib import suppress
from urllib.parse import unquote

from msgspec.structs import replace

from wrappers.acp.content import as_web_search, count, string, text_of
from wrappers.acp.requests import request_key
from wrappers.acp.state import AcpState
from wrappers.acp.updates import tool_key
from wrappers.acp.wrapper import AcpWrapper
from wrappers.agent_json import read_json
from wrappers.channel import SERVER
from wrappers.failures import Cause, retrying
from wrappers.gemini.errors import refined_cause, reset_of
from wrappers.gemini.stored_items import OUR_TOOL
from wrappers.jsonrpc import RequestId
from wrappers.timeline.fallback import answered_by
from wrappers.timeline.items import Notice, Tool, Usage
from wrappers.timeline.settings import Applies
from wrappers.wrapper import WRONG_SHAPE, Json

MODE_UPDATE = re.compile(r"\[MODE_UPDATE\] (\w+)")
RETRY = re.compile(r"\[Retry (\d+)/(\d+)\] (.*)", re.DOTALL)
API_ERROR = re.compile(r'\{\s*"error"')
READ_IMAGE = "Read image file: "  # the client is told no more than that, and where
ARGUMENT_NAMES = re.compile(r"^call\(|\b\w+: \(?|,(?= \w+: )|(?<!\))\)+$")
"""Of a call of our tool, the client is told only a title: ``call(tool: job, arguments: (command: make))``."""
FOR_THIS_SESSION = ("proceed_always_tool", "proceed_always")  # the others cover a whole server, or are saved


class GeminiState(AcpState):
    plan_file: str = ""  # the last that it wrote in plan mode, and its text
    plan: str = ""
    quota_resets_at: int | None = None


class GeminiWrapper(AcpWrapper[GeminiState]):
    state_type = GeminiState
    channel_query = "patience=540&read_only=true"  # it gives up after ten minutes, whatever progress it hears of

    def greet(self) -> None:
        if (misread := unquote(self.start.cwd)) != self.start.cwd:
            text = f"{self.harness.name}'s file tools take this folder for {misread}, and would write there."
            self.timeline.add(Notice("folder_misread", text, "Use a folder without %XX in its path.", "warning"))
        super().greet()

    def mode_applies(self) -> Applies:
        return "now"

    def on_text(self, update: Json) -> None:
        if mode := MODE_UPDATE.fullmatch(update["content"].get("text", "")):
            self.timeline.learn(mode=mode[1])
        else:
            super().on_text(update)

    def on_thought(self, update: Json) -> None:
        text = text_of(update["content"])
        if retry := RETRY.fullmatch(text):
            self._note_retry(f"attempt {retry[1]} of {retry[2]} failed with {_plain(retry[3])}")
        elif (update.get("_meta") or {}).get("retry"):
            self._note_retry("the model's answer broke off.")
        else:  # each chunk is a whole thought
            super().on_thought({"content": {"type": "text", "text": f"{text}\n\n"}})

    def _note_retry(self, detail: str) -> None:
        self.end_text("interrupted")
        self.timeline.add(retrying(self.harness, detail))

    def tool_name(self, update: Json) -> str:
        name, separator, _ = string(update["toolCallId"]).partition("__")
        return name if separator else super().tool_name(update)

    def revise_tool(self, tool: Tool, update: Json) -> Tool:
        tool = super().revise_tool(tool, update)
        if tool.name == "google_web_search":
            tool = as_web_search(tool)
        elif tool.name in (OUR_TOOL, SERVER):
            tool = replace(tool, name=SERVER, title=ARGUMENT_NAMES.sub("", tool.title))
        # Until the end, the content describes the call and is not its output.
        return replace(tool, text="") if tool.status == "open" else tool

    def on_tool_update(self, update: Json) -> None:
        call = self.timeline.get(tool_key(update["toolCallId"]))
        super().on_tool_update(update)
        if self.timeline.facts.mode == "plan" and update.get("status") == "completed":
            for diff in (block for block in update.get("content") or () if block["type"] == "diff"):
                self.state.plan_file, self.state.plan = string(diff["path"]), string(diff["newText"])
        if (
            call
            and isinstance(closed := self.timeline.unsaved.get(call.id), Tool)
            and closed.text.startswith(READ_IMAGE)
        ):
            self.timeline.images.files += [(call.id, string(place["path"])) for place in update.get("locations") or ()]

    def on_permission(self, request_id: RequestId, params: Json) -> None:
        call = params["toolCall"]
        server = (call.get("_meta") or {}).get("gemini-cli", {}).get("mcp", {}).get("server_name")
        if server == SERVER and self.channel and not self.state.interrupting:  # our tools ask for themselves
            self.reply(request_id, {"outcome": {"outcome": "selected", "optionId": "proceed_once"}})
            return
        super().on_permission(request_id, params)
        if self.tool_name(call) == "exit_plan_mode":  # which names only the plan's file
            known = self.state.plan_file and call["title"].endswith(self.state.plan_file)
            text = self.state.plan if known else call["title"]
            self.timeline.update(request_key(request_id), title="Carry out this plan?", text=text)

    def always(self, tool: Tool, options: list[Json]) -> Json | None:
        option = next((option for option in options if option["optionId"] in FOR_THIS_SESSION), None)
        reach = {"edit": "all edits", "execute": "these programs"}.get(tool.category)
        return {**option, "name": f"Allow {reach} for this session"} if option and reach else option

    def answering_model(self) -> None:
        """Gemini may route or fall back to another model, and says which only when the turn ends."""

    def on_prompt_result(self, result: Json) -> None:
        # Under the model "auto", only this says which model answered.
        spent = (result.get("_meta") or {}).get("quota", {}).get("model_usage", ())
        if models := [entry["model"] for entry in spent if not entry["model"].startswith("auto")]:
            asked = self.timeline.requested_model or self.timeline.state.settings.defaults.get("model") or "auto"
            routed = asked.startswith("auto") or not asked.startswith("gemini")  # an alias stands for several
            answered_by(self.timeline, asked if asked in models else models[-1], None if routed else asked)
        super().on_prompt_result(result)

    def on_prompt_error(self, cause: Cause, detail: str) -> None:
        self.state.quota_resets_at = reset_of(detail, self.timeline.now)
        super().on_prompt_error(refined_cause(cause, detail), _plain(detail))

    def quota_resets_at(self) -> int | None:
        return self.state.quota_resets_at

    def keeps_failed_prompt(self) -> bool:
        """Gemini takes a failed request back out of its context, unless that held the results of tools."""
        return bool(self.state.finished or self.state.denied)

    def usage(self, reported: Json) -> Usage:
        """Its input includes cached tokens, as ACP says, but its output leaves thoughts out."""
        return replace(super().usage(reported), output=count(reported.get("outputTokens")))


def _plain(message: str) -> str:
    """Gemini quotes the API's errors as JSON, sometimes one inside another."""
    if start := API_ERROR.search(message):
        with suppress(*WRONG_SHAPE):
            quoted = message[start.start() : message.rindex("}") + 1]
            error = read_json(quoted.encode())["error"]
            return message.replace(quoted, f"{_plain(error['message'])} ({error['code']})")
    return message
