"""A session's side of marking commits and pushes."""

from msgspec.structs import replace

from actors.session.conversation import Conversation
from actors.session.record import Record
from actors.shipping.messages import REFLOGS, TurnChanged
from bus.actor import Actor
from wrappers.timeline.items import GitEvent

REMEMBERED = 32
SUBJECT_LENGTH = 200


def report_turn(actor: Actor, record: Record) -> None:
    if (begun := record.timeline.turn_started) != record.reported_turn:
        actor.tell(actor.node.address(REFLOGS), TurnChanged(record.cwd, record.reported_turn, begun))
        record.reported_turn = begun


def note_git_events(conversation: Conversation, events: list[GitEvent]) -> None:
    """What the person does here during a turn is in that turn's reflog too, and is marked once."""
    record = conversation.record
    for event in events:
        key = f"{event.action} {event.commit} {event.url or event.ref * (event.action == 'push')}"
        if key not in record.git_events:
            record.git_events.append(key)
            conversation.timeline.add(replace(event, text=event.text[:SUBJECT_LENGTH]))
    del record.git_events[:-REMEMBERED]
