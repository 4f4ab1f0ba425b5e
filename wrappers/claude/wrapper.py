"""Claude Code's stream-json protocol: the handshake, turns and control requests."""

import base64
import uuid
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from wrappers.claude import anchors, compaction, permissions
from wrappers.claude.charges import Meter, usage_of
from wrappers.claude.content import Content
from wrappers.claude.extensions import Extensions
from wrappers.claude.limits import limits_changed
from wrappers.claude.notices import QUIET_SYSTEM, QUIET_TYPES, SYSTEM_NOTICES
from wrappers.claude.settings import FLAGS, control_for, learn_style_and_tier, objection, offers, rules_of
from wrappers.claude.state import ClaudeState
from wrappers.claude.tasks import TASK_RECORDS
from wrappers.failures import Cause, cause_of_status, retrying
from wrappers.harness import Harness, Start
from wrappers.prompt import Prompt
from wrappers.timeline.items import Answer, Notice
from wrappers.timeline.memory import learn_memory
from wrappers.timeline.retraction import retract
from wrappers.timeline.tasks import Task
from wrappers.timeline.timeline import Timeline
from wrappers.timeline.untrusted import checked
from wrappers.wrapper import WRONG_SHAPE, Json, Wrapper

MODES_THAT_ASK = (None, "default", "manual", "plan")
CHANGES = ("set_model", "apply_flag_settings", "set_permission_mode")
NO_SUCH_CONVERSATION = "No conversation found"
CONTENT_TYPES = frozenset({"stream_event", "assistant", "user"})


class ClaudeWrapper(Wrapper[ClaudeState]):
    state_type = ClaudeState

    def __init__(self, harness: Harness, start: Start, timeline: Timeline, state: ClaudeState) -> None:
        super().__init__(harness, start, timeline, state)
        self._meter = Meter(timeline, state)
        self._content = Content(timeline, state, start.cwd)
        self._extensions = Extensions(timeline, state)
        self._messages: list[str] = []
        self._readers: dict[str, Callable[[Json], None]] = {
            "stream_event": self._content.stream_event,
            "assistant": self._content.assistant,
            "user": self._content.user,
            "system": self._system,
            "result": self._result,
            "control_request": self._request,
            "control_cancel_request": self._request_withdrawn,
            "control_response": self._response,
            "command_lifecycle": self._lifecycle,
            "rate_limit_event": partial(limits_changed, timeline, state),
            "conversation_reset": self._reset,
        }

    # From the session

    def greet(self) -> None:
        self._control("initialize", forwardSubagentText=True)  # else one in the foreground shows only its calls
        self._control("get_settings")

    def prompt(self, prompt: Prompt) -> None:
        self.state.stopping = False
        # "later" keeps it out of a turn that Claude has just started by itself.
        self.state.prompt_uuid = self._send(prompt, priority="later")
        self.state.prompt_waits = True

    def steer(self, prompt: Prompt) -> None:
        # Claude drops a message whose uuid it has seen, and a steer that fails is sent again under its own id.
        attempt = replace(prompt, id=f"{prompt.id}-{self.timeline.state.last_id}")
        self.state.steers[self._send(attempt)] = prompt.id
        self.steer_sent(prompt.id)

    def stop_task(self, task: Task) -> None:
        self._control("stop_task", task_id=task.id)

    def background_task(self, task: Task) -> None:
        for key, call in self.timeline.state.open.items():
            if call.id == task.item:
                self._control("background_tasks", tool_use_id=key)

    def interrupt(self) -> None:
        self.state.stopping = True
        self._control("interrupt", cancel_queued=True)

    def respond(self, key: str, answer: Answer) -> None:
        response = permissions.response_for(self.state.asked[key], answer)
        asked = self.state.asked.pop(key)
        if response.get("behavior") == "deny":
            self.state.denied.add(str(asked["tool_use_id"]))
        self._answer(key, subtype="success", response=response)

    def configure(self, setting: str, value: str) -> None:
        if refusal := objection(self.state, setting, value):
            self.configured(refusal)
        else:
            self._change(setting, value)

    def unset(self, setting: str) -> None:
        """Null lifts the style or the tier. Of the others it would ignore what the person's settings name."""
        flags = dict.fromkeys(FLAGS) | {"effort": self.state.configured_effort}
        before = flags.get(setting, self.timeline.state.settings.defaults.get(setting))
        self._change(setting, before or ("default" if setting == "mode" else None))

    def _change(self, setting: str, value: str | None) -> None:
        subtype, fields = control_for(setting, value)
        self._control(subtype, **fields)

    def rename(self, title: str) -> None:
        self._control("rename_session", title=title, source="host")  # the default says that claude.ai chose it

    def has_schedule(self) -> bool:
        return bool(self.state.cron_jobs)

    def read_rules(self) -> None:
        self._control("list_permission_rules")

    def _send(self, prompt: Prompt, **fields: str) -> str:
        content: list[Json] = [
            {
                "type": "image",
                "source": {
                    "type": "base64",
                    "media_type": image.media_type,
                    "data": base64.b64encode(image.data).decode(),
                },
            }
            for image in prompt.images
        ]
        if prompt.text.strip():
            content.append({"type": "text", "text": prompt.text})
        identity = str(uuid.uuid5(uuid.NAMESPACE_OID, prompt.id))
        message = {"role": "user", "content": content if prompt.images else prompt.text}
        self.write({"type": "user", "uuid": identity, "message": message, "parent_tool_use_id": None, **fields})
        return identity

    def _control(self, subtype: str, **fields: object) -> None:
        self.state.last_control += 1
        request_id = f"outrider-{self.state.last_control}"
        self.state.controls[request_id] = subtype
        self.write({"type": "control_request", "request_id": request_id, "request": {"subtype": subtype, **fields}})

    def _answer(self, request_id: str, **response: object) -> None:
        self.write({"type": "control_response", "response": {"request_id": request_id, **response}})

    # From Claude

    def feed(self, lines: Iterable[bytes]) -> None:
        super().feed(lines)
        self._advance_tip()

    def receive(self, record: Json) -> None:
        kind = record["type"]
        if retracted := record.get("retracted_message_uuids") or record.get("supersedes"):
            retract(self.timeline, retracted)
        if kind in CONTENT_TYPES:
            self._readers[kind](record)
            # The main agent's messages have the ids under which Claude stores them, as has a prompt that is answered.
            message = self.state.heard_uuid if kind == "stream_event" else record.get("uuid")
            if type(message) is str and self.state.working and not record.get("parent_tool_use_id"):
                self._messages.append(message)
                self.state.heard_uuid = None
        elif read := self._readers.get(kind):
            self._advance_tip()
            read(record)
            tip = self.timeline.state.tip
            if kind == "result" and tip and tip.at and tip.conversation == self.timeline.facts.conversation:
                self.timeline.state.tip = replace(tip, at=anchors.newest(tip.at))
        elif kind not in QUIET_TYPES:
            self.timeline.count_unknown(str(kind))

    def _advance_tip(self) -> None:
        """Once for a stretch of messages, since doing it for each would cost as much as reading them."""
        if self._messages and (conversation := self.timeline.facts.conversation):
            self.timeline.reach(conversation, anchors.advanced(self.timeline.state.tip, self._messages))
        self._messages.clear()

    def _system(self, record: Json) -> None:
        timeline, subtype = self.timeline, record["subtype"]
        if subtype in TASK_RECORDS:
            TASK_RECORDS[subtype](timeline, record)
            self._meter.note_tasks()
        if subtype == "session_state_changed":
            timeline.learn(busy=record["state"] != "idle")
        elif subtype == "init":  # opens every turn, also one that a finished background task starts
            self.state.working = True
            timeline.begin_turn()
            self.state.unsettled_since = self.state.unsettled_since or timeline.state.turn_started
            timeline.learn(conversation=record["session_id"], model=record["model"], mode=record["permissionMode"])
            learn_memory(timeline, (record.get("memory_paths") or {}).values())
            learn_style_and_tier(self.state, record)
            self.offer_settings(offers(self.state, timeline.facts.model))
            self._extensions.turn_began(record)
            self._check_servers()
        elif subtype == "commands_changed":
            self._extensions.commands_listed(record)
        elif subtype == "status":
            if "permissionMode" in record:
                timeline.learn(mode=record["permissionMode"])
            compaction.status_changed(timeline, self.state, record)
        elif subtype == "compact_boundary":
            compaction.boundary_reached(timeline, self.state, record)
        elif subtype == "api_retry":
            cause = f"HTTP {record['error_status']}" if record.get("error_status") else "no answer"
            timeline.add(retrying(self.harness, f"{cause}, attempt {record['attempt']} of {record['max_retries']}"))
        elif subtype in SYSTEM_NOTICES:
            timeline.add(SYSTEM_NOTICES[subtype](record))
            if record.get("scope") != "local":  # which is one answer of a sub-agent
                timeline.learn(model=record.get("fallback_model", timeline.facts.model))
        elif subtype not in QUIET_SYSTEM and subtype not in TASK_RECORDS:
            timeline.count_unknown(f"system/{subtype}")

    def _result(self, record: Json) -> None:
        timeline = self.timeline
        detail = str(record.get("result") or "\n".join(record.get("errors", ())))
        if not timeline.facts.ready:
            return self._refused_to_start(detail)
        self.state.working = False
        usage = usage_of(record.get("usage") or {})
        if str(record.get("terminal_reason")).startswith("aborted") or (
            self.state.only_compacts and self.state.stopping
        ):
            timeline.end_turn("interrupted", usage=usage)
        elif record.get("is_error"):
            self.fail_turn(self._cause(record.get("api_error_status")), detail, usage)
        elif usage.output or not (self.state.prompt_waits and "origin" in record):
            # On resuming, it first passes over each task that it has lost, in an empty turn that is not the prompt's.
            timeline.end_turn("completed", usage=usage)
        self.state.api_error = self.state.compacted = None
        self.state.only_compacts = self.state.stopping = False
        self._check_servers()
        self._meter.settle(record)
        window = (record.get("modelUsage") or {}).get(timeline.facts.model, {}).get("contextWindow")
        return timeline.learn(cost_usd=record.get("total_cost_usd"), context_size=window or timeline.facts.context_size)

    def _check_servers(self) -> None:
        if self.state.servers_in_doubt:
            self._control("mcp_status")

    def _cause(self, status: int | None) -> Cause:
        if self.state.api_error == "authentication_failed" and status is None:
            return "not_logged_in"
        if self.state.api_error == "rate_limit" and self.state.quota_spent:
            return "quota_spent"
        return "credit_spent" if self.state.api_error == "billing_error" else cause_of_status(status)

    def quota_resets_at(self) -> int | None:
        return self.state.quota_resets_at

    def _refused_to_start(self, detail: str) -> None:
        if NO_SUCH_CONVERSATION in detail:
            self.timeline.lose_context()
            detail += "\nThe next prompt starts a new conversation, without the earlier context."
        self.give_up("error", detail)

    def _response(self, record: Json) -> None:
        response = record["response"]
        subtype, result = self.state.controls.pop(response["request_id"]), response.get("response") or {}
        if subtype == "initialize":
            self.timeline.learn(version=result.get("claude_code_version"), mode=result.get("current_permission_mode"))
            self.state.models = checked(result.get("models") or [], list[Json])
            learn_style_and_tier(self.state, result)
            self._extensions.commands_listed(result)
        elif subtype == "rename_session":
            self.renamed(response.get("error"))
        elif subtype == "list_permission_rules":
            self.rules = response.get("error") or rules_of(result["state"])
        elif subtype == "mcp_status" and "mcpServers" in result:
            self._extensions.servers_listed(result["mcpServers"])
        elif subtype == "get_settings" and self.timeline.facts.ready:
            self._read_back(result)
        elif subtype == "get_settings":
            self._settle_mode(result)
        elif subtype in CHANGES and self.timeline.facts.ready:
            self._changed(subtype, response)
        elif subtype == "set_permission_mode" and response["subtype"] == "error":
            self.give_up("error", f"It could not be made to ask before it acts: {response.get('error')}")
        elif subtype == "set_permission_mode":
            self.timeline.learn(ready=True, mode=result.get("mode"))

    def _changed(self, subtype: str, response: Json) -> None:
        if response["subtype"] == "error":
            self.configured(str(response.get("error")))
        elif subtype == "set_permission_mode":
            self.configured()
            self.timeline.learn(mode=response["response"]["mode"])
        else:
            self._control("initialize")  # which may be repeated, and alone tells the style and tier between turns
            self._control("get_settings")

    def _read_back(self, settings: Json) -> None:
        """Claude reports success for any effort, so only this shows whether it took one."""
        change, effort = self.timeline.state.settings.sent, settings.get("applied", {}).get("effort")
        ignored = change and change.id == "effort" and change.value not in (None, effort)
        if change and change.value == "fast" and self.state.tier == "standard":
            text = "Claude Code keeps fast mode off with this model or account. It comes on once it is available."
            self.timeline.add(Notice("setting_dormant", text, level="warning"))
        self.configured(f"Its effort with this model is {effort or 'not adjustable'}." if ignored else None)
        self._learn_applied(settings)

    def _learn_applied(self, settings: Json) -> None:
        applied = settings.get("applied", {})
        self.timeline.learn(model=applied.get("model"), effort=applied.get("effort"))
        self.offer_settings(offers(self.state, self.timeline.facts.model))

    def _settle_mode(self, settings: Json) -> None:
        """Keep a mode that the person configured. Otherwise Claude must ask, whatever its own default is."""
        self._learn_applied(settings)
        self.state.configured_effort = settings.get("effective", {}).get("effortLevel")
        chosen = settings.get("effective", {}).get("permissions", {}).get("defaultMode")
        if chosen or self.timeline.facts.mode in MODES_THAT_ASK:
            self.timeline.learn(ready=True)
        else:
            self._control("set_permission_mode", mode="default")

    def _request(self, record: Json) -> None:
        key, asked = record["request_id"], record["request"]
        with suppress(*WRONG_SHAPE):
            if self.channel and permissions.is_plan_mode_asking_for_ours(asked):
                self._answer(key, subtype="success", response=permissions.response_for(asked, Answer()))
                return
            if item := permissions.request_for(asked, self._asker(asked)):
                self.timeline.put(key, item, lasting=item.parent is not None)
                self.state.asked[key] = asked
                return
        self._answer(key, subtype="error", error="Outrider does not support this request")
        self.note_refused(f"control_request/{asked.get('subtype')}")

    def _asker(self, asked: Json) -> int | None:
        call = self.timeline.get(asked.get("tool_use_id", ""))
        if call and call.parent is not None:
            return call.parent
        return 0 if asked.get("agent_id") else None

    def _request_withdrawn(self, record: Json) -> None:
        self.state.asked.pop(record["request_id"], None)
        self.timeline.update(record["request_id"], status="withdrawn")

    def _lifecycle(self, record: Json) -> None:
        """A prompt that is interrupted before it starts gets no ``result``."""
        ours = record["command_uuid"] == self.state.prompt_uuid
        if ours:
            self.state.prompt_waits = record["state"] == "queued"
            self.state.heard_uuid = self.state.prompt_uuid if record["state"] == "started" else None
        if ours and record["state"] == "cancelled" and not self.state.working and self.timeline.in_turn:
            self.timeline.end_turn("interrupted")
        if record["state"] != "queued" and (steer := self.state.steers.pop(record["command_uuid"], None)):
            if record["state"] == "started":
                self.timeline.begin_turn()  # its own, if it came too late for the last
            if record["state"] in ("started", "completed"):
                self.steer_read(steer)
            else:
                self.steer_failed(steer, "Claude Code dropped it unread.")

    def _reset(self, record: Json) -> None:
        self.state.tasks.clear()
        self.timeline.lose_context()
        self.timeline.add(Notice("cleared", "Claude Code's context was cleared."))
