"""Claude Code's transcripts, ``projects/FOLDER/ID.jsonl``, and its notes of living processes."""

import sys
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import takewhile
from pathlib import Path

import psutil
from msgspec import Struct

from wrappers.claude.branch import Branch, Walk
from wrappers.claude.charges import stored_charges
from wrappers.claude.records import Record, as_typed
from wrappers.claude.terminal import config_folder
from wrappers.claude.transcript import Transcript, row_of
from wrappers.store import Description, Entry, StoreReader, Watched, Writer
from wrappers.store_charges import read_charges
from wrappers.store_files import entries_in, entry_of
from wrappers.store_records import MAX_HEAD, Lines, Recent, decoded, last_line_with, require_records
from wrappers.terminal.evidence import read_text
from wrappers.timeline.anchors import Anchor
from wrappers.timeline.charges import StoredCharges
from wrappers.timeline.commands import one_line
from wrappers.timeline.items import Item, Tool
from wrappers.timeline.subagents import placed_under

MAX_START_UP = 60  # seconds from a process's start until it notes the time
CLOCK_SLACK = 2


class Claim(Struct, rename="camel"):
    pid: int
    session_id: str
    started_at: float
    proc_start: str = ""

    def holds(self) -> bool:
        """A killed process leaves its note behind, and its pid may since have gone to another."""
        try:
            process = psutil.Process(self.pid)
            if process.status() == psutil.STATUS_ZOMBIE:
                return False
            if sys.platform == "linux" and self.proc_start:  # ticks since boot, which no change of the clock moves
                return read_text(Path(f"/proc/{self.pid}/stat")).rpartition(")")[2].split()[19] == self.proc_start
            return bool(-CLOCK_SLACK < self.started_at / 1000 - process.create_time() < MAX_START_UP)
        except (psutil.Error, LookupError, ValueError, OverflowError):
            return False


class ClaudeStore(StoreReader):
    @cached_property
    def _projects(self) -> Path:
        return config_folder(self.environment) / "projects"

    @cached_property
    def _walks(self) -> Recent[Walk]:
        return Recent()

    def watched(self) -> Iterable[Watched]:
        return Watched(self._projects, 1), Watched(self._projects.with_name("sessions"))

    def scan(self) -> Iterable[Entry]:
        return (entry for project in self._projects.glob("*") for entry in entries_in(project, _is_transcript))

    def rescan(self, paths: Collection[Path]) -> Mapping[str, Entry | None] | None:
        if any(path.parent == self._projects or self._projects.is_relative_to(path) for path in paths):
            return None  # a folder came or went, with all that is in it
        inside = (path for path in paths if path.parent.parent == self._projects)
        return {str(path): entry_of(path) for path in inside if _is_transcript(path.name)}

    def describe(self, entry: Entry) -> Description | None:
        with open(entry.key, "rb") as file:
            first, opening, command = None, None, ""
            for offset, line in takewhile(lambda each: each[0] < MAX_HEAD, Lines(file, entry.size).forwards()):
                if (row := row_of(offset, line)) and row.record.cwd and not row.record.is_sidechain:
                    first = first or row
                    if row.role == "prompt":
                        opening = row.record.text
                        break
                    if row.role == "command" and opening is None:
                        command = as_typed(row.record.text)
                    elif row.role == "answer" and opening is None:
                        opening = command
            if first is None:
                require_records(file, entry.size)
            marks = (b'"type":"custom-title"', b'"type":"ai-title"', b'"role":"assistant"')
            named, guessed, answer = (decoded(line, Record) for line in last_line_with(file, entry.size, *marks))
        if first is None or (opening is None and entry.size <= MAX_HEAD):
            return None
        title = (named and named.custom_title) or (guessed and guessed.ai_title) or opening or ""
        model = answer.message.model if answer and answer.message and answer.role == "answer" else None
        created = first.time or entry.modified
        return Description(Path(entry.key).stem, first.record.cwd, one_line(title), created, entry.modified, model)

    def backwards(self, key: str, before: int | None = None) -> Iterator[Item]:
        with self._open(key) as transcript:
            yield from transcript.backwards(before)

    def forwards(self, key: str, after: int = 0) -> Iterator[Item]:
        with self._open(key) as transcript:
            yield from transcript.forwards(after)

    def work_of(self, key: str, call: Tool, after: int) -> Iterator[Item]:
        if call.agent and call.agent.id.isalnum():
            path = Path(key).with_suffix("") / "subagents" / f"agent-{call.agent.id}.jsonl"
            if not entry_of(path):
                return
            with path.open("rb") as file:
                transcript = Transcript(path, Lines(file), None, self.count_unknown, depth=1)
                yield from placed_under(call, transcript.forwards(after - call.id))

    def tip(self, key: str) -> Anchor:
        with self._open(key) as transcript:
            return transcript.anchor_before(sys.maxsize)

    def charges(self, key: str, cursor: str = "") -> StoredCharges:
        children = filter(entry_of, Path(key).with_suffix("").glob("subagents/**/agent-*.jsonl"))
        return read_charges([key, *map(str, children)], cursor, partial(stored_charges, Path(key).stem))

    def writers(self) -> Iterable[Writer]:
        notes = entries_in(self._projects.with_name("sessions"), lambda name: name.endswith(".json"))
        claims = (decoded(read_text(Path(note.key)).encode(), Claim) for note in notes)
        return [Writer(claim.session_id, claim.pid) for claim in claims if claim and claim.holds()]

    @contextmanager
    def _open(self, key: str) -> Iterator[Transcript]:
        with open(key, "rb") as file:
            lines = Lines(file)
            branch = Branch(lines, self._walks.take(key))
            try:
                yield Transcript(Path(key), lines, branch, self.count_unknown)
            finally:
                self._walks.keep(key, branch.walk)


def _is_transcript(name: str) -> bool:
    return name.endswith(".jsonl") and not name.startswith("agent-")  # where earlier versions kept sub-agents
