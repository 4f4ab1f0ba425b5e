"""Which lines of a transcript still count.

A transcript is a tree, in which each record names its parent, and the conversation is the way from the last record to
the root. A record whose parent is not the one before it thus cuts off all that lies between the two.
"""

from bisect import bisect_right

from msgspec import Struct, field
from msgspec.structs import replace

from wrappers.store_records import Lines, decoded

ANY = ""  # in place of a parent: whichever record comes before
STRIDE = 256 * 1024
MAX_GROWTH = 16 * 1024 * 1024


class Link(Struct, rename="camel"):
    type: str = ""
    uuid: str | None = None
    parent_uuid: str | None = None
    logical_parent_uuid: str | None = None
    is_sidechain: bool = False
    subtype: str | None = None
    call: str | None = field(default=None, name="sourceToolAssistantUUID")
    explicit: bool = False
    leaf_uuid: str | None = None

    @property
    def parent(self) -> str | None:
        if self.call:  # a result hangs on its call, so parallel calls look like branches
            return ANY
        return (self.logical_parent_uuid or ANY) if self.subtype == "compact_boundary" else self.parent_uuid


class Walk(Struct, frozen=True):
    """What is known from walking up a transcript of ``size``, as far as ``floor``."""

    size: int
    seal: bytes
    floor: int
    leaf: str | None = None
    wanted: str | None = ANY  # the parent of the earliest record so far
    cuts: tuple[tuple[int, int], ...] = ()  # in order, as ranges of offsets


class Branch:
    """Walks only as far as it is asked about, and carries on from the ``earlier`` walk of a file that has grown."""

    def __init__(self, lines: Lines, earlier: Walk | None) -> None:
        self._lines = lines
        self.walk = Walk(lines.size, lines.seal(lines.size), lines.size)
        if earlier and 0 <= lines.size - earlier.size <= MAX_GROWTH and lines.seal(earlier.size) == earlier.seal:
            self._descend(earlier.size)
            new = self.walk
            if new.floor == earlier.size and earlier.leaf and new.wanted in (ANY, earlier.leaf):
                leaf, cuts = new.leaf or earlier.leaf, earlier.cuts + new.cuts
                self.walk = replace(earlier, size=new.size, seal=new.seal, leaf=leaf, cuts=cuts)

    def cut_at(self, offset: int) -> tuple[int, int] | None:
        if offset < self.walk.floor:
            self._descend(max(0, offset - STRIDE))
        index = bisect_right(cuts := self.walk.cuts, offset, key=lambda cut: cut[0]) - 1
        return cuts[index] if index >= 0 and offset < cuts[index][1] else None

    def _descend(self, target: int) -> None:
        floor, leaf, wanted, cuts = self.walk.floor, self.walk.leaf, self.walk.wanted, []
        lines = self._lines.backwards(floor)
        while floor > target and (entry := next(lines, None)):
            end, floor, link = floor, entry[0], decoded(entry[1], Link)
            if link is None:
                continue
            if link.type == "last-prompt" and link.explicit and leaf is None:  # a rewind with nothing after it yet
                leaf, wanted = link.leaf_uuid or link.type, link.leaf_uuid
            elif link.uuid and not link.is_sidechain:
                if wanted in (ANY, link.uuid) or (parent_end := self._end_of(wanted, end)) is None:
                    leaf, wanted = leaf or link.uuid, link.parent
                else:
                    cuts.append((parent_end, end))
                    floor, wanted, lines = parent_end, ANY, self._lines.backwards(parent_end)
        self.walk = replace(self.walk, floor=floor, leaf=leaf, wanted=wanted, cuts=(*cuts[::-1], *self.walk.cuts))

    def _end_of(self, uuid: str | None, end: int) -> int | None:
        """None if the record is lost, which must not hide all that came before it."""
        if uuid is None:
            return 0
        mark = uuid.encode()
        for offset, line in self._lines.backwards(end):
            if mark in line and ((link := decoded(line, Link)) is None or link.uuid == uuid):
                return end
            end = offset
        return None
