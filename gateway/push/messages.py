"""What the push actor is told, and what the API shows of it."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from bus.messages import Ask, Message, Secret
from gateway.shapes import Body, Name

PUSH = "push"

NoteKind = Literal["approval", "question", "failure", "finished", "guard", "budget", "job", "test"]


class SubscriptionKeys(Body, frozen=True):
    p256dh: Name
    auth: Name


class Subscription(Body, frozen=True):
    """A browser's push subscription. ``labels`` words each kind of inbox entry in that browser's language."""

    endpoint: Annotated[str, Meta(max_length=2_000)]
    keys: SubscriptionKeys
    labels: dict[NoteKind, Name] = field(default_factory=dict)


class PushStatus(Struct, frozen=True):
    """``key`` is the host's public VAPID key, and ``failure`` says why the latest notification was not delivered."""

    key: str
    endpoint: str | None
    failure: str | None


class Note(Struct, frozen=True):
    """An inbox entry, as far as a notification tells of it."""

    session: str
    item: int
    kind: NoteKind
    title: Secret[str]  # that of a job may be its command
    host: str
    path: str | None = None  # of the page, if it is not the session's


class ReadPush(Ask[PushStatus], frozen=True):
    login: str


class StartPush(Ask[PushStatus], frozen=True):
    """``inbox`` is what is there already, and so is not news."""

    login: str
    subscription: Secret[Subscription]
    inbox: list[Note]


class StopPush(Message, frozen=True):
    login: str


class TryPush(Ask[PushStatus], frozen=True):
    login: str


class Announce(Message, frozen=True):
    """Entries that are in the inbox, new or not, and the logins that still exist."""

    notes: list[Note]
    logins: list[str]
