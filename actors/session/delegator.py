"""A session as the parent of runs."""

import msgspec
from msgspec.structs import replace

from actors.runs.messages import RUNS
from actors.runs.orders import ParentStopped, Shown, ShowRun, Standing
from actors.session.chronicle import Chronicle
from actors.session.frames import Page
from actors.session.record import Record
from actors.session.settings import describe_settings, pending_values
from bus.actor import Actor
from wrappers.harness import Harness
from wrappers.permissions import least
from wrappers.timeline.items import RunCard, Tool

ITEMS_SEARCHED = 500


def standing(record: Record, harness: Harness) -> Standing:
    """A stricter setting counts from when it is chosen, and a looser one from when the agent has taken it."""
    settings = describe_settings(record, harness).settings if record.mode == "chat" else ()
    effective = {each.id: each.effective for each in settings}
    chosen = harness.ranking.rank(effective | pending_values(record))
    if (assignment := record.assignment) and assignment.result is None:
        chosen = least(chosen, assignment.permission)
    permission = least(harness.ranking.rank(effective), chosen)
    depth, ancestors = (assignment.link.depth, assignment.link.ancestors) if assignment else (0, ())
    return Standing(permission, record.cwd, depth, record.delegating.stops, chosen, ancestors)


def show_run(chronicle: Chronicle, message: ShowRun) -> Shown:
    card, timeline = message.card, chronicle.conversation.timeline
    delegating = chronicle.conversation.record.delegating
    item = delegating.owed.get(card.run, card.id)
    known = chronicle.item(item) if item else None  # this may save the record, so nothing has changed yet
    is_wanted = delegating.owed.pop(card.run, None) is not None or message.owed
    if isinstance(known, RunCard) and known.run == card.run:
        timeline.revise(replace(card, id=item, time=known.time))
    elif is_wanted:
        if item and not known:  # a rewind has set it aside, and a redo would bring it back as it was
            timeline.retract(item)
        item = timeline.add(card)
    if message.owed:
        delegating.owed[card.run] = item
    return Shown(item, delegating.stops)


def has_seen(chronicle: Chronicle, text: str) -> bool:
    items = msgspec.json.decode(chronicle.read(ITEMS_SEARCHED).json, type=Page).items
    return any(isinstance(item, Tool) and text in item.text for item in items)


def stop_children(actor: Actor, session: str, record: Record) -> None:
    """The owner reads the count back, and so only after it is saved."""
    record.delegating.stops += 1
    if record.delegating.owed:
        actor.tell(actor.node.address(RUNS), ParentStopped(session))
