"""Turns the lines of a rollout into items. Each line is read alone, or with a bounded look at those before it."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any

import msgspec
from msgspec.structs import replace

from wrappers.codex import items
from wrappers.codex.census import QUIET_ITEMS, QUIET_RECORDS
from wrappers.codex.charges import plus
from wrappers.codex.errors import cause_of, words_of
from wrappers.codex.requests import asked_in_passing
from wrappers.codex.rollouts import Chain, Lineage
from wrappers.codex.spelling import LEGACY_EVENTS, legacy_call, respelt, wire_error, wire_item
from wrappers.failures import explain
from wrappers.harness import Harness
from wrappers.store import StoreReader, stamped
from wrappers.store_files import BYTES_PER_ID, id_at, offset_of
from wrappers.store_records import decoded, milliseconds
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.items import Compaction, Item, Message, Notice, Outcome, SubAgent, Tool, Turn, Usage, User
from wrappers.timeline.subagents import as_ended
from wrappers.wrapper import WRONG_SHAPE, Json

MAX_LOOK_BACK = 16 * 1024 * 1024
LOST = "The start of this conversation was in a file that is gone."
AFTER_EDITOR_CONTEXT = "\n## My request for Codex:"
START, ENDS = "task_started", ("task_complete", "turn_aborted")
CALLS, OUTPUTS = ("function_call", "custom_tool_call"), ("function_call_output", "custom_tool_call_output")


class _Tag(msgspec.Struct):
    type: str = ""


class Gist(msgspec.Struct):
    """The few fields by which a payload is chosen. The rest, which may be huge, is skipped."""

    type: str = ""
    turn_id: str | None = None
    call_id: str | None = None
    name: str | None = None
    model: str | None = None
    item: _Tag | None = None


class Record(msgspec.Struct):
    type: str
    timestamp: str
    payload: Gist

    @property
    def kind(self) -> str:
        return self.payload.type or self.type

    @property
    def is_prompt(self) -> bool:
        return self.kind == "user_message" or self.payload.item == _Tag("UserMessage")


def payload_of(line: bytes) -> Json:
    payload: Json = msgspec.json.decode(line)["payload"]
    return payload


def item_in(record: Record, line: bytes) -> Json | None:
    """Only events count: the model's own view has context that Codex injects, passed off as the person's."""
    if record.kind == "item_completed":
        return wire_item(payload_of(line)["item"])
    if record.type == "event_msg" and record.kind in LEGACY_EVENTS:
        return LEGACY_EVENTS[record.kind](payload_of(line))
    return None


def prompt_text(item: Json) -> str:
    text = "\n".join(part["text"] for part in item["content"] if part["type"] == "text")
    _, marked, request = text.partition(AFTER_EDITOR_CONTEXT)
    return request.strip() if marked and text.lstrip().startswith("# ") else text


def finished(item: Json, count_unknown: Callable[[str], None]) -> list[Item]:
    """Translate a finished item, as app-server spells it."""
    kind = item["type"]
    status: Any = items.ENDINGS.get(item.get("status"), "done")
    if kind == "userMessage":
        return [User(prompt_text(item), "")]
    if kind == "contextCompaction":
        return [Compaction(status="done")]
    if kind == "subAgentActivity":
        return [Tool("agent", item["agentPath"], "agent", status="done")] if item["kind"] == "started" else []
    if item.get("tool") == "spawnAgent":
        return [Tool("agent", item.get("prompt") or "", "agent", status=status)]
    if item.get("delivery") == "async":
        return [replace(asked_in_passing(item), status="withdrawn") if item.get("questions") else Message(item["text"])]
    if kind in items.TRANSLATIONS:
        whole = items.TRANSLATIONS[kind](item)
        return [replace(whole, status=status)] if whole.text or isinstance(whole, Tool) else []
    if kind not in QUIET_ITEMS:
        count_unknown(f"item {kind}")
    return []


def failure_of(harness: Harness, error: Json) -> Notice:
    failure = explain(harness, cause_of(error), words_of(error))
    return Notice(failure.code, failure.text, failure.hint, "error")


def _spawned(item: Json) -> str | None:
    threads = item.get("receiverThreadIds") if item.get("tool") == "spawnAgent" else [item.get("agentThreadId")]
    return threads[0] if threads else None


class Transcript:
    """``items_of`` yields those of another thread, backwards if asked to."""

    def __init__(
        self, lineage: Lineage, lines: Chain, reader: StoreReader, items_of: Callable[[str, bool], Iterator[Item]]
    ) -> None:
        self.lineage = lineage
        self.lines = lines
        self.harness = reader.harness
        self.count_unknown = reader.count_unknown
        self.items_of = items_of

    def forwards(self, after: int) -> Iterator[Item]:
        for offset, line in self.lines.forwards(self.lines.start_of(offset_of(after + 1))):
            yield from (item for item in self.items_at(offset, line) if item.id > after)

    def backwards(self, below: int) -> Iterator[Item]:
        end, _ = next(self.lines.forwards(offset_of(below) + BYTES_PER_ID), (self.lines.size, b""))
        for offset, line in self.lines.backwards(end):
            yield from (item for item in reversed(self.items_at(offset, line)) if item.id < below)

    def items_at(self, offset: int, line: bytes) -> list[Item]:
        if not (record := decoded(line, Record)):
            self.count_unknown("not a record")
            return []
        try:
            made = self._render(offset, record, line)
            return stamped(made, id_at(offset), milliseconds(record.timestamp)) if made else []
        except WRONG_SHAPE:
            self.count_unknown(f"malformed {record.kind}")
            return []

    def anchor_before(self, offset: int) -> Anchor | None:
        """Name the last turn before ``offset``. None if that is too far back, or the thread records no turns."""
        prompted = False
        for _, record, _ in self._before(offset):
            if record.kind == START or record.kind in ENDS:
                return Anchor(self.lineage.meta.id, record.payload.turn_id) if record.payload.turn_id else None
            prompted |= record.is_prompt
        return None if prompted or offset > MAX_LOOK_BACK or not self.lineage.whole else Anchor()

    def _render(self, offset: int, record: Record, line: bytes) -> list[Item]:
        if not offset and not self.lineage.whole:
            return [Notice("history_missing", LOST, level="warning")]
        if item := item_in(record, line):
            if item.get("status") in items.ENDINGS and self._was_stopped(offset, record.payload.turn_id):
                item["status"] = "interrupted"
            made = finished(item, self.count_unknown)
            if made and isinstance(made[0], Tool) and (child := _spawned(item)):
                call = replace(made[0], agent=SubAgent(child, item.get("model"), background=True))
                made[0] = as_ended(call, self.items_of(child, True))
                made += self._work_of(child, id_at(offset), len(line) // BYTES_PER_ID - 2)
            return [replace(made[0], steered=True)] if record.is_prompt and self._is_steer(offset) else made
        if record.type == "response_item":
            return self._from_models_view(offset, record, line)
        if record.kind in ENDS:
            return self._ending(offset, record, payload_of(line))
        if record.kind == START:
            return self._ending_of_killed_turn(offset)
        if record.kind == "thread_rolled_back":
            return [Notice("rolled_back", f"Codex forgot the last {payload_of(line)['num_turns']} of the turns above.")]
        if record.kind not in QUIET_RECORDS:
            self.count_unknown(record.kind)
        return []

    def _work_of(self, child: str, call: int, room: int) -> list[Item]:
        """A sub-agent's items take the ids that the line of its call has to spare."""
        work = list(
            islice((item for item in self.items_of(child, False) if not isinstance(item, User | Turn)), room + 1)
        )
        work[room:] = [
            Notice("cut_short", f"The rest of this sub-agent's work is in thread {child}.") for _ in work[room:]
        ]
        return [replace(item, parent=call) for item in work]

    def _from_models_view(self, offset: int, record: Record, line: bytes) -> list[Item]:
        if record.kind in CALLS and record.payload.name == "update_plan":
            return [replace(items.checklist(msgspec.json.decode(payload_of(line)["arguments"])), status="done")]
        if self.lineage.meta.history_mode == "legacy" and record.kind in OUTPUTS:
            for _, call, text in self._in_turn_before(offset):
                if call.payload.call_id == record.payload.call_id and call.kind not in QUIET_RECORDS:
                    if call.kind not in CALLS or call.payload.name == "update_plan":  # shown from that line
                        break
                    return finished(legacy_call(payload_of(text), payload_of(line)["output"]), self.count_unknown)
        return []

    def _was_stopped(self, offset: int, turn: str | None) -> bool:
        """A command that Stop ends is stored as failed, just after the end of its turn."""
        near = islice(self._before(offset), 8)
        return any(record.kind == "turn_aborted" and record.payload.turn_id == turn for _, record, _ in near)

    def _is_steer(self, offset: int) -> bool:
        for _, record, _ in self._in_turn_before(offset):
            if record.is_prompt or record.kind == "turn_context":  # which old threads have in place of a start
                return record.is_prompt
        return False

    def _ending(self, offset: int, record: Record, event: Json) -> list[Item]:
        error = event.get("error")
        outcome: Outcome = "interrupted" if record.kind == "turn_aborted" else "failed" if error else "completed"
        turn = self._turn(offset, Turn(0, outcome, event.get("duration_ms") or 0))
        return [failure_of(self.harness, wire_error(error)), turn] if error else [turn]

    def _ending_of_killed_turn(self, offset: int) -> list[Item]:
        if any(record.kind == START for _, record, _ in self._in_turn_before(offset)):
            return [self._turn(offset, Turn(0, "interrupted", 0))]
        return []

    def _turn(self, end: int, turn: Turn) -> Turn:
        total = None
        for offset, record, line in self._in_turn_before(end):
            if record.kind == "turn_context":
                turn = replace(turn, model=turn.model or record.payload.model)
            elif record.kind == "token_count" and (counts := respelt(payload_of(line).get("info"))):
                if counts["totalTokenUsage"] != total:  # else the count is a repeat
                    turn = replace(turn, usage=plus(turn.usage or Usage(), counts["lastTokenUsage"]))
                total = counts["totalTokenUsage"]
            elif record.is_prompt:
                turn = replace(turn, first_item=id_at(offset))
            elif record.kind == START:
                # The start's own id is for the end of a killed turn before it.
                return replace(turn, first_item=turn.first_item or id_at(offset) + 1, anchor=self.anchor_before(offset))
        return replace(turn, first_item=None, usage=None)

    def _in_turn_before(self, end: int) -> Iterator[tuple[int, Record, bytes]]:
        for offset, record, line in self._before(end):
            if record.kind in ENDS:
                return
            yield offset, record, line
            if record.kind == START:
                return

    def _before(self, end: int) -> Iterator[tuple[int, Record, bytes]]:
        for offset, line in self.lines.backwards(end):
            if end - offset > MAX_LOOK_BACK:
                return
            if record := decoded(line, Record):
                yield offset, record, line
