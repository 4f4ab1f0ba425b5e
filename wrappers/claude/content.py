"""Claude Code's messages and their stream events, as timeline items."""

from typing import Any

from msgspec.structs import replace

from wrappers.claude.charges import Meter
from wrappers.claude.compaction import take_summary
from wrappers.claude.state import ClaudeState
from wrappers.claude.tools import (
    MESSAGE_TOOLS,
    PATH_FIELDS,
    applied_diffs,
    found_links,
    message_of,
    result_images,
    result_text,
    tool_call,
    update_tasks,
)
from wrappers.timeline import subagents
from wrappers.timeline.fallback import answered_by
from wrappers.timeline.items import Assistant, Notice, Plan, Reasoning, Tool
from wrappers.timeline.memory import marked
from wrappers.timeline.retraction import trace
from wrappers.timeline.timeline import Timeline
from wrappers.timeline.untrusted import optional_text
from wrappers.wrapper import Json

# Only the main agent streams, one block at a time. The ``assistant`` record that follows holds the whole block.
TEXT, THOUGHT = "text", "thought"
QUIET_EVENTS = frozenset({"content_block_stop", "message_stop", "ping"})
QUIET_DELTAS = frozenset({"input_json_delta", "signature_delta", "citations_delta"})
QUIET_BLOCKS = frozenset({"redacted_thinking"})
CONTEXT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
COMMAND_OUTPUT = "<local-command-stdout>"


class Content:
    def __init__(self, timeline: Timeline, state: ClaudeState, cwd: str) -> None:
        self.timeline = timeline
        self.state = state
        self.cwd = cwd
        self.meter = Meter(timeline, state)

    def stream_event(self, record: Json) -> None:
        if record.get("parent_tool_use_id"):
            return
        event = record["event"]
        kind = event["type"]
        if kind == "content_block_delta":
            self._delta(event["delta"])
        elif kind == "content_block_start":
            block = event["content_block"]
            if block["type"] == "tool_use":  # a long input takes a while to stream
                self.timeline.put(block["id"], tool_call(block["name"], {}))
        elif kind == "message_start":
            self.state.model = optional_text(event["message"]["model"])
            answered_by(self.timeline, event["message"]["model"], self.timeline.facts.model)
            for abandoned in (TEXT, THOUGHT):  # by a stream that broke and is tried again
                self.timeline.update(abandoned, status="interrupted")
            self.meter.begin(event["message"])
        elif kind == "message_delta":
            self.meter.finish(event["usage"])
            if "input_tokens" in (usage := event["usage"]):
                self.timeline.learn(context_used=sum(usage.get(count) or 0 for count in CONTEXT_COUNTS))
        elif kind not in QUIET_EVENTS:
            self.timeline.count_unknown(f"stream_event/{kind}")

    def assistant(self, record: Json) -> None:
        if "is_api_error_message" in record:  # the turn's ``result`` repeats its text
            if not record.get("parent_tool_use_id"):
                self.state.api_error = optional_text(record.get("error"))
            return
        message, parent = record["message"], self._speaker(record) if record.get("parent_tool_use_id") else None
        if parent is None and message.get(
            "stop_reason"
        ):  # as when a stream has failed, and the answer was fetched whole
            self.meter.begin(message)
        for block in message["content"]:
            kind = block["type"]
            if kind == "text":
                self._whole(TEXT, Assistant(block["text"], "done", message.get("model"), parent=parent), record)
            elif kind == "thinking":
                self._whole(THOUGHT, Reasoning(block["thinking"], "done", parent=parent), record)
            elif kind == "tool_use":
                call = tool_call(block["name"], block["input"], parent)
                call = marked(self.timeline, call, self.cwd, map(block["input"].get, PATH_FIELDS))
                item = self.timeline.put(block["id"], call, lasting=parent is not None)
                trace(self.timeline, record.get("uuid"), item)
                if call.category == "agent":
                    self.state.callers[block["id"]] = item
            elif kind not in QUIET_BLOCKS:
                self.timeline.count_unknown(f"assistant/{kind}")

    def user(self, record: Json) -> None:
        """Apart from these, Claude writes only reminders in the user's role."""
        content = record["message"]["content"]
        if not (caller := record.get("parent_tool_use_id")):
            take_summary(self.timeline, self.state, content)
        if isinstance(content, str):
            if caller or self.state.only_compacts:
                return
            if content.startswith(COMMAND_OUTPUT) and "set_model" not in self.state.controls.values():
                text = content.removeprefix(COMMAND_OUTPUT).removesuffix(COMMAND_OUTPUT.replace("<", "</"))
                self.timeline.add(Notice("command_output", text))
            return
        for block in content:
            if block["type"] == "tool_result":
                self._tool_result(block, record)

    def _speaker(self, record: Json) -> int:
        """Return the call of the sub-agent that wrote this. One that was resumed still names its first call."""
        self.state.delegated, caller = True, record["parent_tool_use_id"]
        if agent := record.get("agent_id"):
            caller = subagents.call_of(self.timeline, agent)[0] or caller
            subagents.describe(self.timeline, caller, agent, model=record["message"].get("model"))
        return self.parent_of(caller)

    def parent_of(self, caller: str) -> int:
        """Any tool may run a sub-agent, and 0 stands for one whose call is no longer known."""
        if caller not in self.state.callers and (call := self.timeline.get(caller)):
            self.state.callers[caller] = call.id
        return self.state.callers.get(caller, 0)

    def _delta(self, delta: Json) -> None:
        kind = delta["type"]
        if kind == "text_delta":
            if TEXT not in self.timeline:
                self.timeline.put(TEXT, Assistant(model=self.state.model))
            self.timeline.append(TEXT, delta["text"])
        elif kind == "thinking_delta":
            if THOUGHT not in self.timeline and delta["thinking"]:
                self.timeline.put(THOUGHT, Reasoning())
            self.timeline.append(THOUGHT, delta["thinking"])
        elif kind not in QUIET_DELTAS:
            self.timeline.count_unknown(f"stream_event/{kind}")

    def _whole(self, key: str, item: Assistant | Reasoning, record: Json) -> None:
        if "aborted" in record:
            item = replace(item, status="interrupted")
        if item.parent is None and key in self.timeline:
            trace(self.timeline, record.get("uuid"), self.timeline.put(key, item))
        elif item.text and (item.parent is not None or not self.state.only_compacts):
            trace(self.timeline, record.get("uuid"), self.timeline.add(item))

    def _tool_result(self, block: Json, record: Json) -> None:
        key, result = block["tool_use_id"], record.get("tool_use_result")
        call = self.timeline.get(key)
        if not isinstance(call, Tool):
            return
        text = result_text(block.get("content", ""))
        if not block.get("is_error"):
            self._succeeded(key, call, block.get("content", ""), result)
        elif key in self.state.denied:
            self.state.denied.discard(key)
            self.timeline.update(key, status="denied", text=text)
        elif "interrupt" in self.state.controls.values() or any(
            "call_ended" in m for m in record.get("tool_result_meta", ())
        ):
            self.timeline.update(key, status="interrupted")
        else:
            self.timeline.update(key, status="failed", text=text, exit_code=_exit_code(text))

    def _succeeded(self, key: str, call: Tool, content: str | list[Json], result: Any) -> None:
        text = result_text(content)
        if call.name in MESSAGE_TOOLS:
            self.timeline.settle_as(key, message_of(call, self.cwd))
        elif call.category == "agent" and isinstance(result, dict) and "agentId" in result:
            launched, model = result.get("status") == "async_launched", result.get("resolvedModel")
            subagents.describe(self.timeline, key, result["agentId"], model=model, background=launched)
            if not launched:
                self.timeline.update(key, status="done", text=result_text(result.get("content") or text))
        elif not (call.agent and call.agent.background):  # else it is a receipt, as when a message resumes one
            call = replace(call, status="done", text=text, diffs=applied_diffs(result) or call.diffs)
            if call.category == "web":
                call = replace(call, links=found_links(result))
            elif call.category == "sleep" and isinstance(result, dict):  # it schedules the next turn, or cancels it
                call = replace(call, wakes_at=int(result.get("scheduledFor") or 0) or None)
                self.timeline.learn(wakes_at=call.wakes_at)
            elif call.name == "CronCreate" and isinstance(result, dict):
                self.state.cron_jobs.add(str(result.get("id")))
            elif call.name == "CronDelete" and isinstance(result, dict):
                self.state.cron_jobs.discard(str(result.get("id")))
            self.timeline.put(key, self.timeline.images.attach(call, *result_images(content)))
            if call.parent is None and update_tasks(self.state.tasks, call, result):
                self.timeline.add(Plan(steps=tuple(self.state.tasks.values())))


def _exit_code(text: str) -> int | None:
    code = text[:20].partition("\n")[0].removeprefix("Exit code ")
    return int(code) if text.startswith("Exit code ") and code.isdecimal() else None
