"""Requests that Outrider itself puts to the person for one of its tools. The agent's protocol knows nothing of them."""

from actors.session.record import Record
from bus.messages import Ask, Message, Refusal, Secret
from wrappers.harness import Harness
from wrappers.timeline.items import ALLOW, DENY, Choice, Request
from wrappers.timeline.timeline import Timeline

PREFIX = "approval of tool "


class OpenApproval(Ask[int | None], frozen=True):
    """The result is the request's item, or None if the session may use the tool unasked."""

    tool: str
    key: str
    title: str
    text: Secret[str]  # such as the command of a job


class WithdrawApproval(Message, frozen=True):
    tool: str
    key: str


def open_approval(record: Record, timeline: Timeline, harness: Harness, message: OpenApproval) -> int | None:
    if record.run is None:
        raise Refusal("not_running", "The session's agent has ended.")
    if message.tool in record.allowed_tools or harness.ranking.rank({"mode": timeline.facts.mode}) == "full":
        return None
    always = Choice("always", f"Allow every {message.tool} for this session")
    request = Request(message.title, message.text, choices=(ALLOW, always, DENY))
    return timeline.put(key_for(message), request, lasting=True)  # a script may ask between turns


def withdraw_approvals(timeline: Timeline) -> None:
    """The calls that waited for them did not outlast the host."""
    for key in filter(tool_of, timeline.requests()):
        timeline.update(key, status="withdrawn")


def key_for(message: OpenApproval | WithdrawApproval) -> str:
    return f"{PREFIX}{message.tool} {message.key}"


def tool_of(key: str) -> str | None:
    """The tool whose approval is open under this key, if it is one of ours."""
    return key.removeprefix(PREFIX).partition(" ")[0] if key.startswith(PREFIX) else None
