"""Reads on through the files of a conversation and its sub-agents, for the requests that their lines tell of."""

import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from wrappers.store_records import Lines, decoded
from wrappers.timeline.charges import Charge, StoredCharges
from wrappers.timeline.untrusted import check_types
from wrappers.wrapper import WRONG_SHAPE, Json

BATCH_BYTES = 8 * 1024 * 1024
BATCH_CHARGES = 500


class Place(msgspec.Struct, array_like=True):
    """How far a file has been read, and what its parser has to remember of that part."""

    offset: int = 0
    seal: int = 0
    notes: Json = {}


Parser = Callable[[bytes, Place], list[Charge]]
Opener = Callable[[str], AbstractContextManager[BinaryIO]]


def _plainly(path: str) -> BinaryIO:
    return open(path, "rb")


def read_charges(paths: Iterable[str], cursor: str, parse: Parser, opener: Opener = _plainly) -> StoredCharges:
    """Of the sightings of one request in a batch, the last is kept."""
    places = decoded(cursor.encode(), dict[str, Place]) or {}
    found: dict[str, Charge] = {}
    size, more = 0, False
    for line, place in _unread(paths, places, opener):
        if more := size >= BATCH_BYTES or len(found) >= BATCH_CHARGES:
            break
        size += len(line)
        with suppress(*WRONG_SHAPE):
            for charge in parse(line, place):
                check_types(charge)
                found[charge.key] = charge
    return StoredCharges(list(found.values()), msgspec.json.encode(places).decode(), more)


def _unread(paths: Iterable[str], places: dict[str, Place], opener: Opener) -> Iterator[tuple[bytes, Place]]:
    """While a line is out, its file's place is just before it. A file that was rewritten is read anew."""
    for path in paths:
        with suppress(FileNotFoundError), opener(path) as file:
            lines, name = Lines(file), Path(path).name
            place = places.get(name)
            if place is None or place.seal != _seal(lines, place.offset):
                place = places[name] = Place()
            for offset, line in lines.forwards(place.offset):
                place.offset, place.seal = offset, _seal(lines, offset)
                yield line, place
            place.offset, place.seal = lines.size, _seal(lines, lines.size)


def _seal(lines: Lines, offset: int) -> int:
    return zlib.crc32(lines.seal(offset))
