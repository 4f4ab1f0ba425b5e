"""Puts an ACP agent's requests to the person, and carries the answers back."""

import msgspec

from wrappers.acp.content import string
from wrappers.acp.state import Approval, Form, State
from wrappers.acp.updates import UpdateRenderer, tool_key
from wrappers.forms import filled, questions_of
from wrappers.jsonrpc import RequestId
from wrappers.timeline.items import ALLOW, ANSWER_OR_DECLINE, DENY, Answer, Choice, Request, Tool
from wrappers.wrapper import Json

CANCELLED = {"outcome": {"outcome": "cancelled"}}
TITLES = {"execute": "Run a command", "edit": "Change a file", "read": "Read a file", "fetch": "Fetch from the web"}


def request_key(request_id: RequestId) -> str:
    return f"request {request_id!r}"


def as_text(tool_input: Json) -> str:
    return msgspec.json.format(msgspec.json.encode(tool_input)).decode()


class RequestHandler(UpdateRenderer[State]):
    def on_request(self, request_id: RequestId, method: str, params: Json) -> None:
        if method == "session/request_permission":
            self.on_permission(request_id, params)
        elif method == "elicitation/create" and params["mode"] == "form":
            self._on_form(request_id, params)
        else:
            self.refuse(request_id, method)

    def on_permission(self, request_id: RequestId, params: Json) -> None:
        call = string(params["toolCall"]["toolCallId"])
        self.on_tool_call({**params["toolCall"], "status": "pending"})
        tool = self.timeline.get(tool_key(call))
        if not isinstance(tool, Tool):  # it came outside a turn
            self.reply(request_id, CANCELLED)
            return
        options = {option["kind"]: string(option["optionId"]) for option in reversed(params["options"])}
        # A denial is for this call only, so ``reject_always`` is never chosen.
        offered = {ALLOW: options.get("allow_once")}
        if always := self.always(tool, [option for option in params["options"] if option["kind"] == "allow_always"]):
            offered[Choice("always", string(always["name"]))] = string(always["optionId"])
        offered[DENY] = options.get("reject_once")
        request = Request(
            TITLES.get(tool.category, f"Use {tool.name}"),
            _subject(tool),
            tool.diffs,
            tuple(choice for choice, option in offered.items() if option is not None or choice is DENY),
        )
        by_decision = {str(choice.decision): option for choice, option in offered.items() if option is not None}
        self.saw("approvals")
        self._open(Approval(request_id, call, by_decision), request)

    def always(self, tool: Tool, options: list[Json]) -> Json | None:
        """Pick the option behind "always", with a name that says how far it reaches. ACP leaves that to the agent."""
        if not options:
            return None
        return {**options[0], "name": f"{options[0]['name']} ({self.harness.name} may keep this beyond this session)"}

    def _on_form(self, request_id: RequestId, params: Json) -> None:
        message, schema = string(params["message"]), params["requestedSchema"]
        fields = schema.get("properties") or {}
        questions = questions_of(message, fields, schema.get("required") or [])
        text = "" if any(question.text == message for question in questions) else message
        self.saw("questions")
        self._open(
            Form(request_id, fields), Request("Answer a question", text, choices=ANSWER_OR_DECLINE, questions=questions)
        )

    def _open(self, waiting: Approval | Form, request: Request) -> None:
        key = request_key(waiting.request_id)
        self.state.waiting[key] = waiting
        if self.state.interrupting:
            self.withdraw(key)
        else:
            self.end_text()
            self.timeline.put(key, request)

    def respond(self, key: str, answer: Answer) -> None:
        waiting = self.state.waiting[key]
        result: Json
        if isinstance(waiting, Form):
            declined = answer.decision == "deny"
            result = (
                {"action": "decline"} if declined else {"action": "accept", "content": filled(waiting.fields, answer)}
            )
        else:
            option = waiting.options.get(answer.decision)
            result = CANCELLED if option is None else {"outcome": {"outcome": "selected", "optionId": option}}
            if answer.decision == "deny":
                self.state.denied.add(waiting.call)
        del self.state.waiting[key]
        self.reply(waiting.request_id, result)

    def withdraw(self, key: str) -> None:
        """Answer a request as cancelled. An agent waits for that even after its turn has ended."""
        if waiting := self.state.waiting.pop(key, None):
            self.reply(waiting.request_id, {"action": "cancel"} if isinstance(waiting, Form) else CANCELLED)
            self.timeline.update(key, status="withdrawn")

    def withdraw_all(self) -> None:
        for key in list(self.state.waiting):
            self.withdraw(key)


def _subject(tool: Tool) -> str:
    """A title may be only a summary, and the person must see what would really happen."""
    if tool.diffs or not tool.input:
        return "\n".join(diff.path for diff in tool.diffs) or tool.title
    command = tool.input.get("command")
    return command if isinstance(command, str) else f"{tool.title}\n{as_text(tool.input)}"
