"""The conversation with ``codex app-server``: the handshake, turns, and requests."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar

from msgspec.structs import replace

from wrappers.codex import channel, limits
from wrappers.codex.census import QUIET_NOTIFICATIONS, REFUSED_REQUESTS
from wrappers.codex.errors import cause_of, words_of
from wrappers.codex.notices import NOTICES
from wrappers.codex.requests import KINDS
from wrappers.codex.rules import STEPS
from wrappers.codex.servers import server_changed
from wrappers.codex.settings import learn_catalogue, offers, update_for
from wrappers.codex.state import Asked, CodexState
from wrappers.codex.tasks import LIST
from wrappers.codex.threads import key_of
from wrappers.codex.turns import Turns
from wrappers.failures import retrying
from wrappers.jsonrpc import CLIENT, RequestId
from wrappers.prompt import Prompt
from wrappers.timeline.compaction import COMPACT, asks_to_compact
from wrappers.timeline.items import Answer, Notice, Tool
from wrappers.timeline.memory import learn_memory
from wrappers.timeline.settings import Change
from wrappers.timeline.untrusted import only_text, optional_text
from wrappers.wrapper import Json

ASK_FIRST = "untrusted"  # the approval policy that asks before commands and edits
DELTAS = frozenset(
    {
        "item/agentMessage/delta",
        "item/reasoning/summaryTextDelta",
        "item/reasoning/textDelta",
        "item/plan/delta",
        "item/commandExecution/outputDelta",
    }
)


class CodexWrapper(Turns):
    state_type = CodexState
    envelope: ClassVar[Json] = {}

    # From the session

    def greet(self) -> None:
        capabilities = {"experimentalApi": True, "optOutNotificationMethods": sorted(QUIET_NOTIFICATIONS)}
        self.call("initialize", {"clientInfo": CLIENT, "capabilities": capabilities})

    def prompt(self, prompt: Prompt) -> None:
        self.state.asked_to_compact = asks_to_compact(prompt)
        self.state.stopping = False
        if self.state.asked_to_compact:
            self.call("thread/compact/start", {"threadId": self.state.main})
        else:
            self._start_turn(prompt)

    def interrupt(self) -> None:
        # A turn whose id is not known yet is stopped as it starts.
        self.state.stopping = self.timeline.in_turn or bool(self.timeline.state.steers.unread)
        for thread_id, thread in self.state.threads.items():
            if thread.turn:
                self._interrupt(thread_id)

    def _interrupt(self, thread_id: str) -> None:
        thread = self.threads[thread_id]
        thread.interrupted = thread.turn
        self.call("turn/interrupt", {"threadId": thread_id, "turnId": thread.reviewer or thread.turn})

    def respond(self, key: str, answer: Answer) -> None:
        asked = self.state.asked[key]
        result = KINDS[asked.method].answer(asked.params, answer)
        del self.state.asked[key]
        if answer.decision != "deny" or not answer.reason:
            self.reply(asked.id, result)
            return
        # A denial has no room for a reason. Once that is in the thread, the model reads both together.
        text = f"I denied your last request. My reason: {answer.reason}"
        message = {"type": "message", "role": "user", "content": [{"type": "input_text", "text": text}]}
        self.call("thread/inject_items", {"threadId": asked.params["threadId"], "items": [message]})
        self.state.denials.append((asked.id, result))

    def configure(self, setting: str, value: str) -> None:
        self._update(update_for(setting, value, self.timeline.facts))

    def unset(self, setting: str) -> None:
        if setting == "model" or self.timeline.state.settings.defaults.get(setting):
            super().unset(setting)
        elif setting == "effort":  # a null effort is no change, except within a collaboration mode
            self._update(
                update_for("plan", self.state.collaboration or "default", replace(self.timeline.facts, effort=None))
            )
        elif setting == "tier":
            self._update(update_for(setting, None, self.timeline.facts))
        else:
            self.configure(setting, ASK_FIRST if setting == "mode" else "default")

    def _update(self, update: Json) -> None:
        self.call("thread/settings/update", {"threadId": self.state.main, **update})

    def rename(self, title: str) -> None:
        self.call("thread/name/set", {"threadId": self.state.main, "name": title})

    # Results

    def on_result(self, method: str, result: Any) -> None:
        match method:
            case "initialize":
                self.timeline.learn(version=result["userAgent"].partition("/")[2].partition(" ")[0])
                self.notify("initialized")
                self.call("account/read", {})
            case "account/read" if result["requiresOpenaiAuth"] and not result.get("account"):
                self.give_up("not_logged_in")
            case "account/read":
                self.call("config/read", {"cwd": self.start.cwd})
            case _ if method in STEPS and self.timeline.facts.ready:
                self.rules_read(method, result)
            case "config/read":
                self._open_thread(result["config"])
            case "thread/start" | "thread/resume" | "thread/fork":
                self.state.main = only_text(result["thread"]["id"])
                if method == "thread/fork":  # which is stored at once
                    self.threads[self.state.main].is_fork = True
                    self.timeline.learn(conversation=self.state.main)
                self._learn_settings(result, result.get("reasoningEffort"))
                learn_memory(self.timeline, result.get("instructionSources", ()))
                self.timeline.offer([COMPACT])
                self.timeline.learn(ready=True)
                self.call("model/list", {})
            case _:
                self._on_later_result(method, result)

    def _on_later_result(self, method: str, result: Any) -> None:
        match method:
            case "thread/name/set":
                self.renamed()
            case "thread/unarchive":
                self._resume()
            case "thread/turns/list":
                self._fork_before_next_turn(result)
            case "model/list":
                learn_catalogue(self.state, result["data"])
                usual = next((model["model"] for model in result["data"] if model.get("isDefault")), None)
                self.timeline.state.settings.defaults.setdefault("model", usual)
                self._list_settings()
            case "thread/settings/update":
                self.assume_change()  # the notification may come after the next change is sent
                self.configured()
                self._list_settings()
            case _ if method == LIST:
                self.terminals.listed(result["data"])
            case "thread/inject_items":
                self._send_denials()

    def on_error(self, method: str, error: Json) -> None:
        message = error["message"]
        if method == "account/read":  # if the login is at fault, the first turn will say so
            self.call("config/read", {"cwd": self.start.cwd})
        elif not self.timeline.facts.ready:
            self._on_opening_error(method, message)
        elif (
            method in ("turn/start", "review/start", "thread/compact/start") and not self.threads[self.state.main].turn
        ):
            self.state.stopping = False
            self.fail_turn("error", message)
        elif method in STEPS:
            self.rules_unread(method, message)
        elif method == "thread/name/set":
            self.renamed(message)
        elif method == "thread/settings/update":
            self.configured(message)
        elif method == "thread/inject_items":
            self._warn("reason_not_sent", f"Codex did not take the reason for the denial: {message}")
            self._send_denials()
        elif method != "turn/interrupt":  # which fails when the turn has just ended by itself
            self._warn("agent_refused", f"Codex refused {method}: {message}")

    def _on_opening_error(self, method: str, message: str) -> None:
        if method == "thread/resume" and message.startswith("no rollout found"):
            text = "Codex no longer has this conversation. It starts a new one, and does not remember what is above."
            self._warn("not_resumed", text, "Tell it again what it needs to know.")
            self.timeline.lose_context()
            self._start_thread()
        elif method == "thread/resume" and " is archived." in message:
            self.call("thread/unarchive", {"threadId": self.start.conversation})
        elif method == "thread/fork" and message.startswith("lastTurnId") and "in-progress" in message:
            self._call_on_source("thread/turns/list")
        else:
            self.give_up("error", message)

    def _open_thread(self, config: Json) -> None:
        # The folder is the process's own. Naming it can make Codex mark it as trusted in config.toml.
        params = self.state.choices = {"model": self.start.model} if self.start.model else {}
        if config.get("model"):
            self.timeline.state.settings.defaults["model"] = only_text(config["model"])
        if not config.get("approval_policy"):
            params["approvalPolicy"] = ASK_FIRST
        if self.start.conversation:
            self._resume()
        elif branch := self.start.branch:
            self._fork(lastTurnId=branch.at)
        else:
            self._start_thread()

    def _start_thread(self) -> None:
        self.call("thread/start", self.state.choices | channel.declared(self.channel))

    def _resume(self) -> None:
        self.call("thread/resume", {**self.state.choices, "threadId": self.start.conversation, "excludeTurns": True})

    def _fork(self, **end: str | None) -> None:
        self._call_on_source("thread/fork", **self.state.choices, **end, excludeTurns=True)

    def _fork_before_next_turn(self, page: Json) -> None:
        """A killed turn stays in progress for ever, and cannot be named as the last. Pages list the newest first."""
        for turn in page["data"]:
            if self.start.branch and turn["id"] == self.start.branch.at:
                self._fork(beforeTurnId=self.state.later_turn)
                return
            self.state.later_turn = only_text(turn["id"])
        if page.get("nextCursor"):
            self._call_on_source("thread/turns/list", cursor=page["nextCursor"])
        else:
            self.give_up("error", "It no longer has the turn at which the conversation was to be copied.")

    def _call_on_source(self, method: str, **params: object) -> None:
        assert self.start.branch
        self.call(method, {"threadId": self.start.branch.conversation, **params})

    def _learn_settings(self, settings: Json, effort: str | None) -> None:
        policy = settings["approvalPolicy"]
        mode = policy if isinstance(policy, str) else next(iter(policy))
        self.timeline.learn(model=settings["model"], effort=effort, mode=mode)
        self.state.collaboration = optional_text((settings.get("collaborationMode") or {}).get("mode"))
        self.state.tier = optional_text(settings.get("serviceTier"))
        self._list_settings()

    def _list_settings(self) -> None:
        self.offer_settings(offers(self.state, self.timeline.facts.model or ""))

    def _send_denials(self) -> None:
        if "thread/inject_items" not in self.state.calls.values():
            for request_id, result in self.state.denials:
                self.reply(request_id, result)
            self.state.denials.clear()

    def _warn(self, code: str, text: str, hint: str = "") -> None:
        self.timeline.add(Notice(code, text, hint, "warning"))

    # Requests

    def on_request(self, request_id: RequestId, method: str, params: Json) -> None:
        kind = KINDS.get(method)
        if method == "item/tool/call" and params["tool"] == channel.OUR_TOOL and self.channel:
            self.effects.append(channel.forwarded(request_id, params))
        elif kind and (request := kind.ask(params)):
            call = self.timeline.get(key_of(params, params.get("itemId", "")))
            if isinstance(call, Tool) and call.diffs:
                request = replace(request, text=call.title, diffs=call.diffs)
            self.threads.put(params, f"request {request_id}", request)
            self.state.asked[key_of(params, f"request {request_id}")] = Asked(request_id, method, params)
        elif refusal := kind.answer(params, Answer("deny")) if kind else REFUSED_REQUESTS.get(method):
            self.reply(request_id, refusal)
            self.note_refused(method)
        else:
            self.refuse(request_id, method)

    def http_reply(self, purpose: str, status: int, body: Any) -> None:
        self.reply(json.loads(purpose), channel.answer_of(body))

    def _request_resolved(self, params: Json) -> None:
        key = key_of(params, f"request {params['requestId']}")
        self.state.asked.pop(key, None)
        self.timeline.update(key, status="withdrawn")

    # Notifications

    def receive(self, record: Json) -> None:
        if record.get("method") == limits.METHOD:  # its time is outside its params
            limits.limits_updated(self.timeline, self.state, record)
        else:
            super().receive(record)

    def quota_resets_at(self) -> int | None:
        return self.state.quota_resets_at

    def on_notification(self, method: str, params: Json) -> None:
        if method in DELTAS:
            self.timeline.append(key_of(params, params["itemId"]), params["delta"])
        elif handle := self.handlers.get(method):
            handle(params)
        elif method in NOTICES:
            self.threads.note(params, NOTICES[method](params))
        elif method not in QUIET_NOTIFICATIONS:
            self.timeline.count_unknown(method)

    @cached_property
    def handlers(self) -> dict[str, Callable[[Json], None]]:
        return {
            "turn/started": self._turn_started,
            "turn/completed": self._turn_completed,
            "error": self._error,
            "serverRequest/resolved": self._request_resolved,
            "thread/settings/updated": self._settings_updated,
            "mcpServer/startupStatus/updated": self._server_changed,
            "model/rerouted": self._rerouted,
            "item/started": self._item_started,
            "item/completed": self._item_completed,
            "item/fileChange/patchUpdated": self.threads.patch_updated,
            "item/reasoning/summaryPartAdded": self.threads.summary_part_added,
            "turn/plan/updated": self.threads.checklist_updated,
            "thread/status/changed": self.threads.status_changed,
            "thread/tokenUsage/updated": self.threads.tokens_counted,
        }

    def _turn_started(self, params: Json) -> None:
        thread, turn = self.threads[params["threadId"]], params["turn"]
        own = only_text(turn["id"])
        thread.turn, thread.reviewer = (
            (optional_text(turn.get("rootTurnId")) or own, own) if self._is_review(params) else (own, None)
        )
        if self.threads.is_main(params):
            self.timeline.begin_turn()
        else:
            self.threads.agent_started(params)
        if self.state.stopping:
            self._interrupt(params["threadId"])

    def _turn_completed(self, params: Json) -> None:
        thread = self.threads[params["threadId"]]
        thread.turn, thread.ended = None, only_text(params["turn"]["id"])
        status, error = params["turn"]["status"], params["turn"].get("error")
        if status == "interrupted":  # Codex leaves the turn's commands running
            self.call("thread/backgroundTerminals/clean", {"threadId": params["threadId"]})
        else:
            self._list_terminals(params)
        if not self.threads.is_main(params):
            self.threads.agent_ended(params, status, words_of(error) if error else "")
            return
        if self.timeline.facts.conversation:  # a compaction is a turn with no prompt
            self.timeline.reach(self.state.main, params["turn"]["id"])
        if self.timeline.facts.reviewing:
            self.threads.leave_to_rollout(params["turn"]["id"])
        self._fail_stranded_steers()
        self.state.stopping &= bool(self.timeline.state.steers.unread)  # one that came too late starts a turn
        usage, self.state.usage = self.state.usage, None
        if status == "failed":
            self.fail_turn(cause_of(error) if error else "error", words_of(error) if error else "", usage)
        else:
            self.timeline.end_turn("interrupted" if status == "interrupted" else "completed", usage=usage)
        self.timeline.learn(model=self.state.rerouted_from or self.timeline.facts.model)
        self.state.rerouted_from = None
        plan, self.state.plan = self.state.plan, ""
        if plan and status == "completed":
            self.propose_plan(plan, Change("plan", "default"))

    def _error(self, params: Json) -> None:
        if params["willRetry"]:  # the last error comes again with the end of the turn
            self.threads.cut_answer(params)
            self.threads.note(params, retrying(self.harness, words_of(params["error"])))
        elif self._is_review(params) and not self.threads[self.state.main].turn:  # it will neither start nor end
            self.fail_turn(cause_of(params["error"]), words_of(params["error"]))

    def _settings_updated(self, params: Json) -> None:
        if self.threads.is_main(params):
            self._learn_settings(params["threadSettings"], params["threadSettings"].get("effort"))

    def _server_changed(self, params: Json) -> None:
        if params.get("threadId") in (None, self.state.main) or not self.state.main:  # sub-agents start their own
            server_changed(self.timeline, params)

    def _rerouted(self, params: Json) -> None:
        text = f"Codex switched from {params['fromModel']} to {params['toModel']}."
        self.threads.note(params, Notice("model_changed", text, level="warning"))
        if self.threads.is_main(params):
            self.state.rerouted_from = self.state.rerouted_from or self.timeline.facts.model
            self.timeline.learn(model=params["toModel"])
