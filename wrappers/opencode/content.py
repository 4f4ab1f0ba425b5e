"""OpenCode's own shapes in the timeline's words."""

from msgspec import convert
from msgspec.structs import replace

from wrappers.acp.content import as_web_search, count, string
from wrappers.acp.requests import as_text
from wrappers.channel import SERVER, as_ours
from wrappers.opencode.channel import OUR_TOOL
from wrappers.opencode.state import Totals
from wrappers.timeline.diffs import diff_between
from wrappers.timeline.health import NEEDS_LOGIN, Fault, fault
from wrappers.timeline.items import (
    ALLOW,
    ANSWER_OR_DECLINE,
    DENY,
    Choice,
    Diff,
    Option,
    Question,
    Request,
    SubAgent,
    Tool,
)
from wrappers.wrapper import Json

_TITLES = {
    "bash": "Run a command",
    "edit": "Change a file",
    "read": "Read a file",
    "webfetch": "Fetch from the web",
    "external_directory": "Reach outside the project folder",
    "doom_loop": "Repeat the same call again",
}
_EVERYTHING = {"bash": "all commands", "edit": "all edits", "read": "all reads"}


def approval_of(asked: Json) -> Request:
    permission, details = string(asked["permission"]), asked.get("metadata") or {}
    title = _TITLES.get(permission, f"Use {permission}")
    diffs = _diffs_of(details)
    text = "\n".join(diff.path for diff in diffs) or "\n".join(asked["patterns"])
    if permission in ("bash", "external_directory"):
        text = string(details.get("command") or details.get("filepath") or text)
    elif details and not diffs:
        text += f"\n{as_text(details)}"
    always = []
    if patterns := asked.get("always"):
        reach = _EVERYTHING.get(permission, f"every use of {permission}") if "*" in patterns else ", ".join(patterns)
        always = [Choice("always", f"Allow {reach} for this session")]
    return Request(title, text, diffs, (ALLOW, *always, DENY))


def questions_of(asked: Json) -> Request:
    questions = tuple(
        Question(
            id=str(number),
            text=string(question["question"]),
            header=string(question.get("header", "")),
            options=convert(question["options"], tuple[Option, ...]),
            multiple=bool(question.get("multiple")),
            free_text=question.get("custom") is not False,
        )
        for number, question in enumerate(asked["questions"], 1)
    )
    return Request("Answer a question", choices=ANSWER_OR_DECLINE, questions=questions)


def refined(tool: Tool, details: Json) -> Tool:
    """Add what ACP has no words for."""
    if tool.name == "task":
        tool = _as_task(tool, details)
    elif tool.name in (OUR_TOOL, SERVER):
        return as_ours(tool)
    elif tool.name == "websearch":
        tool = as_web_search(tool)
    return _with_details(tool, details) if tool.status == "done" else tool


def sub_agent_of(details: Json) -> SubAgent | None:
    if "sessionId" not in details:
        return None
    model = details.get("model")
    return SubAgent(string(details["sessionId"]), "{providerID}/{modelID}".format_map(model) if model else None)


def _as_task(tool: Tool, details: Json) -> Tool:
    title = string((tool.input or {}).get("description") or tool.title)
    tool = replace(tool, title=title, category="agent", agent=sub_agent_of(details) or tool.agent)
    if tool.status == "done" and details.get("background"):  # only a launch receipt
        return replace(tool, status="no_result")
    _, tagged, rest = tool.text.partition("<task_result>")
    return replace(tool, text=rest.rpartition("</task_result>")[0].strip()) if tagged else tool


def _with_details(tool: Tool, details: Json) -> Tool:
    """Add what only a finished tool call's metadata holds."""
    diffs = _diffs_of(details)
    if not diffs and tool.name == "write" and tool.input and details.get("exists") is False:
        diffs = (diff_between(string(details["filepath"]), "", tool.input["content"]),)
    diffs = diffs or tool.diffs
    title = ", ".join(diff.path for diff in diffs) or tool.title
    return replace(tool, title=title, diffs=diffs, exit_code=count(details.get("exit")))


def totals_of(sessions: list[Json], start: Totals | None = None) -> Totals:
    tokens, cost = (start.tokens, start.cost) if start else ((0,) * 5, 0.0)
    for session in sessions:
        if used := session.get("tokens"):
            spent = (used["input"], used["cache"]["read"], used["cache"]["write"], used["output"], used["reasoning"])
            tokens = tuple(so_far + int(more) for so_far, more in zip(tokens, spent, strict=True))
        cost += session.get("cost", 0)
    return Totals(tokens, cost)


def _diffs_of(details: Json) -> tuple[Diff, ...]:
    if files := details.get("files"):
        return tuple(_diff(file.get("movePath") or file["filePath"], file["patch"]) for file in files)
    if edited := details.get("filediff"):
        return (_diff(edited["file"], edited["patch"]),)
    return (_diff(details["filepath"], details["diff"]),) if "diff" in details and "filepath" in details else ()


def _diff(path: str, unified: str) -> Diff:
    _, first_hunk, rest = unified.partition("\n@@")
    return Diff(string(path), (first_hunk + rest).strip("\n"))


def faults_of(servers: Json) -> list[Fault]:
    return [
        fault("mcp_server", name, NEEDS_LOGIN if server["status"] == "needs_auth" else server.get("error"))
        for name, server in servers.items()
        if server["status"] in ("failed", "needs_auth", "needs_client_registration")
    ]
