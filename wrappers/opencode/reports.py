"""What our plugin reports of compactions, removed messages and model requests, of which ACP says nothing."""

import msgspec

from wrappers.acp.content import string
from wrappers.opencode.charges import charge_of
from wrappers.opencode.parts import Message
from wrappers.opencode.state import OpenCodeState
from wrappers.timeline.compaction import COMPACTION
from wrappers.timeline.items import Compaction, Notice
from wrappers.timeline.retraction import retract
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json

PREFIX = "_outrider/"


def take_report(timeline: Timeline, state: OpenCodeState, method: str, report: Json) -> None:
    sub_agent = report["sessionID"] != state.session
    match method.removeprefix(PREFIX):
        case "spent":
            if charge := charge_of(msgspec.convert(report["message"], Message), state.session, sub_agent=sub_agent):
                timeline.charge(charge)
        case _ if sub_agent:
            pass
        case "removed":
            retract(timeline, report["sources"])
        case "compacting" if timeline.in_turn and COMPACTION not in timeline:
            used = timeline.facts.context_used
            timeline.put(COMPACTION, Compaction("auto" if report["auto"] else "manual", tokens_before=used))
        case "summarising":
            if report["messageID"] != state.summary and timeline.in_turn and COMPACTION not in timeline:
                _take_up_again(timeline, state)
            state.summary = string(report["messageID"])
            if (error := report.get("error")) and not state.interrupting:
                timeline.update(COMPACTION, status="failed", error=error["data"].get("message") or error["name"])
        case "summary":
            timeline.update(COMPACTION, text=report["text"])
        case "compacted":
            timeline.update(COMPACTION, status="done")


def _take_up_again(timeline: Timeline, state: OpenCodeState) -> None:
    if not state.asked_to_compact:
        text = "OpenCode takes up the compaction that it did not finish, and may not answer this prompt."
        timeline.add(Notice("compaction_resumed", text, "If it does not, send the prompt again.", "warning"))
    timeline.put(COMPACTION, Compaction(tokens_before=timeline.facts.context_used))
