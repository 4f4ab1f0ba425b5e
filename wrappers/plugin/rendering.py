"""Carries out the operations with which a plugin's wrapper answered."""

from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict, replace

from wrappers.effects import WriteLine
from wrappers.plugin import vocabulary as ops
from wrappers.timeline.charges import Charge
from wrappers.timeline.items import (
    ALLOW,
    ANSWER_OR_DECLINE,
    DENY,
    Assistant,
    Choice,
    Notice,
    Reasoning,
    Request,
    Tool,
    Usage,
)
from wrappers.timeline.timeline import Timeline
from wrappers.wrapper import Wrapper

# The prefixes keep a plugin's ids apart from the keys of the session's own items.
WORDS, TOOL, REQUEST = "plugin words", "plugin tool ", "plugin request "
ALWAYS = Choice("always", "Allow for this session")


def render(wrapper: Wrapper[Any], op: ops.Operation) -> None:
    timeline = wrapper.timeline
    match op:
        case ops.Write():
            wrapper.effects.append(WriteLine(op.line.encode()))
        case ops.Ready():
            timeline.learn(ready=True)
        case ops.Facts():
            timeline.learn(**_given(op))
        case ops.Begin():
            timeline.begin_turn()
        case ops.End():
            timeline.end_turn(op.outcome, usage=_charged(wrapper, op.usage))
        case ops.Fail() if timeline.facts.ready:
            wrapper.fail_turn(op.cause, op.text, _charged(wrapper, op.usage))
        case ops.Fail():
            wrapper.give_up(op.cause, op.text)
        case ops.Unknown():
            timeline.count_unknown(op.name)
        case _:
            _show(timeline, op)


def _show(timeline: Timeline, op: ops.Shown) -> None:
    match op:
        case ops.Text():
            _stream(timeline, Assistant(op.text, model=timeline.facts.model))
        case ops.Reasoning():
            _stream(timeline, Reasoning(op.text))
        case ops.Tool():
            _put_tool(timeline, op)
        case ops.Request():
            end_words(timeline)
            choices = ANSWER_OR_DECLINE if op.questions else (ALLOW, ALWAYS, DENY) if op.always else (ALLOW, DENY)
            timeline.put(REQUEST + op.id, Request(op.title, op.text, op.diffs, choices, op.questions))
        case ops.Withdraw():
            timeline.update(REQUEST + op.id, status="withdrawn")
        case ops.Notice():
            timeline.add(Notice("agent_notice", op.text, level=op.level))


def end_words(timeline: Timeline) -> None:
    timeline.update(WORDS, status="done")


def _stream(timeline: Timeline, piece: Assistant | Reasoning) -> None:
    if type(timeline.state.open.get(WORDS)) is type(piece):
        timeline.append(WORDS, piece.text)
    elif piece.text:
        end_words(timeline)
        timeline.put(WORDS, piece)


def _put_tool(timeline: Timeline, op: ops.Tool) -> None:
    if (known := timeline.get(TOOL + op.id)) is None:
        end_words(timeline)
    changes = _given(op)
    del changes["id"]
    timeline.put(TOOL + op.id, replace(known or Tool("tool"), **changes))


def _charged(wrapper: Wrapper[Any], tokens: ops.Tokens | None) -> Usage | None:
    """The key is the same in a replay, so the ledger counts the turn once."""
    timeline = wrapper.timeline
    if tokens is None or not timeline.in_turn:
        return None
    key, usage = f"{Path(wrapper.start.folder).name}:{timeline.state.first_item}", Usage(**asdict(tokens))
    timeline.charge(
        Charge(key, timeline.now, timeline.facts.conversation, timeline.facts.model, request=False).of(usage)
    )
    return usage


def _given(op: Struct) -> dict[str, Any]:
    return {name: value for name, value in asdict(op).items() if value is not None}
