"""A fork is a new session with a copy of the timeline, whose agent branches from the source's conversation."""

from actors.branching.messages import ForkPlan
from actors.branching.points import (
    Cut,
    cut_before,
    ended_turn,
    prompt_id_at,
    require,
    require_chat,
    require_none_staged,
    to_hand_back,
)
from actors.branching.shapes import ForkOrigin
from actors.clock import now
from actors.journal.messages import CopyItems
from actors.machine import Machine
from actors.session.chronicle import Chronicle
from actors.session.driver import Driver
from actors.session.record import Record
from actors.session.stream import new_epoch
from bus.messages import Refusal
from wrappers.timeline.items import Notice
from wrappers.timeline.settings import SettingsState
from wrappers.timeline.snapshots import SnapshotState
from wrappers.timeline.state import TimelineState

TITLE_KEPT = 100


def plan_fork(chronicle: Chronicle, machine: Machine, turn: int | None) -> ForkPlan:
    record, timeline = chronicle.conversation.record, chronicle.conversation.timeline
    source = chronicle.commit(save=True)  # the journal copies what it has
    require("fork", record, machine, "cannot fork a conversation.")
    if turn is not None:
        require("fork_at", record, machine, "can only fork a whole conversation.")
    require_chat(record)
    require_none_staged(record)
    turns, cut = _cut(chronicle, turn)
    last_item = cut.first_item - 1
    settings = timeline.state.settings
    state = TimelineState(
        last_id=last_item,
        turns=turns,
        tip=cut.anchor,
        open={key: item for key, item in timeline.open_items().items() if item.id <= last_item},
        snapshots=SnapshotState(first=timeline.state.snapshots.first),
        settings=SettingsState(
            due=settings.due,
            sent=settings.sent,
            chosen=settings.chosen,
            defaults=settings.defaults,
            at_launch=settings.at_launch,
        ),
    )
    prompt = to_hand_back(chronicle, None if turn is None else prompt_id_at(chronicle, cut))
    origin = ForkOrigin(source.id, turns, last_item)
    return ForkPlan(
        origin,
        record.harness,
        record.cwd,
        source.title,
        record.model,
        state,
        *prompt,
        record.requested_account,
        record.account,
        tuple(card for card in record.delegating.owed.values() if card <= last_item),
    )


def _cut(chronicle: Chronicle, turn: int | None) -> tuple[int, Cut]:
    """Return how many turns the fork keeps, and where they end."""
    timeline = chronicle.conversation.timeline
    state = timeline.state
    if timeline.in_turn and turn in (None, state.turns):
        if not (state.turn_anchor and state.turn_anchor.is_fixed):
            raise Refusal("conflict", "A turn is running, and could not be left out of the fork. Wait, or stop it.")
        return state.turns - 1, cut_before(state.turns, state.first_item, state.turn_anchor)
    if turn is None:
        return state.turns, Cut(state.last_id + 1, timeline.anchor)
    ended = ended_turn(chronicle, turn)
    return turn - 1, cut_before(turn, ended.first_item, ended.anchor)


def record_of_fork(plan: ForkPlan, title: str | None) -> Record:
    title = title or f"{plan.title[:TITLE_KEPT]} (fork)"
    record = Record(plan.harness, plan.cwd, title, plan.model, now(), now(), new_epoch(), timeline=plan.timeline)
    record.forked_from = plan.origin
    record.requested_account, record.account = plan.requested_account, plan.account
    return record


def begin_fork(driver: Driver, plan: ForkPlan) -> None:
    """Its agent starts at once, since one that can only copy a whole conversation must do so before that grows."""
    timeline, origin = driver.conversation.timeline, plan.origin
    driver.chronicle.rearrange(CopyItems(origin.session, origin.last_item))
    timeline.end_turn("interrupted", final=True)  # what still runs belongs to the source
    for card in plan.open_runs:
        timeline.retract(card)
    place = f"after turn {origin.turns}" if origin.turns else "before its first turn"
    text = f"Forked from “{plan.title}” ({origin.session}), {place}."
    timeline.add(Notice("forked", text, "Both sessions work on the same files."))
    driver.begin_run()
