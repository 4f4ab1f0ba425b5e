"""What a session is asked about its queue. An entry is named by the id that its prompt was sent under."""

from msgspec import Struct

from actors.session.summary import Origin, Session
from bus.messages import Ask
from wrappers.prompt import Attachment, Sender


class Verb(Struct, frozen=True, tag=True):
    pass


class Remove(Verb, frozen=True):
    entry: str


class Edit(Verb, frozen=True):
    entry: str
    text: str


class Move(Verb, frozen=True):
    entry: str
    after: str | None  # None: to the front


class Steer(Verb, frozen=True):
    entry: str


class SteerAll(Verb, frozen=True):
    pass


class RunNow(Verb, frozen=True):
    entry: str


class RunAll(Verb, frozen=True):
    pass


QueueVerb = Remove | Edit | Move | Steer | SteerAll | RunNow | RunAll


class ChangeQueue(Ask[Session], frozen=True):
    verb: QueueVerb


class QueueEntry(Struct, frozen=True):
    """A queued prompt with its whole text. ``images`` counts those that were sent inline."""

    id: str
    origin: Origin
    paused: bool
    text: str
    images: int
    attachments: tuple[Attachment, ...]
    sender: Sender | None = None


class ReadQueue(Ask[list[QueueEntry]], frozen=True):
    entry: str | None = None  # None: all
