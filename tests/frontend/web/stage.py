"""Stands in for the server's WebSocket, to show the page what no agent can be made to do on cue.

The frames are the server's own types, so they cannot drift from it.
"""

import json
import time
from urllib.parse import parse_qs, urlsplit

import msgspec
from msgspec.structs import replace

from actors.session.frames import Meta, Ops, Page, Snapshot
from actors.session.summary import Session
from gateway.shapes import SessionList
from wrappers.timeline.facts import Facts
from wrappers.timeline.items import Request

SESSION = "staged"
PAGE_ITEMS = 100


def summary(**changes):
    now = int(time.time() * 1000)
    session = Session(
        id=SESSION,
        host="laptop",
        harness="demo",
        cwd="/srv/shop",
        title="Staged",
        state="idle",
        created=now,
        updated=now,
        revision=1,
        turns=1,
        requested_model=None,
        agent=Facts(),
        pid=None,
        queue=(),
        requests=(),
        failure=None,
        unknown_records={},
    )
    return replace(session, **changes)


class Stage:
    def __init__(self, page, base="/"):
        self.page = page
        self.base = base
        self.watches = []
        self._seq = 0
        page.route_web_socket(f"**{base}api/v1/ws", self._connected)
        page.route(f"**/sessions/{SESSION}/items?*", self._send_page)

    def show(self, items, others=(), **changes):
        """Open a session that holds these items, numbered from 1."""
        self.items = [replace(item, id=number) for number, item in enumerate(items, 1)]
        requests = tuple(item.id for item in self.items if isinstance(item, Request) and item.status == "open")
        self.session = summary(requests=requests, **changes)
        self._others = others
        self.page.goto(f"{self.base}sessions/{SESSION}")
        self.page.locator(".chat").wait_for()

    def send(self, *operations):
        self._seq += len(operations)
        self._send(Ops(SESSION, "epoch", self._seq, list(operations)))

    def update(self, **changes):
        self.session = replace(self.session, **changes)
        self.send(Meta(self.session))

    def lose_a_frame(self):
        self._seq += 1

    def posted(self, route, act):
        """Accept what ``act`` makes the page post to a route of the session, and return the body."""
        pattern = f"**/sessions/{SESSION}/{route}"
        self.page.route(pattern, lambda call: call.fulfill(json={}))
        with self.page.expect_response(pattern) as response:
            act()
        return response.value.request.post_data_json

    def _connected(self, socket):
        self._socket = socket
        socket.on_message(lambda text: self._received(json.loads(text)))

    def _received(self, frame):
        if frame["type"] == "watch_list":
            self._send(SessionList([self.session, *self._others], whole=True))
        elif frame["type"] == "watch":
            self.watches.append(frame)
            self._send(Snapshot(SESSION, "epoch", self._seq, self.session, self._page(len(self.items) + 1), []))

    def _send(self, frame):
        self._socket.send(msgspec.json.encode(frame))

    def _page(self, before):
        start = max(0, before - 1 - PAGE_ITEMS)
        return Page(self.items[start : before - 1], more=start > 0)

    def _send_page(self, call):
        [before] = parse_qs(urlsplit(call.request.url).query)["before"]
        call.fulfill(body=msgspec.json.encode(self._page(int(before))), content_type="application/json")
