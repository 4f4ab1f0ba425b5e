"""Where OpenCode departs from plain ACP. What ACP leaves out comes from its HTTP side."""

from typing import Any
from urllib.parse import unquote

from wrappers.acp.content import string
from wrappers.acp.updates import ANSWER
from wrappers.effects import HttpCall, HttpListen
from wrappers.failures import Cause, retrying
from wrappers.jsonrpc import RequestId
from wrappers.opencode import rules
from wrappers.opencode.branching import COPYING, LISTING, Branching
from wrappers.opencode.content import faults_of, refined, totals_of
from wrappers.opencode.errors import cause_of, reset_of
from wrappers.opencode.reports import PREFIX, take_report
from wrappers.opencode.requests import KINDS
from wrappers.opencode.state import OpenCodeState, Totals
from wrappers.opencode.subagents import SubAgents
from wrappers.prompt import Prompt
from wrappers.timeline.compaction import COMPACT, asks_to_compact
from wrappers.timeline.items import Notice, Tool, Usage
from wrappers.timeline.settings import Change
from wrappers.wrapper import WRONG_SHAPE, Json

EVENTS = ('"type":"permission.', '"type":"question.', '"type":"session.status"')
NO_PLUGIN = (
    "It did not load the plugin that makes it ask before commands and edits. "
    "Unset OPENCODE_PURE, and check that OPENCODE_CONFIG_CONTENT, if set, is valid JSON."
)


class OpenCodeWrapper(Branching):
    state_type = OpenCodeState

    def greet(self) -> None:
        if (misread := unquote(self.start.cwd)) != self.start.cwd:
            self.give_up("error", f"It would take this folder for {misread}. Use a folder without %XX in its path.")
        else:
            super().greet()

    def servers(self) -> list[Json]:
        return []  # ours is in its configuration

    def on_notification(self, method: str, params: Json) -> None:
        if method == "_outrider/asking":
            self.state.asks_by_default = True
        elif method == "_outrider/part":
            SubAgents(self.state, self.timeline).take(params)
        elif method.startswith(PREFIX):
            take_report(self.timeline, self.state, method, params)
        else:
            super().on_notification(method, params)

    def on_request(self, request_id: RequestId, method: str, params: Json) -> None:
        if method == "fs/write_text_file":  # sent although we offer no files; OpenCode writes the file itself
            self.reply_unsupported(request_id)
        else:
            super().on_request(request_id, method, params)

    def become_ready(self) -> None:
        if self.state.asks_by_default:
            self.effects.append(HttpListen("/global/event", EVENTS))
            self._fetch_totals()
        else:
            self.give_up("error", NO_PLUGIN)

    def prompt(self, prompt: Prompt) -> None:
        self.state.asked_to_compact = asks_to_compact(prompt)
        super().prompt(prompt)

    def on_update(self, params: Json) -> None:
        """ACP passes a compaction's summary off as an answer."""
        if self.state.summary is None or params["update"].get("messageId") != self.state.summary:
            super().on_update(params)

    def on_commands(self, update: Json) -> None:
        super().on_commands(update)
        self.timeline.offer([*self.timeline.state.commands, COMPACT])  # it has this one, and does not list it

    def steer(self, prompt: Prompt) -> None:
        if prompt.text.lstrip().startswith("/"):  # during a turn, it would drop an unknown command without a word
            self.steer_sent(prompt.id)
            self.steer_failed(prompt.id, "OpenCode takes it for a slash command, which needs a turn of its own.")
            return
        self.state.stop_reason = self.state.failure = None
        self.prompt(prompt)

    def cancel(self) -> None:
        """ACP's cancel has no answer, and a slow one would abort the next turn. The turn waits for this call's."""
        if self.state.interrupting and self.prompting:
            self.state.aborts += 1
            self.effects.append(HttpCall("abort", "POST", self.in_project(f"/session/{self.state.session}/abort")))

    def _on_aborted(self, status: int) -> None:
        self.state.aborts -= 1
        if self.state.stop_reason:
            self._fetch_totals()
        elif status != 200:
            super().cancel()

    def rename(self, title: str) -> None:
        path = self.in_project(f"/session/{self.state.session}")
        self.effects.append(HttpCall("rename", "PATCH", path, {"title": title}))

    def read_rules(self) -> None:
        self.effects.append(HttpCall("user rules", "GET", rules.STEPS["user rules"]))  # which is of no project

    def _on_rules(self, step: str, found: Any) -> None:
        agent, known = self.timeline.facts.mode or "build", self.state.configured_rules
        if found is None:
            self.rules = f"Its {rules.STEPS[step]} does not answer."
        elif step == "user rules":
            known[:] = rules.configured("user", found, agent)
            self.fetch("project rules", rules.STEPS["project rules"])
        elif step == "project rules":
            known += rules.configured("project", found, agent)
            self.fetch("rules in force", rules.STEPS["rules in force"])
        else:
            self.rules = rules.in_force(found, agent, known)

    # Tool calls

    def tool_name(self, update: Json) -> str:
        return string(update.get("title") or "tool")  # the first title is the tool's name

    def revise_tool(self, tool: Tool, update: Json) -> Tool:
        return refined(super().revise_tool(tool, update), _details(update))

    def on_tool_update(self, update: Json) -> None:
        super().on_tool_update(update)
        SubAgents(self.state, self.timeline).take_early()
        if update.get("status") == "completed" and (todos := _details(update).get("todos")) is not None:
            steps = [todo for todo in todos if todo["status"] != "cancelled"]
            self.on_plan({"entries": steps})

    # The end of a turn. ACP gives the usage of the last model call only, and hides a failure's HTTP status.

    def on_prompt_result(self, result: Json) -> None:
        self.state.stop_reason = string(result["stopReason"])
        if result.get("usage") is None and not self.state.asked_to_compact:
            text = f"{self.harness.name} took the prompt for a slash command, so the model did not get it."
            self.timeline.add(Notice("slash_command", text, "To send it as text, start with another character."))
        self._fetch_totals()

    def finish_turn(self, stop_reason: str, usage: Usage | None, failure: tuple[Cause, str] | None = None) -> None:
        """Over ACP, OpenCode has no tool to present a plan. Its last answer in plan mode is the plan."""
        answer = None if self.state.interrupting or stop_reason != "end_turn" else self.timeline.get(ANSWER)
        super().finish_turn(stop_reason, usage, failure)
        self.state.callers.clear()
        self.state.early_parts.clear()
        if answer and self.timeline.facts.mode == "plan":
            self.propose_plan(answer.text, Change("mode", "build"))

    def on_prompt_error(self, cause: Cause, detail: str) -> None:
        self.state.stop_reason = "error"
        self.state.failure = cause, detail.removeprefix("Internal error: ")
        self.fetch("failure", f"/session/{self.state.session}/message", "&limit=1")

    def _on_last_message(self, messages: list[Json]) -> None:
        for message in messages:
            error = (message["info"].get("error") or {}).get("data") or {}
            if self.state.failure and error.get("statusCode"):
                self.state.failure = cause_of(error), self.state.failure[1]
                self.state.quota_resets_at = reset_of(error, self.timeline.now)
                self.saw()  # it has stored the prompt

    def quota_resets_at(self) -> int | None:
        return self.state.quota_resets_at

    def _fetch_totals(self) -> None:
        if not self.state.aborts:
            self.fetch("sub-agents", f"/session/{self.state.session}/children")

    def _on_totals(self, totals: Totals | None) -> None:
        before = self.state.totals
        if totals:
            self.timeline.learn(cost_usd=totals.cost)
        if not self.timeline.facts.ready:
            self.state.totals = totals
            if totals:
                super().become_ready()
                self.fetch("servers", "/mcp")
            else:
                self.give_up("error", "Its HTTP side, which carries approvals and questions, does not answer.")
        elif self.state.stop_reason:  # else a steering prompt has made the turn go on
            spent = (
                [now - then for now, then in zip(totals.tokens, before.tokens, strict=True)]
                if totals and before
                else []
            )
            self.finish_turn(self.state.stop_reason, Usage(*spent) if any(spent) else None, self.state.failure)
            self.state.totals = totals
            self.state.stop_reason = self.state.failure = None
            self.fetch("servers", "/mcp")

    # The HTTP side

    def http_connected(self) -> None:
        self.reconcile()
        self.cancel()

    def http_event(self, event: Json) -> None:
        name, properties = event["payload"]["type"], event["payload"].get("properties")
        kind, _, happened = name.partition(".")
        if kind in KINDS and happened == "asked":
            self.on_asked(kind, properties)
        elif kind in KINDS and happened in ("replied", "rejected"):
            self.on_settled(string(properties["requestID"]))
        elif name == "session.status":
            self._on_status(properties["status"])
        elif kind in KINDS:
            self.timeline.count_unknown(name)

    def _on_status(self, status: Json) -> None:
        if status["type"] == "busy":
            self.cancel()  # again, if the turn is being stopped: it drops an abort that comes before it has begun
        elif status["type"] == "retry" and self.timeline.in_turn:
            self.timeline.add(retrying(self.harness, f"attempt {status['attempt']} failed with {status['message']}"))

    def http_reply(self, purpose: str, status: int, body: Any) -> None:
        found = body if status == 200 else None
        if purpose in KINDS:
            if found is not None:
                self.on_listed(purpose, found)
        elif purpose in rules.STEPS:
            self._on_rules(purpose, found)
        elif purpose == "rename":
            self.renamed(None if status == 200 else f"HTTP {status}")
        elif purpose == "abort":
            self._on_aborted(status)
        elif purpose == "servers":
            if found is not None:
                self.timeline.report_faults("mcp_server", faults_of(found))
        elif purpose in (LISTING, COPYING):
            self.on_branch_reply(purpose, status, body)
        elif purpose.startswith("answer "):
            self.on_answer_delivered(purpose.removeprefix("answer "), status)
        else:
            self._on_turn_reply(purpose, found)

    def _on_turn_reply(self, purpose: str, found: Any) -> None:
        """Take one step of the reading that ends a turn."""
        if purpose == "failure":
            self._fetch_totals()
            self._on_last_message(found or [])
        elif purpose == "sub-agents":
            self.fetch("tip", f"/session/{self.state.session}/message", "&limit=1")
            self.state.sub_agents = _totals(found)
        elif purpose == "tip":
            self.fetch("session", f"/session/{self.state.session}")
            for message in found or ():
                self.state.last_message = string(message["info"]["id"])
        elif purpose == "session":
            last, self.state.last_message = self.state.last_message, None
            if last and self.state.session and not (isinstance(found, dict) and found.get("revert")):
                self.timeline.reach(self.state.session, last)  # else the next prompt deletes that message
            self._on_totals(self.state.sub_agents and _totals([found], self.state.sub_agents))


def _details(update: Json) -> Json:
    return (update.get("rawOutput") or {}).get("metadata") or {}


def _totals(sessions: Any, start: Totals | None = None) -> Totals | None:
    """A turn must end even if its accounts cannot be read."""
    try:
        return totals_of(sessions, start)
    except WRONG_SHAPE:
        return None
