"""The faulty host, in which any actor can be crashed, and whose rare paths are common.

Completing the folder ``crash PATH N`` crashes that actor at the Nth moment from now that is just before or after it
sends a message, and so in the middle of a handler. With N at 0, or if the actor stays quiet or runs on the loop, it
crashes between two messages.
"""

import os
import threading

from msgspec.structs import force_setattr

from actors.host import CompleteFolder, HostActor
from actors.session import chronicle
from bus.messages import Refusal
from bus.node import Node
from bus.supervisor import DEFAULT_POLICY
from frontend.cli.main import main
from gateway import assembly, client
from tests.support.faulty_host import install_faults
from wrappers.process import agent
from wrappers.process.spool import Spool

QUIET_SECONDS = 0.3
moments_left = {}
"""For the threads of doomed actors."""


def crash():
    raise RuntimeError("a planted fault")


def complete_folder_or_crash(host, message):
    _, path, moment = message.prefix.split()
    cell = host.node.supervisor.cells.get(host.node.address(path))
    if not (victim := cell and cell.actor):
        raise Refusal("not_found", f"That actor is {cell.state if cell else 'unknown'}.")
    if victim.thread and victim is not host and int(moment):
        moments_left[victim.thread] = int(moment)
    victim.later(QUIET_SECONDS if victim.thread in moments_left else 0, crash)
    return []


def send_or_crash(node, envelope, send=Node.send):
    count_down()
    send(node, envelope)
    count_down()


def count_down():
    if (thread := threading.current_thread()) in moments_left:
        moments_left[thread] -= 1
        if not moments_left[thread]:
            del moments_left[thread]
            crash()


def read_and_lose(spool, read=Spool.read):
    """A planted loss. The whole message that follows mends the timeline, so only a live client can tell."""
    return b"\n".join(line for line in read(spool).split(b"\n") if b'a.1 "}' not in line)


def shrink_thresholds():
    client.MAX_BACKLOG = chronicle.CHECKPOINT_BYTES = agent.FREED_AT_ONCE = 64 * 1024
    for policy in (DEFAULT_POLICY, assembly.SHARED):
        force_setattr(policy, "stable_after", 2.0)


if __name__ == "__main__":
    install_faults()
    shrink_thresholds()
    HostActor.handlers[CompleteFolder] = complete_folder_or_crash
    Node.send = send_or_crash
    if os.environ.get("CHAOS_PLANT"):
        Spool.read = read_and_lose
    main()
