"""Gemini CLI's chats, ``tmp/PROJECT/chats/session-*.jsonl``, and the older ones that are one JSON document."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import cached_property, lru_cache, partial
from itertools import islice, takewhile
from pathlib import Path
from typing import BinaryIO

from msgspec.structs import replace

from wrappers.gemini.charges import charges_in, stored_charges
from wrappers.gemini.chat import SUMMARY, Change, Chat, Index
from wrappers.gemini.stored_items import LEVELS, items_of, prompt_of
from wrappers.gemini.terminal import config_folder
from wrappers.gemini.writers import writers
from wrappers.store import Description, Entry, StoreReader, Watched, Writer, stamped
from wrappers.store_charges import read_charges
from wrappers.store_files import entries_in, entry_of
from wrappers.store_records import MAX_HEAD, Lines, Recent, decoded, last_line_with, milliseconds, require_records
from wrappers.terminal.evidence import json_field, read_text
from wrappers.timeline.charges import StoredCharges
from wrappers.timeline.commands import one_line
from wrappers.timeline.items import Assistant, Item, Outcome, Turn, User
from wrappers.wrapper import WRONG_SHAPE, Json

IDS_PER_MESSAGE = 256
MAX_DOCUMENT = 32 * 1024 * 1024
MAX_LOOK = 200  # messages back from a turn's end, for its start


class GeminiStore(StoreReader):
    @cached_property
    def _projects(self) -> Path:
        return config_folder(self.environment) / "tmp"

    @cached_property
    def _indexes(self) -> Recent[Index]:
        return Recent()

    def watched(self) -> Iterable[Watched]:
        return [Watched(self._projects, 2)]

    def scan(self) -> Iterable[Entry]:
        found = {each.key: each for chats in self._projects.glob("*/chats") for each in entries_in(chats, _is_chat)}
        return [entry for key, entry in found.items() if f"{key}l" not in found]  # resuming converts an older one

    def rescan(self, paths: Collection[Path]) -> Mapping[str, Entry | None] | None:
        chats = [path for path in paths if path.parent.name == "chats" and _is_chat(path.name)]
        folders = (each for each in paths if each.name == "chats" or self._projects.is_relative_to(each.parent))
        if any(folders) or any(path.suffix == ".json" or path.with_suffix(".json").exists() for path in chats):
            return None
        return {str(path): entry_of(path) for path in chats}

    def describe(self, entry: Entry) -> Description | None:
        with open(entry.key, "rb") as file:
            whole = _document(entry.key, file)
            lines = [(0, whole)] if whole else Lines(file, entry.size).forwards()
            head = (decoded(line, Json) or {} for _, line in takewhile(lambda each: each[0] < MAX_HEAD, lines))
            if not (header := next(head, {})):
                require_records(file, entry.size)
            messages = header.get("messages") or (each for line in head for each in _messages_in(line))
            prompt = next(filter(None, map(_prompt, messages)), None)
            summary, answer = last_line_with(file, entry.size, b'"summary":"', b'"type":"gemini"')
        if prompt is None or header.get("kind") == "subagent" or not isinstance(header.get("sessionId"), str):
            return None
        title = json_field(summary.decode(errors="replace"), "$set", "summary") or header.get("summary") or prompt.text
        created = milliseconds(str(header.get("startTime"))) or entry.modified
        cwd, model = self._folder_of(Path(entry.key).parents[1]), json_field(answer.decode(errors="replace"), "model")
        return Description(header["sessionId"], cwd, one_line(title), created, entry.modified, model)

    def backwards(self, key: str, before: int | None = None) -> Iterator[Item]:
        with self._open(key) as chat:
            end = len(chat) if before is None else min(len(chat), before // IDS_PER_MESSAGE + 1)
            for number in reversed(range(end)):
                yield from (item for item in self._items(chat, number)[::-1] if before is None or item.id < before)

    def forwards(self, key: str, after: int = 0) -> Iterator[Item]:
        with self._open(key) as chat:
            for number in range(after // IDS_PER_MESSAGE, len(chat)):
                yield from (item for item in self._items(chat, number) if item.id > after)

    def charges(self, key: str, cursor: str = "") -> StoredCharges:
        with open(key, "rb") as file:
            whole = _document(key, file)
            header = decoded(whole or file.readline(MAX_HEAD), Change)
        if not (header and header.session_id):
            return super().charges(key, cursor)
        if whole:
            return StoredCharges(charges_in(whole, header.session_id, sub_agent=False), cursor)
        children = entries_in(Path(key).parent / Path(header.session_id).name, lambda name: name.endswith(".jsonl"))
        return read_charges([key, *(each.key for each in children)], cursor, partial(stored_charges, header.session_id))

    def writers(self) -> Iterable[Writer]:
        return list(writers(self.harness.program, self._chats_in)) if self._projects.is_dir() else ()

    def _chats_in(self, cwd: str) -> list[Entry]:
        names = (name for name, folder in self._registry().items() if folder == cwd)
        return [entry for name in names for entry in entries_in(self._projects / name / "chats", _is_chat)]

    def _registry(self) -> dict[str, str]:
        return _folders(entry_of(self._projects.with_name("projects.json")))

    def _folder_of(self, project: Path) -> str:
        marker = project / ".project_root"
        return self._registry().get(project.name) or (read_text(marker).strip() if entry_of(marker) else "")

    @contextmanager
    def _open(self, key: str) -> Iterator[Chat]:
        with open(key, "rb") as file:
            whole, lines, index = _document(key, file), Lines(file), self._indexes.take(key)
            if whole or index is None or lines.seal(index.size) != index.seal:
                index = Index()
            for offset, line in [(0, whole)] if whole else lines.forwards(index.size):
                if not index.apply(offset, line):
                    self.count_unknown("record of no known kind")
            index.size, index.seal = lines.size, lines.seal(lines.size)
            chat = Chat(lines, whole, index)
            self._indexes.keep(key, index)
            yield chat

    def _items(self, chat: Chat, number: int) -> list[Item]:
        try:
            message, following = chat[number], _message(chat, number + 1)
            if message["type"] not in ("user", "gemini", SUMMARY, *LEVELS):
                self.count_unknown(str(message["type"]))
            time, made = milliseconds(message["timestamp"]), islice(items_of(message, following), IDS_PER_MESSAGE - 2)
            items = stamped(made, number * IDS_PER_MESSAGE + 1, time)
        except WRONG_SHAPE:
            self.count_unknown("malformed message")
            return []
        answered = bool(items) and isinstance(items[-1], Assistant)
        ends = answered if following is None else _prompt(following) or following.get("type") == SUMMARY
        if ends and message["type"] != SUMMARY:
            return items + _turn(chat, number, time, answered=answered)
        return items


def _turn(chat: Chat, last: int, time: int, *, answered: bool) -> list[Item]:
    """Gemini marks no turn's end, so it is after an answer without calls, or before a prompt."""
    outcome: Outcome = "completed" if answered else "interrupted"
    turn = Turn(0, outcome, 0, id=(last + 1) * IDS_PER_MESSAGE - 1, time=time)
    for number in range(last, max(-1, last - MAX_LOOK), -1):
        if (message := _message(chat, number)) and _prompt(message):
            duration = max(0, time - (milliseconds(str(message.get("timestamp"))) or time))
            return [replace(turn, duration_ms=duration, first_item=number * IDS_PER_MESSAGE + 1)]
    return [turn] if last >= MAX_LOOK else []


def _message(chat: Chat, number: int) -> Json | None:
    """A neighbour that makes no sense is counted when its own turn comes."""
    with suppress(*WRONG_SHAPE):
        return chat[number] if number < len(chat) else None
    return {}


def _prompt(message: Json) -> User | None:
    with suppress(*WRONG_SHAPE):
        return prompt_of(message)
    return None


def _messages_in(line: Json) -> list[Json]:
    settings = line.get("$set")
    return (settings.get("messages") or []) if isinstance(settings, dict) else [line]


def _document(key: str, file: BinaryIO) -> bytes | None:
    return file.read(MAX_DOCUMENT) if key.endswith(".json") else None


def _is_chat(name: str) -> bool:
    return name.startswith("session-") and name.endswith((".jsonl", ".json"))


@lru_cache(maxsize=4)
def _folders(registry: Entry | None) -> dict[str, str]:
    """By the name of their folder of chats, which in earlier versions is a hash."""
    known = decoded(read_text(Path(registry.key)).encode(), dict[str, dict[str, str]]) if registry else None
    slugs = (known or {}).get("projects", {})
    return {name: cwd for cwd, slug in slugs.items() for name in (slug, hashlib.sha256(cwd.encode()).hexdigest())}
