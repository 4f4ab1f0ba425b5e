"""Limits on requests, sockets and the bus."""

import asyncio
import json
from contextlib import suppress
from functools import partial
from unittest.mock import AsyncMock, Mock

from starlette.websockets import WebSocketDisconnect
from websockets.exceptions import ConnectionClosed

from bus.mailbox import Mailbox
from bus.messages import Refusal
from bus.supervisor import Policy
from bus.taps import Taps
from gateway.access import Caller
from gateway.assembly import SHARED
from gateway.client import Client
from gateway.push.actor import _Lane
from gateway.viewer import Viewer
from tests.limits.table import elsewhere, fits, limit, size
from tests.support.waiting import PATIENCE

PAGES = {
    "items": "/sessions/{}/items",
    "a folder's entries": "/sessions/{}/files",
    "stored conversations": "/conversations",
    "charges": "/usage/rows",
    "the log or the audit log": "/logs",
}

for name, constant in {
    "Columns of splits on the page": "MOST_COLUMNS",
    "Splits in a column": "MOST_ROWS",
    "Tabs in a split": "MOST_TABS",
}.items():
    elsewhere(name, f"workspace/layout.ts:{constant}", "frontend/web/src/workspace/layout.test.ts", constant)
elsewhere("Messages that wait in a tap", "bus.taps.CAPACITY", "tests/bus/test_inspection.py", "test_a_tap_is_bounded")


@size("A request, so a prompt with its images in base64")
def request(rig, n):
    rig.post("/placements", raw=b'{"harness": "claude", "cwd": "/"}'.ljust(n))


for what, path in PAGES.items():
    size(f"A page of {what}")(lambda rig, n, path=path: rig.get(path.format(rig.chat), limit=n))


@size("A page of search hits")
def hits(rig, n):
    rig.get("/search", text="hello", limit=n)


@size("A wait for a session or a run")
def wait(rig, n):
    rig.get(f"/sessions/{rig.chat}/wait", timeout=n)


@fits("A frame from a WebSocket client")
def frame(rig, n):
    with rig.host.socket() as socket:
        try:
            socket.send('{"type": "watch_plugins"}'.ljust(n))
            return socket.recv(PATIENCE)
        except ConnectionClosed:
            return False


@size("Sessions watched on one socket", "gateway.routes.websocket.MAX_WATCHES", shrunk=2)
def watches(rig, n):
    with rig.host.socket() as socket:
        for _ in range(n):
            socket.send(json.dumps({"type": "watch", "session": (session := rig.start("demo"))}))
            while (answer := json.loads(socket.recv(PATIENCE)))["session"] != session:
                pass
            if answer["type"] == "refused":
                raise Refusal(answer["code"], answer["reason"])


@fits("Frames that wait for one client")
def backlog(rig, n):
    """The next frame brings the last byte."""
    client = Client(Caller(), send_at_once=lambda frame: False)
    client.push(bytes(n - 1))
    return client.has_room(otherwise=print)


@fits("Notifications that wait for one browser")
def pushes(rig, n):
    (waiting := _Lane().waiting).extend(range(n))
    return waiting[0] == 0


@limit("The bytes after which a page of items ends", "actors.journal.actor.PAGE_BYTES")
def page_bytes(rig, most):
    for length, more in ((most - 4000, False), (most, True)):  # the page's other bytes are fewer than 4,000
        rig.host.wait(session := rig.start(text=f"python say('x' * {length}); say('next')"))
        assert rig.get(f"/sessions/{session}/items", after=0)["more"] == more


@size("Taps on one host")
def taps(rig, n):
    async def open_all():
        taps = Taps()
        for each in range(n):
            taps.read(f"here/tap/{each}", "*", contents=False)

    asyncio.run(open_all())


def mailbox(policy, rig, n):
    box = Mailbox(policy.capacity)
    return all(box.offer(envelope) for envelope in [Mock()] * n)


fits("An actor's mailbox")(partial(mailbox, Policy()))
fits("A mailbox that all sessions or hosts write to")(partial(mailbox, SHARED))


@size("A viewer's keys that the program has not read")
def keys(rig, n):
    async def type_keys():
        viewer = Viewer(Mock(), Mock(), "host", "terminals", "id")
        viewer._receive = AsyncMock(side_effect=[bytes(n), WebSocketDisconnect()])
        await viewer._listen()

    with suppress(WebSocketDisconnect):
        asyncio.run(type_keys())
