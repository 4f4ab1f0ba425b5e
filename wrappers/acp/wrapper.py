"""The client's side of ACP version 1: the handshake and the turn."""

from base64 import b64encode
from typing import Any, ClassVar

from msgspec.structs import replace

from wrappers.acp.content import string, usage_of
from wrappers.acp.requests import RequestHandler, request_key
from wrappers.acp.state import AcpState, State
from wrappers.acp.updates import tool_key
from wrappers.channel import SERVER, url_of
from wrappers.failures import Cause, cause_of_status
from wrappers.jsonrpc import CLIENT
from wrappers.prompt import Prompt
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.charges import Charge
from wrappers.timeline.items import Notice, Usage
from wrappers.wrapper import WRONG_SHAPE, Json

PROTOCOL_VERSION = 1
CLIENT_CAPABILITIES: Json = {"elicitation": {"form": {}}, "session": {"notices": {}}}
GREETING: Json = {"protocolVersion": PROTOCOL_VERSION, "clientCapabilities": CLIENT_CAPABILITIES, "clientInfo": CLIENT}
AUTH_REQUIRED = -32000
PROMPT = "session/prompt"
RESUMING = ("session/resume", "session/load")
CHOOSING_MODEL = ("session/set_config_option", "session/set_model")
CONFIGURING = (*CHOOSING_MODEL, "session/set_mode")
STOPPED_EARLY = {
    "max_tokens": "The answer was cut short at the model's token limit.",
    "max_turn_requests": "The agent stopped at its limit of model calls for one turn.",
    "refusal": "The model refused to go on.",
}


class AcpWrapper(RequestHandler[State]):
    state_type: ClassVar[type[Any]] = AcpState
    channel_query: ClassVar[str] = "patience=50"
    """Fits our endpoint to the agent. ACP cannot set a tool's timeout, and MCP's SDK gives up after 60 seconds."""

    def on_notification(self, method: str, params: Json) -> None:
        if method == "session/update":
            self.on_update(params)
        elif method == "$/cancel_request":
            self.withdraw(request_key(params["requestId"]))
        else:
            self.timeline.count_unknown(method)

    def on_result(self, method: str, result: Any) -> None:
        try:
            self._on_result(method, result or {})
        except WRONG_SHAPE:  # nothing else would end the wait
            self.on_error(method, {"message": f"Its answer to {method} does not follow ACP."})
            raise

    def _on_result(self, method: str, result: Json) -> None:
        if method == PROMPT:
            self.saw()
            if not self.prompting:
                self.on_prompt_result(result)
        elif method == "initialize":
            self._open_session(result)
        elif method in CONFIGURING and self.timeline.facts.ready:
            self.assume_change()
            self.on_settings(result)
            self.configured()
        elif method in CHOOSING_MODEL:
            self.timeline.learn(model=self.start.model)
            self.on_settings(result)
            self.become_ready()
        else:
            resumed = (self.state.branch or self.start.conversation) if method in RESUMING else None
            self.state.session = resumed or string(result["sessionId"])
            self.timeline.learn(conversation=None if method == "session/new" else self.state.session)
            self.offer_settings(())  # those of an earlier run
            self.on_settings(result)
            self._choose_model(result)

    def on_error(self, method: str, error: Json) -> None:
        cause, detail = _cause(error), _detail(error)
        if method == PROMPT:
            if not self.prompting:
                self.on_prompt_error(cause, detail)
        elif self.start.branch and method in (*RESUMING, "session/fork") and cause == "error":
            self.cannot_branch(detail)
        elif method in RESUMING and cause == "error":
            self._start_afresh(detail)
        elif method in CONFIGURING and self.timeline.facts.ready:
            self.configured(detail)
        elif method in CHOOSING_MODEL:
            self.give_up(cause, f"It cannot use the model {self.start.model}: {detail}")
        else:
            self.give_up(cause, detail)

    # The handshake

    def greet(self) -> None:
        self.call("initialize", GREETING)

    def _open_session(self, greeting: Json) -> None:
        if greeting["protocolVersion"] != PROTOCOL_VERSION:
            self.give_up("error", f"It speaks ACP version {greeting['protocolVersion']}, and Outrider version 1.")
            return
        offered = greeting.get("agentCapabilities") or {}
        resumes, forks = (
            (offered.get("sessionCapabilities") or {}).get(name) is not None for name in ("resume", "fork")
        )
        capabilities = replace(
            self.harness.capabilities,
            images=bool((offered.get("promptCapabilities") or {}).get("image")),
            resume=resumes or bool(offered.get("loadSession")),
            fork=forks,
            tools=bool(self.channel and (offered.get("mcpCapabilities") or {}).get("http")),
        )
        version = (greeting.get("agentInfo") or {}).get("version")
        self.timeline.learn(capabilities=capabilities, version=string(version) if version else None)
        if self.start.branch:
            self.open_branch(self.start.branch)
        elif self.start.conversation and capabilities.resume:
            self._request_session("session/resume" if resumes else "session/load", sessionId=self.start.conversation)
        elif not capabilities.resume and (self.start.conversation or self.timeline.state.turns):
            self._start_afresh("It does not resume conversations.")
        else:
            self._request_session("session/new")

    def open_branch(self, source: Anchor) -> None:
        assert source.conversation
        self._request_session("session/fork", sessionId=source.conversation)

    def resume_branch(self, conversation: str) -> None:
        """Open a branch that was made by other means."""
        self.state.branch = conversation
        self._request_session("session/resume", sessionId=conversation)

    def cannot_branch(self, detail: str) -> None:
        self.give_up("error", f"It could not copy the earlier conversation. {detail}")

    def _start_afresh(self, reason: str) -> None:
        self.note_not_resumed(reason)
        self._request_session("session/new")

    def _request_session(self, method: str, **params: str) -> None:
        self.call(method, {**params, "cwd": self.start.cwd, "mcpServers": self.servers()})

    def servers(self) -> list[Json]:
        """The MCP servers that the agent adds to its own."""
        if not (self.channel and self.timeline.facts.capabilities.tools):
            return []
        url = f"{url_of(self.channel)}?{self.channel_query}"
        headers = [{"name": "Authorization", "value": f"Bearer {self.channel.token}"}]
        return [{"type": "http", "name": SERVER, "url": url, "headers": headers}]

    def _choose_model(self, session: Json) -> None:
        model = self.start.model
        self.timeline.state.settings.defaults.setdefault("model", self.timeline.facts.model)
        option = next((o for o in session.get("configOptions") or () if o.get("category") == "model"), None)
        if model is None:
            self.become_ready()
        elif option:
            self.call_in_session("session/set_config_option", configId=option["id"], value=model)
        elif session.get("models"):
            self.call_in_session("session/set_model", modelId=model)
        else:
            self.give_up("error", f"It cannot use the model {model}: it offers no choice of model.")

    def configure(self, setting: str, value: str) -> None:
        if config_id := self.state.config_ids.get(setting):
            self.call_in_session("session/set_config_option", configId=config_id, value=value)
        elif any(offer.id == setting for offer in self.timeline.state.settings.offers):
            self.call_in_session(f"session/set_{setting}", **{f"{setting}Id": value})  # model or mode
        else:
            super().configure(setting, value)

    def become_ready(self) -> None:
        self.timeline.learn(ready=True)

    def call_in_session(self, method: str, **params: Any) -> None:
        self.call(method, {"sessionId": self.state.session, **params})

    # The turn

    @property
    def prompting(self) -> bool:
        return PROMPT in self.state.calls.values()

    def prompt(self, prompt: Prompt) -> None:
        blocks = [{"type": "text", "text": prompt.text}] if prompt.text else []
        for image in prompt.images:
            blocks.append({"type": "image", "mimeType": image.media_type, "data": b64encode(image.data).decode()})
        self.call_in_session(PROMPT, prompt=blocks)

    def interrupt(self) -> None:
        self.state.interrupting = True
        self.cancel()
        self.withdraw_all()

    def cancel(self) -> None:
        self.notify("session/cancel", {"sessionId": self.state.session})

    def on_prompt_result(self, result: Json) -> None:
        usage = self.usage(result["usage"]) if result.get("usage") else None
        if usage:
            self.saw("usage")
        self.charge_turn(usage)
        self.finish_turn(result["stopReason"], usage)

    def on_prompt_error(self, cause: Cause, detail: str) -> None:
        self.charge_turn(None)
        self.finish_turn("error", None, (cause, detail))

    def charge_turn(self, usage: Usage | None) -> None:
        """The cost is the conversation's so far. Whether that starts anew on resuming is up to the agent."""
        timeline, now, before = self.timeline, self.state.cost, self.state.cost_charged
        if before is None and not (self.start.conversation or self.start.branch):
            before = 0.0
        self.state.cost_charged = now
        cost = now - before if now is not None and before is not None and now > before else None
        if (started := timeline.state.turn_started) is not None:
            key, facts = f"{self.state.session}/{started}/{self.state.last_call}", timeline.facts
            turn = Charge(
                key, timeline.now, self.state.session, facts.model, facts.effort, request=False, since=started
            )
            timeline.charge(replace(turn, cost_usd=cost).of(usage or Usage()))

    def usage(self, reported: Json) -> Usage:
        return usage_of(reported)

    def finish_turn(self, stop_reason: str, usage: Usage | None, failure: tuple[Cause, str] | None = None) -> None:
        self.withdraw_all()
        for call in self.state.denied:
            self.timeline.update(tool_key(call), status="denied")
        if self.state.interrupting or stop_reason == "cancelled":  # some agents report a cancelled turn otherwise
            self.timeline.end_turn("interrupted", usage=usage)
        elif failure:
            self.fail_turn(*failure, usage=usage)
        else:
            if stop_reason in STOPPED_EARLY:
                self.end_text("interrupted")
                self.timeline.add(Notice(stop_reason, STOPPED_EARLY[stop_reason], level="warning"))
            self.timeline.end_turn("completed", usage=usage)
        self.state.interrupting = False
        self.state.denied.clear()
        self.state.finished.clear()


def _cause(error: Json) -> Cause:
    """Some agents pass the model provider's HTTP status on as the error's code."""
    code = error.get("code")
    return "not_logged_in" if code == AUTH_REQUIRED else cause_of_status(code if isinstance(code, int) else None)


def _detail(error: Json) -> str:
    data = error.get("data")
    more = data.get("details") or data.get("message") if isinstance(data, dict) else data
    return ": ".join(part for part in (error.get("message"), more) if part and isinstance(part, str))
