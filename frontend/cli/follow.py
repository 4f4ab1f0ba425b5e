"""Follows a session over the WebSocket, across lost connections and restarts of the host."""

import json
import time
from collections.abc import Iterator

import click
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from frontend.cli.api import Api, Failure, Json, Unreachable
from frontend.cli.output import plain

RETRY_SECONDS = 0.25
POLL_SECONDS = 0.2


class Follower:
    """Yields operations. A snapshot is turned into a ``put`` for every item that may have changed, and a ``meta``.

    So an item can come again, and after a restart of the host with less text than before: see ``Terminal``.
    """

    def __init__(self, api: Api, session: str, after: int) -> None:
        self._api = api
        self._session = session
        self._newest = after
        self._open: set[int] = set()
        self._cursor: Json | None = None
        self._troubled = False

    def batches(self) -> Iterator[list[Json]]:
        """Yields an empty batch now and then, so that the caller can attend to other things."""
        while True:
            try:
                with connect(**self._api.socket_options("/ws"), max_size=None) as socket:
                    socket.send(json.dumps({"type": "watch", "session": self._session, "cursor": self._cursor}))
                    while True:
                        yield self._receive(socket)
            except (OSError, WebSocketException, Unreachable):
                self._complain("The host does not answer. The agent goes on; reconnecting.")
                time.sleep(RETRY_SECONDS)
                self._check_access()

    def _check_access(self) -> None:
        """A revoked token must end the command, and not be retried for ever."""
        try:
            self._api.get(f"/sessions/{self._session}")
        except Failure as failure:
            if failure.code in ("unauthorized", "forbidden", "not_found"):
                raise

    def _receive(self, socket: ClientConnection) -> list[Json]:
        try:
            frame = json.loads(socket.recv(POLL_SECONDS))
        except TimeoutError:
            return []
        if frame["type"] == "refused":
            if frame["code"] in ("forbidden", "not_found"):
                raise Failure(frame["reason"], frame["code"])
            self._complain(frame["reason"])
            return []
        operations: list[Json] = frame["ops"] if frame["type"] == "ops" else self._expand(frame)
        self._cursor, self._troubled = {"epoch": frame["epoch"], "seq": frame["seq"]}, False
        for operation in operations:
            if item := operation.get("item"):
                self._newest = max(self._newest, item["id"])
                (self._open.add if item.get("status") == "open" else self._open.discard)(item["id"])
            elif operation["op"] == "remove":
                self._open.discard(operation["id"])
        return operations

    def _expand(self, snapshot: Json) -> list[Json]:
        page, known = snapshot["page"], min(self._open, default=self._newest + 1) - 1
        items = {item["id"]: item for item in [*snapshot["open"], *page["items"]] if item["id"] > known}
        if page["more"] and (first := page["items"][0]["id"]) > known + 1:
            for item in self._api.items_after(f"/sessions/{self._session}", known):
                if item["id"] >= first:
                    break
                items.setdefault(item["id"], item)
        changed = sorted(item_id for item_id in items if item_id > self._newest or item_id in self._open)
        return [
            *({"op": "put", "item": items[item_id]} for item_id in changed),
            {"op": "meta", "session": snapshot["summary"]},
        ]

    def _complain(self, reason: str) -> None:
        if not self._troubled:
            self._troubled = True
            click.secho(f"\n{plain(reason)}", dim=True, err=True)
