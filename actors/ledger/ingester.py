"""The process that reads the charges in the agents' stores, and ends. It writes nothing itself: the journal does."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import msgspec
from msgspec import Struct

from actors.following.process import REPORT_SECONDS, Unreadable, main, reading, scan, storable, with_stores
from actors.following.shapes import Indexing, Job
from actors.journal.charges import Sighting, as_batch, sightings
from actors.journal.claims import list_claims
from actors.journal.messages import Ingest, Mark, Payer
from actors.journal.schema import connect_to_read
from actors.session.summary import Session
from actors.store.shapes import stored_id
from wrappers.store import Description, Entry, StoreReader
from wrappers.timeline.charges import StoredCharges

BATCH = 200
"""Of charges in a transaction. A live session's checkpoint may wait for one."""
TITLE_LENGTH = 200


class Delivery(Struct, frozen=True):
    progress: Indexing
    batch: Ingest | None = None


class Source(NamedTuple):
    reader: StoreReader
    entry: Entry

    @property
    def name(self) -> str:
        return f"{self.reader.harness.id}/{self.entry.key!a}"

    @property
    def version(self) -> str:
        return f"{self.entry.modified} {self.entry.size}"


class Pass:
    """One walk over what has changed. A mark is saved with the last of its charges, so it may be killed at will."""

    def __init__(self, job: Job, journal: sqlite3.Connection, report: Callable[[Delivery], None]) -> None:
        self._job, self._report = job, report
        self._marks = {source: Mark(*rest) for source, *rest in journal.execute("SELECT * FROM ingested")}
        self._owners = _owners(journal, job.host)
        self._sighted: list[Sighting] = []
        self._new_marks: dict[str, Mark | None] = {}
        self._done = self._total = 0
        self._problem: str | None = None
        self._reported = 0.0

    def run(self) -> None:
        self._hand_over()
        sources = list(self._sources())
        changed = [each for each in sources if self._marks.get(each.name, Mark()).version != each.version]
        self._done, self._total = len(sources) - len(changed), len(sources)
        self._deliver()
        described = list(self._describe(changed))
        described.sort(key=lambda pair: (pair[1].created, pair[0].entry.modified))  # an origin before its forks
        for source, found in described:
            with self._noting_problem(source):
                self._read(source, found)
        self._deliver(self._problem)

    def _hand_over(self) -> None:
        """A session may learn its conversation after that was first read, as in a terminal."""
        for source, mark in self._marks.items():
            if (owner := self._owners.get(mark.session or "")) and owner.session != mark.session:
                marks: dict[str, Mark | None] = {source: msgspec.structs.replace(mark, session=owner.session)}
                self._report(Delivery(Indexing(self._job.host), Ingest("[]", marks, {mark.session or "": owner})))

    def _sources(self) -> Iterator[Source]:
        for harness in with_stores(self._job):
            try:
                found = {source.name: source for source in map(Source._make, scan(harness))}
            except Unreadable as error:
                self._problem = str(error)
                continue
            gone = (name for name in self._marks if name.startswith(f"{harness.id}/") and name not in found)
            self._new_marks |= dict.fromkeys(gone)
            yield from found.values()

    def _describe(self, sources: list[Source]) -> Iterator[tuple[Source, Description]]:
        for source in sources:
            with self._noting_problem(source):
                with reading():
                    found = source.reader.describe(source.entry)
                if found:
                    yield source, found
                else:
                    self._new_marks[source.name] = Mark(source.version)
                    self._done += 1

    def _read(self, source: Source, found: Description) -> None:
        harness, title = source.reader.harness.id, storable(found.title[:TITLE_LENGTH])
        id = stored_id(self._job.host, harness, found.conversation)
        payer = self._owners.get(id) or Payer(harness, id, storable(found.cwd))
        cursor, more = self._marks.get(source.name, Mark()).cursor, True
        while more:
            with reading():
                stored = source.reader.charges(source.entry.key, cursor)
                stored = msgspec.json.decode(msgspec.json.encode(stored), type=StoredCharges)  # checks its types
            cursor, more = stored.cursor, stored.more
            for sighting in sightings(payer, stored.charges):
                self._sighted.append(sighting)
                if len(self._sighted) == BATCH:
                    self._deliver()
            self._new_marks[source.name] = Mark("" if more else source.version, cursor, payer.session, title)
        self._done += 1
        if monotonic() - self._reported > REPORT_SECONDS:
            self._deliver()

    @contextmanager
    def _noting_problem(self, source: Source) -> Iterator[None]:
        try:
            yield
        except Unreadable as error:
            self._problem = f"{source.name} cannot be read: {error}"

    def _deliver(self, problem: str | None = None) -> None:
        batch = Ingest(as_batch(self._sighted), self._new_marks) if self._sighted or self._new_marks else None
        self._report(Delivery(Indexing(self._job.host, self._done, self._total, problem), batch))
        self._sighted, self._new_marks, self._reported = [], {}, monotonic()


def _owners(journal: sqlite3.Connection, host: str) -> dict[str, Payer]:
    """By stored id, the first session that had each conversation. Which account made a stored request is not known."""
    summaries = (msgspec.json.decode(row[0], type=Session) for row in journal.execute("SELECT summary FROM sessions"))
    payers = {session.id: Payer.of(session)._replace(account="") for session in summaries}
    return {
        stored_id(host, claim.harness, conversation): payers[claim.session]
        for claim in reversed(list_claims(journal))
        for conversation in claim.conversations
    }


def ingest(job: Job, report: Callable[[Delivery], None]) -> None:
    with closing(connect_to_read(Path(job.journal))) as journal:
        journal.execute("BEGIN")  # so that sessions and their claims are of one moment
        work = Pass(job, journal, report)
    work.run()


if __name__ == "__main__":
    main(ingest)
