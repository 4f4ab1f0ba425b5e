"""One stored record as items. Messages go through the live wrapper's rendering, in the shape of the stream."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from msgspec.structs import replace

from wrappers.claude.compaction import summary_in
from wrappers.claude.content import Content
from wrappers.claude.records import Record, Role, as_typed, output_of, tagged
from wrappers.claude.state import ClaudeState
from wrappers.timeline.compaction import COMPACT_PROMPT
from wrappers.timeline.items import Compaction, Item, Notice, Plan, Tool, User
from wrappers.timeline.state import TimelineState
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Json


@dataclass
class Outcomes:
    """What later records say of one."""

    results: dict[str, Record]
    unanswered: Literal["open", "interrupted", "no_result"] = "open"
    summary: str = ""
    command: str = COMPACT_PROMPT


def items_of(
    record: Record, role: Role | None, outcomes: Outcomes, count_unknown: Callable[[str], None]
) -> Iterator[tuple[str | None, Item]]:
    """Yield each item, with Claude's id of the call that it belongs to."""
    if role == "answer":
        for block in record.blocks:
            yield from ((block.get("id"), item) for item in _answer(block, record, outcomes, count_unknown))
    else:
        yield from ((None, item) for item in _others(record, role, outcomes))


def _answer(block: Json, record: Record, outcomes: Outcomes, count_unknown: Callable[[str], None]) -> list[Item]:
    timeline, state = Timeline(TimelineState()), ClaudeState()
    content, call = Content(timeline, state, record.cwd), block.get("id", "")
    frame: Json = {"message": {"content": [block], "model": record.message and record.message.model}}
    content.assistant(frame | {"aborted": True} if record.is_aborted_mid_stream else frame)
    if result := outcomes.results.get(call):
        if result.tool_denial_kind:
            state.denied.add(call)
        content.user({"message": {"content": [result.result_of(call)]}, "tool_use_result": result.tool_use_result})
    timeline.update(call, status=outcomes.unanswered)
    for name in timeline.state.unknown:
        count_unknown(name)
    items = [item for item in (*timeline.unsaved.values(), *timeline.open_items().values()) if item]
    whole_list = block.get("name") == "TodoWrite"  # the other tools change one step of a list that began anywhere
    return [
        replace(item, wakes_at=None) if isinstance(item, Tool) else item
        for item in items
        if whole_list or not isinstance(item, Plan)
    ]


def _others(record: Record, role: Role | None, outcomes: Outcomes) -> Iterator[Item]:
    text = record.text
    if role in ("prompt", "steer"):
        yield User(text, record.uuid, record.images, steered=role == "steer")
    elif role == "command":
        yield User(as_typed(text), record.uuid)
    elif role == "wake":
        summary = tagged(text, "summary")
        yield Notice("task", summary) if summary else Notice("agent", text)
    elif role == "output" and (output := output_of(text)):
        yield Notice("command_output", output)
    elif role == "error":
        yield Notice("error", text, level="error")
    elif role == "compaction":
        counts = record.compact_metadata or {}
        if counts.get("trigger") == "manual":
            yield User(outcomes.command, record.uuid)
        before, after = counts.get("preTokens"), counts.get("postTokens")
        yield Compaction(counts.get("trigger"), summary_in(outcomes.summary), before, after, status="done")
