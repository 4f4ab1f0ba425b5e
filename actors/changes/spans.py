"""Finds the snapshots between which a turn, or a whole session, made its changes."""

import os

from actors.branching.points import ended_turn
from actors.changes.messages import Span
from actors.session.chronicle import Chronicle
from bus.messages import Refusal


def find_span(chronicle: Chronicle, number: int | None) -> Span | None:
    folder, timeline = chronicle.conversation.record.cwd, chronicle.conversation.timeline
    state, running = timeline.state.snapshots, timeline.in_turn and number in (None, timeline.state.turns)

    def required(snapshot: str | None) -> str:
        if snapshot is None:
            what = "this session" if number is None else f"turn {number}"
            raise Refusal("no_snapshot", f"The changes of {what} were not recorded. {state.problem or ''}".strip())
        return snapshot

    if number is None and state.first:
        return Span(folder, state.first, None if os.path.isdir(folder) else state.latest)
    if (running and state.due and not state.problem) or (number is None and not timeline.state.turns):
        return None
    if number is None or running:
        return Span(folder, required(state.latest))
    turn = ended_turn(chronicle, number)
    old = required(turn.snapshot)
    if any(ended.id == turn.id for ended in state.ended):
        return Span(folder, old)
    return Span(folder, old, required(turn.changes.snapshot)) if turn.changes else None
