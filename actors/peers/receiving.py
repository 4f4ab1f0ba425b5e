"""Queues another agent's message as a turn of its own, unless only the person may start one."""

from actors.peers.messages import Receipt
from actors.peers.shapes import PeerMessage
from actors.session.driver import Driver
from actors.session.summary import Session
from bus.messages import Refusal
from wrappers.harness import Harness
from wrappers.prompt import Prompt, Sender
from wrappers.timeline.items import Notice

MAX_UNATTENDED = 20
"""Messages from one sender that run without a word from the person."""
MAX_QUEUED = 50


def receive(driver: Driver, harness: Harness, message: PeerMessage) -> Receipt:
    conversation, sender = driver.conversation, message.sender
    record, timeline = conversation.record, conversation.timeline
    earlier = [entry for entry in record.queue if entry.sender and entry.sender.session == sender.session]
    if conversation.prompt(message.id):
        return "paused" if any(entry.id == message.id and entry.paused for entry in earlier) else "queued"
    if not _is_known(sender, driver.chronicle.summary()):
        raise Refusal("not_linked", "That session is no longer linked to yours.")
    if "chat" not in harness.modes or (record.run and record.mode == "terminal"):
        raise Refusal("wrong_mode", "That session runs in a terminal, which takes no messages.")
    if len(earlier) >= MAX_QUEUED:
        raise Refusal("queue_full", f"{MAX_QUEUED} of your messages already wait in that session.")

    count = record.peering.unattended.get(sender.session, 0) + 1
    is_at_rest = record.notifications.held or record.mode != "chat" or timeline.state.failure or record.parked
    is_unapproved = record.assignment and record.assignment.unapproved
    paused = bool(is_at_rest or is_unapproved or count > MAX_UNATTENDED or any(entry.paused for entry in earlier))
    conversation.enqueue(Prompt(message.id, message.text, sender=sender), paused=paused)
    record.peering.unattended[sender.session] = count
    if count == MAX_UNATTENDED + 1:
        text = f"“{sender.title}” has sent {MAX_UNATTENDED} messages with no word from you, so its next are paused."
        timeline.add(Notice("messages_paused", text, "Run or remove them in the queue.", "warning"))
        timeline.raise_alert()
    return "paused" if paused else "queued"


def _is_known(sender: Sender, recipient: Session) -> bool:
    claimed = sender.session, sender.host
    match sender.relation:
        case "peer":
            return claimed in [(peer.session, peer.host) for peer in recipient.links]
        case "parent":
            return recipient.run is not None and claimed == (recipient.run.parent, recipient.run.owner)
        case "child":  # its own host has checked that, or else the hub
            return True
