"""Reads the threads that Codex keeps under ``CODEX_HOME``. A key is the plain path of a thread's newest rollout."""

import logging
import os
import zlib
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path

import msgspec

from wrappers.codex.charges import stored_charges
from wrappers.codex.family import Families
from wrappers.codex.rollouts import COMPRESSED, Chain, head_of, lineage_of, name_of, seekable, stored_as
from wrappers.codex.served import serving
from wrappers.codex.terminal import home_of
from wrappers.codex.transcript import Record, Transcript, item_in, prompt_text
from wrappers.harness import Harness
from wrappers.store import BATCH_ITEMS, Description, Entry, StoreReader, Watched, Writer
from wrappers.store_charges import read_charges
from wrappers.store_database import UnreadableDatabase, reading
from wrappers.store_files import entry_of, lines_backwards
from wrappers.store_holders import holders
from wrappers.store_records import decoded, milliseconds
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.charges import StoredCharges
from wrappers.timeline.commands import one_line
from wrappers.timeline.items import Item, Tool
from wrappers.timeline.subagents import placed_under
from wrappers.wrapper import WRONG_SHAPE

FOLDERS = {"sessions": 3, "archived_sessions": 0}  # with their depths
LOCKS, NAMES = "thread-writer-locks", "session_index.jsonl"
SERVED = "served:"  # and a thread's id make the key of one that has no file
MAX_NAMES = 100_000

log = logging.getLogger(__name__)


class _Naming(msgspec.Struct):
    id: str
    thread_name: str


class CodexStore(StoreReader):
    def __init__(self, harness: Harness, environment: Mapping[str, str]) -> None:
        super().__init__(harness, environment)
        self.home = home_of(environment)
        self._segments: dict[str, str] = {}  # the path of each, as of the last listing
        self._newest: dict[str, str] = {}  # the key of each thread, as of the last scan
        self._fileless: set[str] = set()
        self._served: dict[str, Description] = {}  # those of them that Codex lists, by key
        self._families = Families(self._all_segments)

    # The list

    def watched(self) -> Iterable[Watched]:
        return [Watched(self.home / name, depth) for name, depth in {"": 0, LOCKS: 0, **FOLDERS}.items()]

    def scan(self) -> Iterable[Entry]:
        indexed = self._indexed()  # first, since a thread enters the index after its file is made
        self._newest, names = self._list_files(), self._names()
        self._ask_about(indexed - self._newest.keys())
        stored = filter(None, (_entry(path, names.get(thread, "")) for thread, path in self._newest.items()))
        return [*stored, *(Entry(key, each.updated) for key, each in self._served.items())]

    def rescan(self, paths: Collection[Path]) -> Mapping[str, Entry | None] | None:
        changes, names = {}, self._names()
        for path in paths:
            key = str(path).removesuffix(COMPRESSED)
            if name := name_of(key):
                entry = changes[key] = _entry(key, names.get(name.thread, ""))
                if not entry or self._newest.setdefault(name.thread, key) != key:  # deleted, archived or reverted
                    return None
            elif path.name == NAMES or path.is_dir():
                return None
        return changes

    def describe(self, entry: Entry) -> Description | None:
        if entry.key.startswith(SERVED):
            return self._served.get(entry.key)
        if not entry.size:  # just begun, not corrupt
            return None
        meta, links, whole = lineage_of(entry.key, self._locate)
        if isinstance(meta.source, dict) and meta.source.keys() & {"subagent", "internal"}:
            return None
        prompt, model = _opening(line for link in links[:3] for line in head_of(link.path))
        if prompt is None and whole:
            return None
        title = one_line(self._names().get(meta.id) or prompt or "")
        return Description(meta.id, meta.cwd, title, milliseconds(meta.timestamp), entry.modified, model)

    def writers(self) -> Iterable[Writer]:
        """Trying a lock could make Codex refuse a writer, so this looks for who has its file open."""
        locks = {os.path.realpath(path): path.stem for path in (self.home / LOCKS).glob("[!.]*.lock")}
        return [Writer(locks[path], process.pid) for process, path in holders(self.harness.program, locks)]

    def _list_files(self) -> dict[str, str]:
        """Return the newest of each thread."""
        paths = (
            os.path.join(at, file) for top in FOLDERS for at, _, files in os.walk(self.home / top) for file in files
        )
        named = sorted((name, path.removesuffix(COMPRESSED)) for path in paths if (name := name_of(path)))
        self._segments = {name.segment: path for name, path in named}
        return {name.thread: path for name, path in named}

    def _all_segments(self) -> dict[str, str]:
        self._list_files()
        return self._segments

    def _indexed(self) -> set[str]:
        threads: set[str] = set()
        for index in Path(self.environment.get("CODEX_SQLITE_HOME") or self.home).glob("state_*.sqlite"):
            with suppress(UnreadableDatabase), reading(index, {"threads"}) as database:
                threads.update(thread for (thread,) in database.execute("SELECT id FROM threads"))
        return threads

    def _ask_about(self, fileless: set[str]) -> None:
        """Codex is started only when its own index has gained a thread for which there is no file."""
        new, self._fileless, known = fileless - self._fileless, fileless, list(self._served.values())
        if new:
            try:
                with serving(self.harness, self.environment) as server:
                    known = list(server.threads())
            except (OSError, *WRONG_SHAPE) as error:
                log.warning("Codex did not list its threads that have no file: %s", error)
        self._served = {SERVED + each.conversation: each for each in known if each.conversation in fileless}

    def _locate(self, segment: str) -> str | None:
        if not stored_as(self._segments.get(segment, "")):
            self._list_files()
        return self._segments.get(segment)

    def _names(self) -> dict[str, str]:
        index = entry_of(self.home / NAMES)
        return _names_in(index) if index else {}

    # One conversation

    def backwards(self, key: str, before: int | None = None) -> Iterator[Item]:
        below = before or 2**31
        if key.startswith(SERVED):  # its items are counted from the start
            while below > 1 and (last := deque(islice(self.forwards(key), below - 1), BATCH_ITEMS)):
                yield from reversed(last)
                below = last[0].id
            return
        with self._open(key) as transcript:
            yield from transcript.backwards(below)

    def forwards(self, key: str, after: int = 0) -> Iterator[Item]:
        if key.startswith(SERVED):
            with serving(self.harness, self.environment) as server:
                yield from islice(server.items(key.removeprefix(SERVED), self.count_unknown), after, None)
            return
        with self._open(key) as transcript:
            yield from transcript.forwards(after)

    def work_of(self, key: str, call: Tool, after: int) -> Iterator[Item]:
        return placed_under(call, self._of_sub_agent(call.agent.id, False, after - call.id) if call.agent else ())

    def tip(self, key: str) -> Anchor | None:
        if key.startswith(SERVED):
            return None
        with self._open(key) as transcript:
            return transcript.anchor_before(transcript.lines.size)

    def charges(self, key: str, cursor: str = "") -> StoredCharges:
        if not (name := name_of(key)):
            return super().charges(key, cursor)
        rollouts = self._families.rollouts(name.thread, key)
        return read_charges(rollouts, cursor, partial(stored_charges, name.thread), seekable)

    @contextmanager
    def _open(self, key: str, with_sub_agents: bool = True) -> Iterator[Transcript]:
        lineage, items_of = (
            lineage_of(key, self._locate),
            self._of_sub_agent if with_sub_agents else lambda *_: iter(()),
        )
        with ExitStack() as files:
            yield Transcript(lineage, Chain(lineage.links, files), self, items_of)

    def _of_sub_agent(self, thread: str, backwards: bool, after: int = 0) -> Iterator[Item]:
        if path := self._locate(thread):
            with suppress(OSError, ValueError), self._open(path, with_sub_agents=False) as transcript:
                yield from transcript.backwards(2**31) if backwards else transcript.forwards(after)


def _entry(key: str, name: str) -> Entry | None:
    """The name is in another file, and a new one must show as a change."""
    stored = stored_as(key)
    return stored and Entry(key, stored.modified, stored.size + zlib.crc32(name.encode()))


def _opening(lines: Iterable[bytes]) -> tuple[str | None, str | None]:
    """Return the first prompt, and the model that it went to."""
    model = None
    for line in lines:
        if record := decoded(line, Record):
            model = record.payload.model or model
            with suppress(*WRONG_SHAPE):
                if record.is_prompt and (item := item_in(record, line)):
                    return prompt_text(item), model
    return None, model


@lru_cache(maxsize=4)
def _names_in(index: Entry) -> dict[str, str]:
    names: dict[str, str] = {}
    with open(index.key, "rb") as file:
        for _, line in islice(lines_backwards(file), MAX_NAMES):
            if naming := decoded(line, _Naming):
                names.setdefault(naming.id, naming.thread_name)
    return names
