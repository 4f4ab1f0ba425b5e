"""Writes a conversation as a document, a page of items at a time."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable, Iterator
from datetime import UTC, datetime
from typing import NamedTuple

import msgspec

from actors.session.frames import Page
from actors.session.messages import ReadPage
from actors.session.summary import Session
from gateway.services import Services
from wrappers.timeline import items
from wrappers.timeline.items import Item

PAGE_ITEMS = 500
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~!]")
_ACTIVE = re.compile(r"<[A-Za-z/!?]|!\[|\]:")
"""HTML, an image or a link's definition: these would act beyond the answer that holds them."""
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


class Format(NamedTuple):
    extension: str
    media_type: str
    opening: Callable[[Session], str]
    item: Callable[[Item], str]
    between: str
    closing: str


async def export(services: Services, session: Session, form: Format) -> AsyncIterator[str]:
    """The first page is read at once, so that a refusal can still be the reply."""

    async def read(after: int) -> tuple[str, int | None]:
        page = await services.ask_session(session, ReadPage(PAGE_ITEMS, None, after))
        return await asyncio.to_thread(_render, page, form)

    async def pieces(text: str, after: int | None) -> AsyncIterator[str]:
        yield form.opening(session) + text
        while after is not None:
            text, after = await read(after)
            yield text and form.between + text
        yield form.closing

    return pieces(*await read(0))


def _render(encoded: bytes, form: Format) -> tuple[str, int | None]:
    page = msgspec.json.decode(encoded, type=Page)
    return form.between.join(map(form.item, page.items)), page.items[-1].id if page.more else None


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _markdown_opening(session: Session) -> str:
    created = datetime.fromtimestamp(session.created // 1000, UTC).isoformat(" ")
    facts = {"Agent": session.harness, "Host": session.host, "Folder": session.cwd, "Started": created}
    lines = "".join(f"- {name}: {_inline(value)}\n" for name, value in facts.items())
    return f"# {_inline(session.title or session.id)}\n\n{lines}"


def markdown(item: Item) -> str:
    return "".join(f"\n{block}\n" for block in _blocks(item) if block)


def _blocks(item: Item) -> Iterator[str]:
    match item:
        case items.User():
            yield from (_heading(item, _author(item), level=2), _fenced(item.text))
            yield "\n".join(f"- Attached: {_inline(each.name)}" for each in item.attachments)
            yield "\n".join(f"- Image: {_inline(each)}" for each in item.images)
        case items.Assistant() | items.Reasoning() | items.Compaction() | items.Message():
            name = "Answer" if isinstance(item, items.Assistant) else type(item).__name__
            if item.text or isinstance(item, items.Compaction | items.Message):
                yield from (_heading(item, name), _quoted(item.text))
            yield "\n".join(f"- File: {_inline(path)}" for path in _files(item))
        case items.Tool():
            yield _heading(item, f"Tool: {item.name}" + (f", exit status {item.exit_code}" if item.exit_code else ""))
            yield from (_fenced(item.title), _fenced(item.text))
            yield from (_fenced(f"{diff.path}\n{diff.patch}", "diff") for diff in item.diffs)
            yield "\n".join(f"- {_inline(f'{link.title} {link.url}')}" for link in item.links)
        case items.Plan():
            yield from (_heading(item, "Plan"), _quoted(item.text))
            yield "\n".join(
                f"- [{'x' if step.status == 'completed' else ' '}] {_inline(step.text)}" for step in item.steps
            )
        case items.Request():
            yield from (_heading(item, f"Request: {item.title}"), _fenced(item.text))
            for asked in item.questions:
                given = item.answer.answers.get(asked.id, ()) if item.answer and not asked.secret else ()
                yield _fenced("\n-> ".join([asked.text, *given]))
        case items.Notice():
            yield f"Notice: {_inline(f'{item.text} {item.hint}')}"
        case items.RunCard():
            yield f"Run: {_inline(f'{item.title} ({item.harness} on {item.host}), {item.state}')}"
            yield _quoted(item.report.summary if item.report else item.text)
        case items.GitEvent():
            yield f"Git: {_inline(f'{item.action} {item.commit[:7]} {item.ref} {item.text} {item.url}')}"
        case items.Turn():
            yield "---" if item.outcome == "completed" else f"Turn {item.outcome}.\n\n---"


def _files(item: Item) -> tuple[str, ...]:
    if not isinstance(item, items.Message):
        return ()
    return (item.published.name,) if item.published else item.files


def _author(item: items.User) -> str:
    if sender := item.sender:
        return f"Message from {sender.title} ({sender.session}, {sender.harness} on {sender.host})"
    if item.plugin:
        return f"From the plugin {item.plugin}"
    return "From Outrider" if item.by_outrider else "Prompt"


def _heading(item: Item, name: str, level: int = 3) -> str:
    status = getattr(item, "status", None) or getattr(item, "delivery", "done")
    remarks = ["sub-agent"] * (item.parent is not None) + [status] * (status not in ("done", "sent"))
    return f"{'#' * level} {_inline(name)}" + (f" ({', '.join(remarks).replace('_', ' ')})" if remarks else "")


def _visible(text: str) -> str:
    """Markdown takes a lone carriage return for the end of a line, and a terminal obeys the other controls."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text.replace("\r\n", "\n"))


def _inline(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", _visible(" ".join(text.split())))


def _fenced(text: str, language: str = "") -> str:
    fence = "`" * max(map(len, ["``", *re.findall("`+", text)])) + "`"
    return text and f"{fence}{language}\n{_visible(text).removesuffix(chr(10))}\n{fence}"


def _quoted(text: str) -> str:
    """An agent's Markdown stays Markdown inside a quotation, whose end closes whatever it left open."""
    if _ACTIVE.search(text):
        return _fenced(text, "markdown")
    return text and "\n".join(f"> {line}" for line in _visible(text).split("\n"))


FORMATS = {
    "markdown": Format("md", "text/markdown", _markdown_opening, markdown, "", ""),
    "json": Format(
        "json", "application/json", lambda session: f'{{"session":{_json(session)},"items":[\n', _json, ",\n", "\n]}\n"
    ),
}
