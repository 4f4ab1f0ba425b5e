"""The push actor: owns the subscriptions, knows what was announced, and has each browser's messages posted in turn."""

import logging
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Literal

import msgspec

from actors import storage
from bus.actor import Actor, handler
from bus.messages import Refusal
from bus.supervisor import Cell
from gateway.push.messages import Announce, Note, PushStatus, ReadPush, StartPush, StopPush, Subscription, TryPush

if TYPE_CHECKING:  # cryptography takes memory that a host without subscribers should not pay
    from gateway.push.wire import Sealed

log = logging.getLogger(__name__)

MAX_WAITING = 100
RETRY_SECONDS = (1, 10, 60)
GONE = (404, 410)


class _Stored(msgspec.Struct):
    version: Literal[1]
    key: str = ""
    subscriptions: dict[str, Subscription] = {}
    announced: dict[str, int] = {}
    """For each session, the latest item that was announced. Item ids only grow."""


@dataclass
class _Lane:
    """One login's messages. One at a time is under way, on a thread of its own, so a slow service delays no other."""

    waiting: deque[Note] = field(default_factory=lambda: deque(maxlen=MAX_WAITING))
    busy: bool = False
    failure: str | None = None


class PushActor(Actor):
    def __init__(self, cell: Cell, path: Path, contact: str) -> None:
        super().__init__(cell)
        self._path = path
        self._contact = contact

    def started(self) -> None:
        self._stored = storage.load(self._path, _Stored) or _Stored(1)
        self._lanes = {login: _Lane() for login in self._stored.subscriptions}

    @handler
    def read(self, message: ReadPush) -> PushStatus:
        return self._status(message.login)

    @handler
    def subscribe(self, message: StartPush) -> PushStatus:
        try:
            self._seal(b"trial", message.subscription)
        except ValueError as error:
            raise Refusal("bad_request", f"The subscription is unusable: {error}.") from None
        if not self._stored.subscriptions:
            self._stored.announced = {}
            self._take_news(message.inbox)
        for login, known in list(self._stored.subscriptions.items()):
            if login != message.login and known.endpoint == message.subscription.endpoint:  # it logged in again
                self._drop(login)
        self._stored.subscriptions[message.login] = message.subscription
        self._lanes.setdefault(message.login, _Lane())
        self._save()
        return self._status(message.login)

    @handler
    def unsubscribe(self, message: StopPush) -> None:
        self._drop(message.login)

    @handler
    def try_out(self, message: TryPush) -> PushStatus:
        if message.login not in self._lanes:
            raise Refusal("not_subscribed", "This login has not turned notifications on.")
        self._enqueue(message.login, [Note("", 0, "test", "Outrider", self.node.name)])
        return self._status(message.login)

    @handler
    def announce(self, message: Announce) -> None:
        for revoked in self._lanes.keys() - message.logins:
            self._drop(revoked)
        if self._lanes and (news := self._take_news(message.notes)):
            self._save()  # first: a crash may lose a notification, but never repeats one
            for login in self._lanes:
                self._enqueue(login, news)

    # Keeping

    def _take_news(self, notes: list[Note]) -> list[Note]:
        announced = self._stored.announced
        news = sorted((note for note in notes if note.item > announced.get(note.session, -1)), key=lambda n: n.item)
        announced.update((note.session, note.item) for note in news)
        return news

    def _drop(self, login: str) -> None:
        if self._lanes.pop(login, None):
            del self._stored.subscriptions[login]
            self._save()

    def _save(self) -> None:
        storage.save(self._path, self._stored)

    def _key(self) -> str:
        from gateway.push.wire import new_key

        if not self._stored.key:
            self._stored.key = new_key()
            self._save()
        return self._stored.key

    def _status(self, login: str) -> PushStatus:
        from gateway.push.wire import public_key

        if login not in self._lanes:
            return PushStatus(public_key(self._key()), None, None)
        endpoint = self._stored.subscriptions[login].endpoint
        return PushStatus(public_key(self._key()), endpoint, self._lanes[login].failure)

    # Sending

    def _seal(self, payload: bytes, subscription: Subscription) -> "Sealed":
        from gateway.push.wire import seal

        return seal(payload, subscription, self._key(), self._contact)

    def _enqueue(self, login: str, notes: list[Note]) -> None:
        lane = self._lanes[login]
        lane.waiting.extend(notes)
        if not lane.busy:
            self._send_next(login, lane)

    def _send_next(self, login: str, lane: _Lane) -> None:
        lane.busy = bool(lane.waiting)
        if lane.waiting:
            self._send(login, lane, lane.waiting.popleft(), 0)

    def _send(self, login: str, lane: _Lane, note: Note, attempt: int) -> None:
        from http.client import HTTPException

        if self._lanes.get(login) is not lane:
            return
        subscription = self._stored.subscriptions[login]
        sealed = self._seal(_payload(note, subscription), subscription)

        def post() -> None:
            try:
                status = sealed.post()
                failure = None if 200 <= status < 300 else f"answered {status}"
            except (OSError, HTTPException, ValueError) as error:
                status, failure = 503, f"cannot be reached: {error}"
            self.soon(partial(sent, status, failure and f"The push service {sealed.endpoint.hostname} {failure}."))

        def sent(status: int, failure: str | None) -> None:
            lane.failure = failure
            if status in GONE and self._stored.subscriptions.get(login) == subscription:
                return self._drop(login)
            if (status == 429 or status >= 500) and attempt < len(RETRY_SECONDS):
                return self.later(RETRY_SECONDS[attempt], partial(self._send, login, lane, note, attempt + 1))
            if failure:
                log.warning("A notification was not delivered. %s", failure)
            return self._send_next(login, lane)

        Thread(target=post, name=f"push to {login}", daemon=True).start()


def _payload(note: Note, subscription: Subscription) -> bytes:
    """What the page's service worker shows. A message holds about 4,000 bytes."""
    return msgspec.json.encode(
        {
            "title": note.title[:200] or "Outrider",
            "body": f"{subscription.labels.get(note.kind, note.kind)} · {note.host}",
            "tag": f"{note.session}/{note.item}",
            "path": note.path or (f"sessions/{note.session}" if note.session else "./"),
        }
    )
