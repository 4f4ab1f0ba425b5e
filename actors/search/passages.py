"""Which words of an item can be found."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from actors.following.process import storable
from wrappers.timeline.items import GitEvent, Item, Notice, Plan, Request, RunCard, Tool, Turn, User

MOST_TEXT, MOST_TOOL_TEXT = 256_000, 16_000
"""In characters. Of a longer text, the start and the end are kept."""


class Passage(NamedTuple):
    item: int  # 0 for the title
    kind: str
    time: int
    text: str


def passages_of(items: Iterable[Item]) -> Iterator[Passage]:
    for item in items:
        text = _bounded("\n".join(filter(None, _words(item))), MOST_TEXT)
        if text.strip():
            by_child = item.parent is not None or isinstance(item, RunCard)
            kind = "subagent" if by_child else str(item.__struct_config__.tag)
            yield Passage(item.id, kind, item.time, storable(text))


def _words(item: Item) -> list[str]:
    match item:
        case Turn() | Notice() | GitEvent():
            return []
        case User():
            return [item.text, *(attachment.name for attachment in item.attachments)]
        case Tool():
            changes = (f"{diff.path}\n{diff.patch}" for diff in item.diffs)
            links = (f"{link.title} {link.url}" for link in item.links)
            return [_bounded(part, MOST_TOOL_TEXT) for part in (item.title, item.text, "\n".join([*changes, *links]))]
        case RunCard(report=report):
            said = (report.summary, *(claim.text for claim in report.claims)) if report else (item.text,)
            return [item.title, *said]
        case Plan():
            return [item.text, *(step.text for step in item.steps)]
        case Request():
            given = item.answer.answers if item.answer else {}
            answers = (answer for asked in item.questions if not asked.secret for answer in given.get(asked.id, ()))
            return [item.title, item.text, *(asked.text for asked in item.questions), *answers]
        case _:
            return [item.text]


def _bounded(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most // 2]}\n{text[-most // 2 :]}"
