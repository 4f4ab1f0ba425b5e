"""A new host's side of an invitation.

An invitation is a CURVE key that the hub admits for one purpose: to register one host's own key.
"""

import base64
import binascii

import zmq
from zmq.utils import z85
from zmq.utils.monitor import recv_monitor_message

from bus.codec import BadFrame, pack, unpack
from bus.messages import Refusal
from bus.net.frames import Enrol, Rejected, Welcome, read_frame, write_frame
from bus.net.keys import TROUBLES, Ticket, dial
from bus.sockets import new_context

CODE_PREFIX = "otr1"
KEY_BYTES = 32
PATIENCE_MS = 10_000


def write_code(invitation: Ticket) -> str:
    keys = z85.decode(invitation.hub_key + invitation.secret_key)
    body = pack([invitation.address, keys, binascii.crc32(invitation.address.encode() + keys)])
    return CODE_PREFIX + base64.urlsafe_b64encode(body).decode().rstrip("=")


def read_code(code: str) -> Ticket:
    try:
        body = "".join(code.split()).removeprefix(CODE_PREFIX)  # a terminal or a mail may have wrapped it
        address, keys, check = unpack(base64.urlsafe_b64decode(body + "=="), tuple[str, bytes, int])
    except ValueError:
        address, keys, check = "", b"", 0
    if len(keys) != 2 * KEY_BYTES or check != binascii.crc32(address.encode() + keys):
        raise Refusal("bad_code", "This is not a whole invitation code. Copy all that `outrider invite` printed.")
    hub_key, secret_key = (z85.encode(key).decode() for key in (keys[:KEY_BYTES], keys[KEY_BYTES:]))
    return Ticket(address, hub_key, secret_key)


def enrol(invitation: Ticket, request: Enrol) -> None:
    """Blocks until the hub has registered the key, or raises a ``Refusal``."""
    context = new_context()
    try:
        socket, monitor = dial(context, invitation)
        socket.send(write_frame(request))
        ready, _, _ = zmq.select([socket, monitor], [], [], PATIENCE_MS / 1000)
        answer = read_frame(socket.recv()) if socket in ready else None
        event = recv_monitor_message(monitor)["event"] if monitor in ready else None
    except (zmq.ZMQError, BadFrame) as error:
        raise Refusal("unreachable", f"The hub at {invitation.address} cannot be used: {error}.") from None
    finally:
        context.destroy()
    if isinstance(answer, Rejected):
        raise Refusal("rejected", answer.reason)
    if event == zmq.EVENT_HANDSHAKE_FAILED_AUTH:
        raise Refusal("rejected", "This invitation was already used, or has expired. `outrider invite` makes another.")
    if not isinstance(answer, Welcome):
        raise Refusal("unreachable", f"The hub at {invitation.address} {TROUBLES.get(event or 0, 'does not answer')}.")
