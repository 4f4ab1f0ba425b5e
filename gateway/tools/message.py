"""The tool by which an agent writes to another, and the linked peers in a session's scope."""

from typing import Literal

from msgspec import Struct

from actors.clock import now
from actors.peers.messages import Posted, PostMessage
from actors.peers.shapes import MessageText, Outgoing, PeerMessage
from actors.session.messages import Describe
from bus.messages import Refusal
from gateway.tools.registry import Call, tool
from gateway.tools.scope import Member, reach, scope_source
from wrappers.prompt import Sender

OUTCOMES: dict[Posted, str] = {
    "queued": "Delivered. It gets a turn of its own there. Any reply comes as a new turn here, so do not wait for it.",
    "paused": "Delivered, but paused until the user runs it: that session was stopped, or has had too many messages.",
    "waiting": "Not delivered yet, as that host cannot be reached. Outrider keeps trying for a day, and notifies you "
    "if it fails. Do not send it again.",
}


class Writing(Struct, forbid_unknown_fields=True):
    to: str
    text: MessageText


@scope_source
async def linked_peers(call: Call) -> list[Member]:
    links = (await call.services.ask_session(call.session, Describe())).links
    return [Member(peer.session, peer.host, "peer", peer.title) for peer in links]


@tool("message", "write to your parent, a child or a linked peer")
async def message(call: Call, arguments: Writing) -> str:
    """Send text to another session's agent, which gets it as a turn of its own, with your session as its sender.

    `to` is the id or title of a child or a linked peer, or `parent`. This does not wait for a reply.
    """
    own = call.session
    session, host, relation = await _recipient(call, arguments.to)
    sender = Sender(own.id, own.title, own.harness, own.host, relation)
    written = PeerMessage(call.id_for(arguments, 32), sender, arguments.text)
    return OUTCOMES[await call.services.ask_session(own, PostMessage(Outgoing(session, host, written, now())))]


async def _recipient(call: Call, reference: str) -> tuple[str, str, Literal["parent", "child", "peer"]]:
    """Return its session and host, and what the caller is to it. Only this tool reaches a parent."""
    if (run := call.session.run) and run.parent and reference in ("parent", run.parent):
        return run.parent, run.owner, "child"
    member = await reach(call, reference)
    if member.relation == "self":
        raise Refusal("bad_request", "That is your own session.")
    return member.session, member.host, "parent" if member.relation == "child" else "peer"
