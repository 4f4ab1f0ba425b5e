"""Where the messages of a Gemini chat are. Its file is a log of changes, any of which may concern any message."""

from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

from msgspec import Struct, field

from wrappers.store_records import Lines, decoded
from wrappers.wrapper import Json

SUMMARY = "summary"  # a type of message that is ours
AFTER_SUMMARY = b'"type":"gemini","content":[{"text":"Got it. Thanks for the additional context!"}]'


class Named(Struct):
    id: str = ""


class Settings(Struct, rename="camel"):
    messages: list[Named] | None = None
    summary: str | None = None


class Patch(Named, rename="camel"):
    updates: list[Named] = []
    remove_ids: list[str] = []
    order_ids: list[str] = []


class Change(Settings, rename="camel"):
    """A line, less its contents. The first is the header, and a chat of the older kind is only that."""

    id: str | None = None
    session_id: str | None = None
    project_hash: str = ""
    start_time: str = ""
    kind: str = "main"
    rewind_to: str | None = field(default=None, name="$rewindTo")
    patch: Patch | None = field(default=None, name="$patch")
    set: Settings | None = field(default=None, name="$set")


class Place(NamedTuple):
    offset: int
    path: tuple[str | int, ...] = ()  # within that line


Places = int | tuple[Place, ...]
"""Most messages are one whole line, whose offset alone takes a fraction of the memory."""


def _spelt_out(places: Places) -> tuple[Place, ...]:
    return (Place(places),) if isinstance(places, int) else places


class Index:
    """For each message in order, the place of its last version, and those of the patches to that.

    To compress a chat, Gemini adds a summary, a fixed reply and copies of the last messages, and then removes all that
    came before. Here that stays, and the reply and the copies are hidden.
    """

    def __init__(self) -> None:
        self.size, self.seal = 0, b""
        self.places: dict[str, Places] = {}
        self.summaries: set[str] = set()
        self.hidden: set[str] = set()
        self._summed_up: str | None = None  # the message before the latest summary

    def apply(self, offset: int, line: bytes) -> bool:
        """Return whether the line is of a known kind."""
        if (change := decoded(line, Change)) is None:
            return False
        if change.rewind_to is not None:  # to an unknown message, it drops all
            while self.places and self.places.popitem()[0] != change.rewind_to:
                pass
        elif change.patch:
            self._patch(offset, change.patch)
        elif change.id is not None:
            self._put(offset, change.id, follows_summary=AFTER_SUMMARY in line)
        elif change.set:
            if change.set.messages is not None:
                self.places = _listed(offset, change.set.messages, "$set")
        elif change.session_id:
            self.places |= _listed(offset, change.messages or [])
        else:
            return False
        return True

    def _put(self, offset: int, id: str, *, follows_summary: bool) -> None:
        if follows_summary and self.places and id not in self.places:
            earlier = reversed(self.places)
            self.summaries.add(next(earlier))
            self._summed_up = next(earlier, None)
            self.hidden.add(id)
        self.places[id] = offset

    def _amend(self, id: str, patch: Place) -> None:
        if id in self.places:
            self.places[id] = (*_spelt_out(self.places[id]), patch)

    def _patch(self, offset: int, patch: Patch) -> None:
        self._amend(patch.id, Place(offset, ("$patch",)))
        for index, update in enumerate(patch.updates):
            self._amend(update.id, Place(offset, ("$patch", "updates", index)))
        if self._summed_up in patch.remove_ids:
            self.hidden.update(takewhile(lambda id: id not in self.summaries, reversed(self.places)))
        else:
            for id in patch.remove_ids:
                self.places.pop(id, None)
        for id in patch.order_ids:
            if id in self.places:
                self.places[id] = self.places.pop(id)


class Chat:
    def __init__(self, lines: Lines, whole: bytes | None, index: Index) -> None:
        self._lines, self._whole = lines, whole
        self._places = [places for id, places in index.places.items() if id not in index.hidden]
        self._summaries = frozenset(index.summaries)
        self._line = lru_cache(maxsize=4)(self._read)

    def __len__(self) -> int:
        return len(self._places)

    def __getitem__(self, number: int) -> Json:
        message, *patches = map(self._at, _spelt_out(self._places[number]))
        calls = {call["id"]: call for call in message.get("toolCalls") or ()}
        for patch in patches:
            message = message | {"content": patch.get("content", message.get("content"))}
            calls |= {
                each["id"]: calls[each["id"]] | each for each in patch.get("toolCalls", ()) if each["id"] in calls
            }
        kind = SUMMARY if message["id"] in self._summaries else message["type"]
        return message | {"type": kind, "toolCalls": list(calls.values())}

    def _at(self, place: Place) -> Json:
        value: Any = self._line(place.offset)
        for step in place.path:
            value = value[step]
        return dict(value)

    def _read(self, offset: int) -> Json | None:
        return decoded(self._whole or next(self._lines.forwards(offset), (0, b""))[1], Json)


def _listed(offset: int, messages: list[Named], *path: str) -> dict[str, Places]:
    return {each.id: (Place(offset, (*path, "messages", index)),) for index, each in enumerate(messages)}
