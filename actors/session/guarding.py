"""A session's part in the guard's responses: it tells of them, and is parked if it is stopped too often."""

from actors.guard.messages import Intervene
from actors.session.conversation import Conversation
from actors.session.record import Record
from bus.messages import Refusal
from wrappers.timeline.items import Notice

STOPS_TO_PARK = 3
STOPS_COUNT_FOR_MS = 3_600_000
UNPARK = "Unpark it under Limits on the page, or with `outrider guard unpark SESSION`."


def note_intervention(conversation: Conversation, message: Intervene) -> None:
    """A stop is told once the agent has ended, after its last words. Nothing is told twice in a run."""
    run, code = conversation.record.run, f"{message.verb} {message.cause}"
    if run is None or run.number != message.run or run.ending or code in run.guard_told:
        return
    run.guard_told.append(code)
    if message.verb == "stop":
        run.ending, run.runaway = "runaway", message.figures
        return
    if message.verb == "suspend":
        text = f"The guard suspended this session's processes at {message.figures}."
        notice = Notice("guard_suspended", text, "They go on whenever Outrider has caught up.", "warning")
    else:
        hint = "High CPU stops nothing." if message.cause == "cpu" else "They are stopped if this keeps growing."
        notice = Notice("guard_warning", f"This session's processes use {message.figures}.", hint, "warning")
    conversation.timeline.add(notice)
    conversation.timeline.raise_alert(by_guard=True)


def conclude_runaway(conversation: Conversation, figures: str) -> None:
    record, timeline = conversation.record, conversation.timeline
    record.guard_stops = [*(at for at in record.guard_stops if timeline.now - at < STOPS_COUNT_FOR_MS), timeline.now]
    text = f"The guard stopped this session's processes at {figures}."
    record.parked = len(record.guard_stops) >= STOPS_TO_PARK
    if record.parked:
        hint = f"That makes {STOPS_TO_PARK} stops in an hour, so it is parked. {UNPARK}"
        timeline.add(Notice("guard_parked", text, hint, "error"))
    else:
        hint = "Send a prompt to resume." if record.mode == "chat" else "Resume it to go on."
        timeline.add(Notice("guard_stopped", text, hint, "error"))
    timeline.end_turn("interrupted", final=True)
    timeline.raise_alert(by_guard=True)
    conversation.pause_queue()


def check_not_parked(record: Record) -> None:
    if record.parked:
        raise Refusal("parked", f"The guard has parked this session. {UNPARK}")
