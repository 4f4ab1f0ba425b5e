"""Each kind of request from Codex: how it is put to the person, and how their answer is put to Codex.

"Always" never reaches beyond the session. Codex's wider choices write to its configuration, and are not offered.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import msgspec

from wrappers.codex.items import plain_command
from wrappers.forms import filled, questions_of
from wrappers.timeline.items import ALLOW, ANSWER_OR_DECLINE, DENY, Answer, Choice, Option, Question, Request
from wrappers.wrapper import Json

_DECISIONS = {"once": "accept", "always": "acceptForSession", "deny": "decline"}


class Kind(NamedTuple):
    ask: Callable[[Json], Request | None]
    """Given the request's parameters. None means that it cannot be shown, and is denied."""
    answer: Callable[[Json, Answer], Json]


def _ask_command(params: Json) -> Request:
    text = plain_command(params.get("command") or "")
    if network := params.get("networkApprovalContext"):
        title, scope = f"Connect to {network['host']}", "this host"
    elif params.get("kind") == "writeStdin":
        title, scope = "Type into a running command", "this input"
    else:
        title, scope = "Run a command", "this command"
    if params.get("cwd"):
        title += f" in {params['cwd']}"
    if params.get("additionalPermissions"):
        text += f"\n\nWith further permissions:\n{_spelt_out(params['additionalPermissions'])}"
    return Request(_with_reason(title, params), text, choices=_choices(scope))


def _ask_edit(params: Json) -> Request:
    scope = f"edits under {params['grantRoot']}" if params.get("grantRoot") else "edits to these files"
    return Request(_with_reason("Edit files", params), choices=_choices(scope))


def _decide(params: Json, answer: Answer) -> Json:
    return {"decision": _DECISIONS[answer.decision]}


def _ask_permissions(params: Json) -> Request:
    choices = (Choice("once", "Allow for this turn"), *_choices("them")[1:])
    return Request(_with_reason("Grant permissions", params), _spelt_out(params["permissions"]), choices=choices)


def _grant(params: Json, answer: Answer) -> Json:
    return {
        "permissions": {} if answer.decision == "deny" else params["permissions"],
        "scope": "session" if answer.decision == "always" else "turn",
    }


def _ask_questions(params: Json) -> Request:
    questions = tuple(
        Question(
            question["id"],
            question["question"],
            question["header"],
            tuple(Option(option["label"], option["description"]) for option in question.get("options") or ()),
            free_text=question.get("isOther", False) or not question.get("options"),
            secret=question.get("isSecret", False),
        )
        for question in params["questions"]
    )
    return Request("Codex has a question", choices=ANSWER_OR_DECLINE, questions=questions)


def asked_in_passing(message: Json) -> Request:
    """The questions of an asynchronous message, for which Codex does not wait."""
    questions = tuple(
        Question(str(number), question["title"], options=tuple(map(Option, question.get("options") or ())))
        for number, question in enumerate(message["questions"], 1)
    )
    return Request("Codex has a question", choices=ANSWER_OR_DECLINE, questions=questions, blocking=False)


def _answer_questions(params: Json, answer: Answer) -> Json:
    given = {} if answer.decision == "deny" else answer.answers
    return {"answers": {id: {"answers": answers} for id, answers in given.items()}}


def _ask_for_server(params: Json) -> Request | None:
    server, meta = params["serverName"], params.get("_meta") or {}
    if params["mode"] == "url":
        choices = (Choice("once", "I will open it"), DENY)
        return Request(f"{server} asks you to open a link: {params['message']}", params["url"], choices=choices)
    if params["mode"] != "form":
        return None
    form = params["requestedSchema"]
    if questions := questions_of(params["message"], form["properties"], form.get("required") or []):
        return Request(f"{server} asks: {params['message']}", choices=ANSWER_OR_DECLINE, questions=questions)
    if meta.get("codex_approval_kind") != "mcp_tool_call":
        return Request(f"{server} asks: {params['message']}")
    offered = _choices("this tool") if "session" in meta.get("persist", ()) else (ALLOW, DENY)
    return Request(params["message"], _spelt_out(meta.get("tool_params") or {}), choices=offered)


def _answer_server(params: Json, answer: Answer) -> Json:
    if answer.decision == "deny":
        return {"action": "decline"}
    content = filled(params["requestedSchema"]["properties"], answer) if params["mode"] == "form" else None
    meta = {"persist": "session"} if answer.decision == "always" else None
    return {"action": "accept", "content": content, "_meta": meta}


def _choices(scope: str) -> tuple[Choice, ...]:
    return ALLOW, Choice("always", f"Allow {scope} for this session"), DENY


def _with_reason(title: str, params: Json) -> str:
    return f"{title}: {params['reason']}" if params.get("reason") else title


def _spelt_out(fields: Json) -> str:
    return "\n".join(f"{name}: {_value_text(value)}" for name, value in fields.items() if value is not None)


def _value_text(value: Any) -> str:
    return value if isinstance(value, str) else msgspec.json.encode(value).decode()


KINDS = {
    "item/commandExecution/requestApproval": Kind(_ask_command, _decide),
    "item/fileChange/requestApproval": Kind(_ask_edit, _decide),
    "item/permissions/requestApproval": Kind(_ask_permissions, _grant),
    "item/tool/requestUserInput": Kind(_ask_questions, _answer_questions),
    "mcpServer/elicitation/request": Kind(_ask_for_server, _answer_server),
}
