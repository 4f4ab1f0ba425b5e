"""Claude Code's own control requests, and the answers to them."""

import msgspec

from wrappers.claude.channel import OUR_TOOL
from wrappers.claude.tools import tool_call
from wrappers.forms import filled, questions_of
from wrappers.timeline.items import ALLOW, ANSWER_OR_DECLINE, DENY, Answer, Choice, Option, Question, Request
from wrappers.wrapper import InvalidAnswer, Json

ASK_TOOL, PLAN_TOOL = "AskUserQuestion", "ExitPlanMode"
TITLES = {"execute": "Run this command?", "edit": "Change this file?", "read": "Read this file?"}


def request_for(asked: Json, parent: int | None) -> Request | None:
    """Return None for a request that cannot be shown."""
    if asked["subtype"] == "can_use_tool":
        return _tool_request(asked, parent)
    if asked["subtype"] == "elicitation" and asked.get("mode", "form") == "form":
        form = asked.get("requested_schema", {})
        questions = questions_of(asked["message"], form.get("properties", {}), form.get("required", []))
        return Request(
            f"{asked['mcp_server_name']} asks: {asked['message']}", choices=ANSWER_OR_DECLINE, questions=questions
        )
    return None


def is_plan_mode_asking_for_ours(asked: Json) -> bool:
    """It asks despite our rule. Those of our tools that start work ask for themselves."""
    return (asked.get("tool_name"), asked.get("decision_reason_type")) == (OUR_TOOL, "mode")


def response_for(asked: Json, answer: Answer) -> Json:
    if asked["subtype"] == "can_use_tool":
        return _tool_response(asked, answer)
    if answer.reason:
        raise InvalidAnswer("A form cannot be declined with a reason. Decline it, then send a prompt.")
    if answer.decision == "deny":
        return {"action": "decline"}
    return {"action": "accept", "content": filled(asked.get("requested_schema", {}).get("properties", {}), answer)}


def _tool_request(asked: Json, parent: int | None) -> Request:
    name, arguments = asked["tool_name"], asked["input"]
    if name == ASK_TOOL:
        questions = tuple(_question(n, question) for n, question in enumerate(arguments["questions"], 1))
        return Request("Claude Code has a question", choices=ANSWER_OR_DECLINE, questions=questions, parent=parent)
    if name == PLAN_TOOL:
        return Request("Carry out this plan?", str(arguments.get("plan", "")), parent=parent)
    call = tool_call(name, arguments)
    grant = _lasting_grant(asked)
    choices = (ALLOW, Choice("always", _describe(grant)), DENY) if grant else (ALLOW, DENY)
    if call.category in TITLES:
        return Request(TITLES[call.category], call.title, call.diffs, choices, parent=parent)
    exact = msgspec.json.format(msgspec.json.encode(arguments)).decode()
    return Request(f"Use {name}?", exact, choices=choices, parent=parent)


def _tool_response(asked: Json, answer: Answer) -> Json:
    if answer.decision == "deny":
        return {"behavior": "deny", "message": answer.reason or "The user denied this."}
    response: Json = {"behavior": "allow", "updatedInput": asked["input"]}
    if asked["tool_name"] == ASK_TOOL:
        questions = enumerate(asked["input"]["questions"], 1)
        answers = {question["question"]: ", ".join(answer.answers[str(n)]) for n, question in questions}
        response["updatedInput"] = {**asked["input"], "answers": answers}
    if answer.decision == "always":
        response["updatedPermissions"] = _lasting_grant(asked)
    return response


def _question(number: int, question: Json) -> Question:
    options = tuple(Option(option["label"], option.get("description", "")) for option in question["options"])
    return Question(
        str(number), question["question"], question.get("header", ""), options, bool(question.get("multiSelect"))
    )


def _lasting_grant(asked: Json) -> list[Json]:
    """The narrowest of Claude's suggestions, kept to this session. As suggested, a rule is written into the project."""
    if asked.get("suppress_always_allow_rule"):
        return []
    suggestions = asked.get("permission_suggestions") or []
    for kind in ("addRules", "setMode"):
        if found := [
            each for each in suggestions if each["type"] == kind and each.get("mode") in (None, "acceptEdits")
        ]:
            return [{**suggestion, "destination": "session"} for suggestion in found]
    return []


def _describe(grant: list[Json]) -> str:
    rules = [
        rule.get("ruleContent") or rule["toolName"] for suggestion in grant for rule in suggestion.get("rules", ())
    ]
    return f"Allow {', '.join(rules) or 'all edits'} for this session"
