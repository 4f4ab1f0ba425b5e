"""One stored OpenCode session, with its sub-agents. Parts are read in the order of their rows, which give the ids."""

import heapq
import sqlite3
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import chain, takewhile

import msgspec
from msgspec.structs import replace

from wrappers.failures import explain
from wrappers.harness import Harness
from wrappers.opencode.errors import cause_of
from wrappers.opencode.parts import QUIET, Message, is_persons, items_of, with_tokens
from wrappers.store import stamped
from wrappers.store_records import decoded
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.items import Item, Notice, Outcome, Turn, Usage, User
from wrappers.wrapper import WRONG_SHAPE, Json

IDS_PER_PART = 4  # a tool call, its checklist, a failure and the turn's end
LAST_ROW = 2**31 // IDS_PER_PART
BATCH = 32
MAX_PART = 16 * 1024 * 1024
MAX_SESSIONS = 1000
STAGED = "What followed is staged for revert. OpenCode deletes it with the next prompt."
_MESSAGES = "SELECT id, session_id, time_created, data FROM message"


class Transcript:
    """Every query is short and read to its end: one left open would keep OpenCode from emptying its WAL."""

    def __init__(
        self, database: sqlite3.Connection, session: str, harness: Harness, count_unknown: Callable[[str], None]
    ) -> None:
        self.database = database
        self.session = session
        self.harness = harness
        self.count_unknown = count_unknown
        self._message = lru_cache(BATCH)(self._find_message)
        self._callers: dict[str, int] = {}

    def items(self, row: int, backwards: bool) -> Iterator[Item]:
        """Yield those of the parts from ``row`` on."""
        end = self._first_reverted or LAST_ROW
        rows = (self._rows(session, min(row, end) if backwards else row, backwards) for session in self._family)
        for number in takewhile(lambda number: number <= end, heapq.merge(*rows, reverse=backwards)):
            made = self._items_at(number)
            yield from reversed(made) if backwards else made

    def tip(self) -> Anchor:
        last = next(self._neighbours(Message(session=self.session, created=2**62), backwards=True), None)
        return Anchor(self.session, last.id) if last else Anchor()

    def first_prompt(self) -> str | None:
        first = next(self._neighbours(Message(session=self.session)), None)
        return self._words(first) if first else None

    # Parts

    def _items_at(self, row: int) -> list[Item]:
        query = "SELECT message_id, time_created, CASE WHEN length(data) <= ? THEN data END FROM part WHERE rowid = ?"
        for message_id, time, data in self.database.execute(query, (MAX_PART, row)).fetchall():
            first_id, made = row * IDS_PER_PART, []
            if row == self._first_reverted:
                return stamped([Notice("revert_staged", STAGED)], first_id, time + 1)  # not the time of what it hides
            try:
                message = self._message(message_id)
                first, last = self._span(message)
                made += stamped(self._render(message, data, row == first), first_id, time)
                if message.session != self.session:
                    return [replace(item, parent=self._caller(message.session)) for item in made]
                if row == last:
                    made += stamped(self._ending(message), first_id + 2, message.time.completed or time)
            except WRONG_SHAPE:
                self.count_unknown("malformed part")
            return made
        return []

    def _render(self, message: Message, data: str | None, first: bool) -> list[Item]:
        if message.role == "user":
            if first and message.session == self.session and self._is_prompt(message):
                return [User(self._words(message), "", steered=self._is_steer(message))]
            return []
        part = _decoded(data)
        if part.get("type") in ("text", "reasoning", "tool"):
            return items_of(part, message, message.is_running and not self._was_killed(message))
        if part.get("type") not in QUIET:
            self.count_unknown(f"part {part.get('type')}")
        return []

    def _rows(self, session: str, start: int, backwards: bool) -> Iterator[int]:
        beyond, order, step = ("<=", "DESC", -1) if backwards else (">=", "ASC", 1)
        query = f"SELECT rowid FROM part WHERE session_id = ? AND rowid {beyond} ? ORDER BY rowid {order} LIMIT {BATCH}"
        while rows := self.database.execute(query, (session, start)).fetchall():
            yield from (row for (row,) in rows)
            start = rows[-1][0] + step

    def _span(self, message: Message) -> tuple[int | None, int | None]:
        query = "SELECT min(rowid), max(rowid) FROM part WHERE message_id = ?"
        [(first, last)] = self.database.execute(query, (message.id,))
        return first, last

    def _parts(self, message: Message) -> list[Json]:
        query = "SELECT data FROM part WHERE message_id = ? AND length(data) <= ? ORDER BY id LIMIT ?"
        return [_decoded(data) for (data,) in self.database.execute(query, (message.id, MAX_PART, BATCH))]

    def _words(self, message: Message) -> str:
        said = (part.get("text") or part.get("prompt") for part in self._parts(message) if is_persons(part))
        return "\n".join(filter(None, said))

    # Turns

    def _ending(self, message: Message) -> list[Item]:
        """Return what ends the turn, if that comes with this message or with responses that have no parts."""
        following = None
        for later in self._neighbours(message):
            if later.role == "user" or self._span(later)[0]:
                following = later
                break
            message = later
        if following:
            if not self._opens_turn(following):
                return []
        elif not message.error and (message.is_running or message.finish in (None, "tool-calls")):
            return []
        if message.error and not message.was_aborted:
            cause = cause_of(message.error.data)
            failure = explain(self.harness, cause, message.error.data.get("message") or message.error.name)
            return [Notice(failure.code, failure.text, failure.hint, "error"), self._turn(message, "failed")]
        return [self._turn(message, "completed" if message.time.completed and not message.error else "interrupted")]

    def _turn(self, last: Message, outcome: Outcome) -> Turn:
        usage, earlier = Usage(), self._neighbours(last, backwards=True)
        for first in chain([last], earlier):
            usage = with_tokens(usage, first.tokens)
            if self._opens_turn(first):
                break
        before, row = next(earlier, None), self._span(first)[0]
        duration = max(0, (last.time.completed or last.created) - first.created)
        anchor = Anchor(self.session, before.id) if before else Anchor()
        return Turn(0, outcome, duration, usage, last.model, first_item=row and row * IDS_PER_PART, anchor=anchor)

    def _is_prompt(self, message: Message) -> bool:
        return message.role == "user" and any(map(is_persons, self._parts(message)))

    def _opens_turn(self, message: Message) -> bool:
        if message.role != "user" or self._is_steer(message):
            return False
        parts = self._parts(message)
        return any(is_persons(part) or (part.get("type") == "compaction" and not part.get("auto")) for part in parts)

    def _is_steer(self, prompt: Message) -> bool:
        before = next(self._neighbours(prompt, backwards=True), None)
        return bool(before and (before.time.completed or 0) > prompt.created)

    def _was_killed(self, response: Message) -> bool:
        return any(later.role == "assistant" for later in self._neighbours(response))

    # Messages

    def _find_message(self, message_id: str) -> Message:
        [row] = self.database.execute(f"{_MESSAGES} WHERE id = ?", (message_id,))
        return message_of(*row)

    def _neighbours(self, message: Message, backwards: bool = False) -> Iterator[Message]:
        """Yield those after or before it in its session, less any that are staged for revert."""
        beyond, order = ("<", "DESC") if backwards else (">", "ASC")
        query = f"""{_MESSAGES} WHERE session_id = ? AND (time_created, id) {beyond} (?, ?)
            ORDER BY time_created {order}, id {order} LIMIT 1"""
        while rows := self.database.execute(query, (message.session, message.created, message.id)).fetchall():
            message = message_of(*rows[0])
            if not self._is_reverted(message):
                yield message
            elif not backwards:
                return

    # Reverts and sub-agents

    @cached_property
    def _revert(self) -> Json:
        rows = self.database.execute("SELECT revert FROM session WHERE id = ?", (self.session,)).fetchall()
        if not rows:
            raise FileNotFoundError(f"OpenCode no longer has {self.session}")
        return _decoded(rows[0][0])

    @cached_property
    def _first_reverted(self) -> int | None:
        column, value = ("id", "partID") if self._revert.get("partID") else ("message_id", "messageID")
        [(row,)] = self.database.execute(f"SELECT min(rowid) FROM part WHERE {column} = ?", (self._revert.get(value),))
        return int(row) if row else None

    def _is_reverted(self, message: Message) -> bool:
        if not self._first_reverted or message.session != self.session:
            return False
        first = self._message(self._revert["messageID"])
        return (message.created, message.id) >= (first.created, first.id) and not (
            message.id == first.id and self._revert.get("partID")
        )

    @cached_property
    def _family(self) -> dict[str, str]:
        """The session and its descendants, each with its parent."""
        parents, unvisited = {self.session: ""}, [self.session]
        while unvisited and len(parents) < MAX_SESSIONS:
            parent = unvisited.pop()
            for (child,) in self.database.execute("SELECT id FROM session WHERE parent_id = ?", (parent,)).fetchall():
                if child not in parents:
                    parents[child] = parent
                    unvisited.append(child)
        return parents

    def _caller(self, child: str) -> int:
        """Return the id of the task call that began a sub-agent's session, or 0."""
        if child not in self._callers:
            query = """SELECT rowid FROM part WHERE session_id = ?1 AND instr(data, ?2)
                AND rowid < (SELECT min(rowid) FROM part WHERE session_id = ?3) ORDER BY rowid DESC LIMIT 1"""
            rows = self.database.execute(query, (self._family[child], f'"sessionId":"{child}"', child)).fetchall()
            self._callers[child] = rows[0][0] * IDS_PER_PART if rows else 0
        return self._callers[child]


def message_of(message_id: str, session: str, created: int, data: str) -> Message:
    """One that cannot be read keeps its place, with no role."""
    try:
        message = msgspec.convert(_decoded(data), Message)
    except ValueError:
        message = Message()
    return replace(message, id=message_id, session=session, created=created)


def _decoded(data: str | None) -> Json:
    return (data and decoded(data.encode(), dict)) or {}
