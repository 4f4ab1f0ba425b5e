"""What looking into actors costs."""

import statistics
import sys
import time
import timeit
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from bench.relay import measure
from bench.rig import idle_sessions, scratch
from tests.support.host import Host

ROUNDS = 5
ACTORS = 1_000

UNMEASURED = """
from bus.actor import Actor, Envelope, monotonic
def on_receive(self, message):
    content = message.content
    if isinstance(content, Envelope):
        self._guarded(lambda: self._handle(content, monotonic() - message.arrived))
    elif message.owner is self:
        self._guarded(content)
Actor.on_receive = on_receive
"""
"""A host that keeps no figures, no message in hand and no traces."""

CROWDED = f"""
from bus.actor import Actor
from bus.node import Node
plain = Node.__init__
def crowded(self, name):
    plain(self, name)
    for number in range({ACTORS}):
        meter = self.supervisor.start(f"extra/{{number}}", Actor.start).mailbox.meter
        for step in range(40):
            meter.note(meter._born, meter._born + 1e-5 * 1.2**step)
Node.__init__ = crowded
"""


def patched_host(stack: ExitStack, patch: str) -> Host:
    host = Host(*stack.enter_context(scratch()))
    host.command[:1] = [sys.executable, "-I", "-c", f"{patch}\nfrom frontend.cli.main import main\nmain()"]
    return stack.enter_context(host)


def median_ms(action: Callable[[], object]) -> str:
    return f"{statistics.median(timeit.repeat(action, number=1, repeat=11, timer=time.monotonic)) * 1000:.0f} ms"


def ops() -> Iterator[tuple[str, str]]:
    for load, prompt in (("flat out", "records 2000 0"), ("one record a message", "records 100 100")):
        with ExitStack() as stack:
            hosts = [patched_host(stack, patch) for patch in ("", UNMEASURED)]
            rigs = [(host, idle_sessions(host, 8)) for host in hosts]
            rounds = [[measure(host, sessions, 1, prompt).cpu_us for host, sessions in rigs] for _ in range(ROUNDS)]
        measured, bare = map(statistics.median, zip(*rounds, strict=True))
        yield (
            f"Relay CPU with and without measuring, {load}",
            f"{measured:.1f} / {bare:.1f} µs, {measured / bare - 1:+.1%}",
        )
    with ExitStack() as stack:
        host = patched_host(stack, CROWDED)
        yield f"GET /actors/tree with {ACTORS:,} actors", median_ms(lambda: host.get("/actors/tree"))
        yield "outrider actors, the same", median_ms(lambda: host.cli("actors"))
