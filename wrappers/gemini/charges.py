"""The model requests in Gemini CLI's chats. Live, it reports only each turn's sum."""

from msgspec import Struct, field

from wrappers.store_charges import Place
from wrappers.store_records import decoded, milliseconds
from wrappers.timeline.charges import Charge
from wrappers.timeline.items import Usage


class _Tokens(Struct):
    input: int = 0  # with the cached
    cached: int = 0
    tool: int = 0  # further input, from tools on Google's side
    output: int = 0
    thoughts: int = 0


class _Line(Struct):
    """A message, or whatever holds a list of them."""

    id: str = ""
    timestamp: str = ""
    model: str | None = None
    tokens: _Tokens | None = None
    kind: str | None = None
    messages: "list[_Line]" = []
    set: "_Line | None" = field(default=None, name="$set")


def stored_charges(conversation: str, line: bytes, place: Place) -> list[Charge]:
    if place.offset == 0 and (header := decoded(line, _Line)):
        place.notes["kind"] = header.kind
    return charges_in(line, conversation, sub_agent=place.notes.get("kind") == "subagent")


def charges_in(text: bytes, conversation: str, *, sub_agent: bool) -> list[Charge]:
    if b'"tokens"' not in text or not (line := decoded(text, _Line)):
        return []
    return [
        Charge(message.id, milliseconds(message.timestamp), conversation, message.model, sub_agent=sub_agent).of(
            Usage(spent.input - spent.cached + spent.tool, spent.cached, None, spent.output, spent.thoughts)
        )
        for message in (line, *(line.set or line).messages)
        if message.id and (spent := message.tokens)
    ]
