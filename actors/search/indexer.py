"""The process that brings the index up to date, and ends. It takes a ``Job``, and writes ``Indexing`` lines."""

import fcntl
import os
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from time import monotonic

import msgspec

from actors.disk import Disk
from actors.following.process import REPORT_SECONDS, Unreadable, main, reading, scan, with_stores
from actors.following.shapes import Indexing, Job
from actors.journal.claims import list_claims
from actors.journal.schema import connect_to_read
from actors.search.database import Unusable, create, opened
from actors.search.index import LAST_ITEM, LEFT_OUT, Heading, Held, Index
from actors.search.passages import passages_of
from actors.search.sources import JournalSource, Source, StoredSource, listed_titles
from actors.session.summary import Session
from actors.store.shapes import stored_id

ROUND_SECONDS = 15.0
"""After which it looks for newer work, so that a long backlog does not hold up today's conversations."""


class Paused(Exception):
    pass


class Round:
    """One walk over all conversations, the newest first. Each batch is a transaction, so it may be killed at will."""

    def __init__(self, job: Job, index: Index, journal: sqlite3.Connection, report: Callable[[Indexing], None]) -> None:
        self._job, self._index, self._journal, self._report = job, index, journal, report
        self._disk = Disk(Path(job.folder, "ballast"), job.reserve_mb)
        self._held = index.held()
        self._taken: set[str] = set()  # ids of the stored conversations that a session, or a newer copy, stands for
        self._unchanged: set[str] = set()
        self._titles: dict[str | None, str] = {}  # of the sessions that are still read from a store
        self._problem: str | None = None
        self._deadline = self._reported = 0.0

    def run(self) -> bool:
        """Return whether it has done all that it can."""
        stored, sessions = [*self._stored(), *self._only_listed()], list(self._sessions())
        if stored:
            self._take_claimed(self._unchanged | {source.name for source in sessions})
        sources = sorted(stored + sessions, key=attrgetter("modified"), reverse=True)
        total = len(sources) + len(self._unchanged)
        behind = {source.name for source in sources if not self._is_current(source)}
        self._deadline = monotonic() + ROUND_SECONDS
        try:
            self._remove_all_but(self._unchanged | {source.name for source in sources})
            for source in sources:
                if monotonic() - self._reported > REPORT_SECONDS:
                    self._tell(total, len(behind))
                if not self._bring_up(source):
                    return False
                behind.discard(source.name)
        except Paused as pause:
            self._problem = str(pause)
        self._tell(total, len(behind))
        return True

    def _sessions(self) -> Iterator[Source]:
        """Those that have changed. Thousands may not have, and their summaries are not even read."""
        query = "SELECT revision, summary FROM sessions WHERE number = ?"
        for number, name, revision in self._journal.execute("SELECT number, id, revision FROM sessions").fetchall():
            if (held := self._held.get(name)) and held.version == str(revision):
                self._unchanged.add(name)
                continue
            latest, summary = self._journal.execute(query, [number]).fetchone()
            if (session := msgspec.json.decode(summary, type=Session)).stored:
                self._titles[session.id] = session.title
            else:
                yield JournalSource(self._journal, number, latest, session)

    def _take_claimed(self, journaled: set[str]) -> None:
        self._taken |= self._unchanged
        for claim in list_claims(self._journal):
            if claim.session in journaled:
                self._taken |= {stored_id(self._job.host, claim.harness, each) for each in claim.conversations}

    def _stored(self) -> Iterator[Source]:
        for harness in with_stores(self._job):
            try:
                entries = scan(harness)
            except Unreadable as error:
                self._problem = str(error)
                self._held = {name: held for name, held in self._held.items() if not name.startswith(f"{harness.id}/")}
            else:
                yield from (StoredSource(self._job.host, reader, entry) for reader, entry in entries)

    def _only_listed(self) -> Iterator[Source]:
        watched = {each.id for each in with_stores(self._job) if list(each.store_reader(os.environ).watched())}
        for harness in set(self._job.stores) - watched:
            yield from listed_titles(self._job, harness)

    def _is_current(self, source: Source) -> bool:
        held = self._held.get(source.name)
        return bool(held and held.version == source.version and self._titled(held.heading) == held.heading)

    def _titled(self, heading: Heading) -> Heading:
        return heading._replace(title=self._titles.get(heading.session, heading.title))

    def _remove_all_but(self, names: set[str]) -> None:
        for name in self._held.keys() - names:
            with self._writing():
                self._index.remove(self._held[name])

    def _bring_up(self, source: Source) -> bool:
        """Return False if the round's time ran out."""
        held = self._held.get(source.name)
        if held and self._is_current(source) and self._claim(held.heading) == held.heading.session:
            self._taken.add(held.heading.session or "")
            return True
        try:
            with reading():
                heading = source.heading()
            heading = self._titled(heading._replace(session=self._claim(heading)))
            self._taken.add(heading.session or "")
            with self._writing():
                held = self._index.open(source.name, heading, held)
                self._index.note(held, "" if heading.session else source.version, held.bookmark)
            return not heading.session or self._read_on(source, held)
        except Unreadable as error:
            sys.stderr.write(f"{source.name} is not wholly indexed: {error}\n")
            with self._writing():  # it is tried again when it changes
                self._index.note(held or self._index.open(source.name, LEFT_OUT, None), source.version, None)
            return True

    def _claim(self, heading: Heading) -> str | None:
        """Name the session under which this is to be found, unless something else stands for it."""
        if heading.conversation is None:
            return heading.session
        session = stored_id(self._job.host, heading.harness, heading.conversation)
        return None if session in self._taken else session

    def _read_on(self, source: Source, held: Held) -> bool:
        bookmark = held.bookmark
        while True:
            with reading():
                items, after, through, bookmark = source.read_on(bookmark)
            with self._writing():
                self._index.replace(held, passages_of(items), after, through)
                self._index.entitle(held)
                self._index.note(held, source.version if through == LAST_ITEM else "", bookmark)
            if monotonic() > self._deadline:
                return False
            if through == LAST_ITEM:
                return True

    @contextmanager
    def _writing(self) -> Iterator[None]:
        if shortage := self._disk.shortage():
            raise Paused(shortage)
        with self._index.database:
            yield

    def _tell(self, total: int, behind: int) -> None:
        self._reported = monotonic()
        self._report(Indexing(self._job.host, total - behind, total, self._problem))


def update(job: Job, report: Callable[[Indexing], None]) -> None:
    folder = Path(job.folder)
    folder.mkdir(0o700, exist_ok=True)
    journal = connect_to_read(Path(job.journal))
    with closing(journal), (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)  # the indexer of a host that was killed may still be at work

        def fill() -> None:
            with opened(folder, job.host) as database:
                while not Round(job, Index(database), journal, report).run():
                    pass

        if not job.anew:
            with suppress(Unusable):
                return fill()
        create(folder, job.host)
        return fill()


if __name__ == "__main__":
    main(update)
