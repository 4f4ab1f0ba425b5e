"""A transcript as items.

A record's items depend only on the records near it, never on where the reading began. So any page costs the same, and
both directions agree. Their ids come from the record's offset, which leaves room for those of a sub-agent.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from wrappers.claude.branch import Branch
from wrappers.claude.records import KNOWN_TYPES, Record, Role, as_typed
from wrappers.claude.stored_items import Outcomes, items_of
from wrappers.store import stamped
from wrappers.store_files import entry_of
from wrappers.store_records import Lines, decoded, milliseconds
from wrappers.terminal.evidence import json_field, read_text
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.items import Item, Notice, Outcome, SubAgent, Tool, Turn, User
from wrappers.timeline.subagents import as_ended
from wrappers.wrapper import WRONG_SHAPE

BYTES_PER_ID = 4
MAX_LOOK = 4 * 1024 * 1024  # how far back from a turn's end its start is looked for
MAX_CHILD_TEXT = 4 * 1024 * 1024
MAX_DEPTH = 5
OUTCOMES: dict[Role | None, Outcome] = {"stop": "interrupted", "error": "failed"}
GOES_ON = (None, "tool_use", "pause_turn")


class Row(NamedTuple):
    offset: int
    length: int
    record: Record
    role: Role | None

    @property
    def first_id(self) -> int:
        return self.offset // BYTES_PER_ID + 1

    @property
    def last_id(self) -> int:
        return (self.offset + self.length) // BYTES_PER_ID

    @property
    def time(self) -> int:
        return milliseconds(self.record.timestamp)

    @property
    def calls(self) -> set[str]:
        return {block["id"] for block in self.record.blocks if block["type"] == "tool_use"}

    @property
    def opens_turn(self) -> bool:
        manual = (self.record.compact_metadata or {}).get("trigger") == "manual"
        return manual or self.role in ("prompt", "command", "wake")

    @property
    def closes_turn(self) -> bool:
        """Whether the turn is over if nothing follows. Each block of a message has the whole one's stop reason."""
        if self.role == "answer" and (message := self.record.message):
            return message.stop_reason not in GOES_ON and any(each["type"] == "text" for each in self.record.blocks)
        return self.role in ("stop", "error", "output") or (self.role == "compaction" and self.opens_turn)


class Transcript:
    """A sub-agent's has a ``depth``, and no ``branch``, as it is never rewound."""

    def __init__(
        self, path: Path, lines: Lines, branch: Branch | None, count_unknown: Callable[[str], None], depth: int = 0
    ) -> None:
        self._path = path
        self._lines = lines
        self._branch = branch
        self._count_unknown = count_unknown
        self._depth = depth

    def forwards(self, after: int) -> Iterator[Item]:
        rows = (row for row in self._rows_from(self._line_of(after), counting=True) if row.role)
        row, opener = next(rows, None), None
        while row:
            opener = row if row.opens_turn else opener
            following = next(rows, None)
            yield from (item for item in self._items(row, following, opener) if item.id > after)
            row = following

    def backwards(self, before: int | None) -> Iterator[Item]:
        end = self._lines.size
        if before is not None:
            end = next(self._lines.forwards(self._line_of(before) + 1), (end,))[0]
        following = next((row for row in self._rows_from(end) if row.role), None)
        for row in self._rows_before(end, counting=True):
            if row.role:
                yield from (item for item in self._items(row, following)[::-1] if before is None or item.id < before)
                following = row

    def anchor_before(self, offset: int) -> Anchor:
        messages = (row.record for row in self._rows_before(offset) if row.record.message and not row.record.is_meta)
        return Anchor(self._path.stem, last.uuid) if (last := next(messages, None)) else Anchor()

    # Rows

    def _line_of(self, item_id: int) -> int:
        return self._lines.start_of(min(item_id * BYTES_PER_ID - 1, self._lines.size))

    def _rows_from(self, start: int, *, counting: bool = False) -> Iterator[Row]:
        return self._rows(self._lines.forwards(start), lambda cut: self._lines.forwards(cut[1]), counting)

    def _rows_before(self, end: int, *, counting: bool = False) -> Iterator[Row]:
        return self._rows(self._lines.backwards(end), lambda cut: self._lines.backwards(cut[0]), counting)

    def _rows(
        self,
        lines: Iterator[tuple[int, bytes]],
        beyond: Callable[[tuple[int, int]], Iterator[tuple[int, bytes]]],
        counting: bool,
    ) -> Iterator[Row]:
        while entry := next(lines, None):
            if self._branch and (cut := self._branch.cut_at(entry[0])):
                lines = beyond(cut)
            elif (row := row_of(*entry)) and row.record.type in KNOWN_TYPES:
                if row.record.uuid and (self._depth or not row.record.is_sidechain):
                    yield row
            elif counting:
                self._count_unknown(row.record.type if row else "malformed record")

    # Items

    def _items(self, row: Row, following: Row | None, opener: Row | None = None) -> list[Item]:
        items: list[Item] = []
        try:
            outcomes = self._outcomes(row)
            for call, item in items_of(row.record, row.role, outcomes, self._count_unknown):
                items += stamped([item], row.first_id + len(items), row.time)
                if call and isinstance(item, Tool) and item.category == "agent":
                    path = self._child_file(call, outcomes.results.get(call)) if self._depth < MAX_DEPTH else None
                    items[-1:] = self._with_sub_agent(items[-1], path, row.last_id - 2)
            if not self._depth and (following.opens_turn if following else row.closes_turn):
                return [*items[: row.last_id - row.first_id], self._turn(row, opener)]
        except WRONG_SHAPE:
            self._count_unknown(f"malformed {row.record.type}")
        return items[: row.last_id - row.first_id]

    def _outcomes(self, row: Row) -> Outcomes:
        """Look ahead for the results of a record's calls, or for the summary and command of a compaction."""
        outcomes, message, calls = Outcomes({}), row.record.message, row.calls
        if not calls and row.role != "compaction":
            return outcomes
        for later in self._rows_from(row.offset + 1):
            record = later.record
            outcomes.results.update({call: record for call in calls if record.result_of(call)})
            if record.is_compact_summary:
                outcomes.summary = record.text
            elif not calls and not later.role and as_typed(record.text).startswith("/compact"):
                outcomes.command = as_typed(record.text)
            same_message = message and record.message and record.message.id == message.id
            if (calls and len(outcomes.results) == len(calls)) or (later.role and not same_message):
                outcomes.unanswered = "interrupted" if later.role == "stop" else "no_result"
                break
        return outcomes

    def _turn(self, last: Row, opener: Row | None) -> Turn:
        if opener is None:
            near = takewhile(lambda row: last.offset - row.offset < MAX_LOOK, self._rows_before(last.offset))
            opener = last if last.opens_turn else next((row for row in near if row.opens_turn), None)
        ended = last.closes_turn or last.role == "command" or (last.role == "answer" and not last.calls)
        outcome = OUTCOMES.get(last.role, "completed" if ended else "interrupted")
        model = last.record.message.model if last.record.message and last.role == "answer" else None
        turn = Turn(0, outcome, 0, model=model, id=last.last_id, time=last.time)
        if opener is None:
            return turn
        duration = max(0, last.time - opener.time)
        return replace(turn, duration_ms=duration, first_item=opener.first_id, anchor=self.anchor_before(opener.offset))

    def _with_sub_agent(self, call: Item, path: Path | None, last_id: int) -> list[Item]:
        assert isinstance(call, Tool)
        if path and entry_of(path):
            with suppress(OSError), path.open("rb") as file:
                child = Transcript(path, Lines(file), None, self._count_unknown, self._depth + 1)
                agent = call.agent or SubAgent(path.stem.removeprefix("agent-"))
                status = "interrupted" if call.status == "denied" else call.status  # as Stop is stored
                call = replace(call, agent=agent, status=status, text="" if status == "interrupted" else call.text)
                return [as_ended(call, child._end()) if agent.background else call, *child._first_under(call, last_id)]
        return [as_ended(call, ()) if call.agent and call.agent.background else call]

    def _end(self) -> Iterator[Item]:
        """A sub-agent's last items, backwards, as if it had turns."""
        last = next((row for row in self._rows_before(self._lines.size) if row.role), None)
        if last and last.closes_turn:
            yield self._turn(last, last)
            yield from self.backwards(None)

    def _first_under(self, caller: Item, last_id: int) -> list[Item]:
        """The first of a sub-agent's items, as far as there are ids for them."""
        children: list[Item] = []
        ids: dict[int | None, int] = {}
        text = 0
        work = (item for item in self.forwards(0) if not isinstance(item, User))  # its prompts are no person's
        for number, item in enumerate(work, caller.id + 1):
            if number > last_id or text > MAX_CHILD_TEXT:
                notice = Notice(
                    "cut_short", "The rest of this sub-agent's work is not shown.", f"It is in {self._path}."
                )
                return [*children, replace(notice, id=number, time=item.time, parent=caller.id)]
            children.append(replace(item, id=number, parent=ids.get(item.parent, caller.id)))
            ids[item.id], text = number, text + len(getattr(item, "text", ""))
        return children

    def _child_file(self, call: str, result: Record | None) -> Path | None:
        folder = self._path.parent if self._depth else self._path.with_suffix("") / "subagents"
        details = result.tool_use_result if result else None
        if isinstance(details, dict) and str(details.get("agentId", "")).isalnum():
            return folder / f"agent-{details['agentId']}.jsonl"
        for note in filter(entry_of, folder.glob("agent-*.meta.json")):  # it still runs, or it failed
            if json_field(read_text(note), "toolUseId") == call:
                return note.with_name(note.name.replace(".meta.json", ".jsonl"))
        return None


def row_of(offset: int, line: bytes) -> Row | None:
    with suppress(*WRONG_SHAPE):
        if record := decoded(line, Record):
            return Row(offset, len(line), record, record.role)
    return None
