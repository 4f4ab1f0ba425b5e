"""Reading the charges in a store, with the journal's side done in place."""

from types import SimpleNamespace

import pytest

from actors.following.shapes import Job
from actors.journal.charges import ingest
from actors.journal.messages import Payer
from actors.ledger import ingester
from actors.store.shapes import stored_id
from tests.ledger.test_rows import new_journal, sums
from wrappers.store import Description, Entry
from wrappers.timeline.charges import Charge, StoredCharges


class Killed(Exception):
    pass


class Store:
    """Each conversation is the numbers of its requests, and was created in the order of the dict."""

    harness = SimpleNamespace(id="claude")

    def __init__(self, journal, monkeypatch):
        self.journal, self.conversations, self.read = journal, {}, 0
        monkeypatch.setattr(ingester, "scan", lambda _: self.scan())

    def scan(self):
        return [(self, Entry(key, 0, len(numbers))) for key, numbers in reversed(self.conversations.items())]

    def describe(self, entry):
        return Description(entry.key, "/work", entry.key.title(), list(self.conversations).index(entry.key), 0)

    def charges(self, key, cursor):
        start, numbers = int(cursor or 0), self.conversations[key]
        found = [Charge(str(number), 1, key, output=number // number) for number in numbers[start : start + 150]]
        self.read += len(found)
        return StoredCharges(found, str(start + len(found)), start + 150 < len(numbers))

    def ingest(self, batches=100):
        reports = []

        def report(delivery):
            if sum(bool(each.batch) for each in reports) == batches:
                raise Killed
            reports.append(delivery)
            if delivery.batch:
                ingest(self.journal, delivery.batch)

        ingester.Pass(Job("here", "", "", ["claude"], 0), self.journal, report).run()
        return reports[-1].progress

    def counted(self):
        return {session: each.output for [session], each in sums(self.journal, "session").items()}


@pytest.fixture
def store(monkeypatch):
    with new_journal() as journal:
        yield Store(journal, monkeypatch)


def test_a_store_is_read_once_through_a_kill_and_outlasted(store):
    origin, fork = (stored_id("here", "claude", name) for name in ("origin", "fork"))
    store.conversations = {"origin": range(1, 501), "fork": range(1, 511)}
    with pytest.raises(Killed):
        store.ingest(batches=1)
    assert store.counted() == {origin: 200}
    store.ingest()
    assert store.counted() == {origin: 500, fork: 10}

    store.conversations, store.read = {"fork": range(1, 514)}, 0
    store.ingest()
    store.ingest()
    assert (store.counted(), store.read) == ({origin: 500, fork: 13}, 3)
    assert store.journal.execute("SELECT title FROM ingested").fetchall() == [("Fork",)]


def test_what_cannot_be_read_is_named_and_hides_nothing_else(store):
    store.conversations = {"broken": [0], "whole": [1]}
    progress = store.ingest()
    assert (progress.done, progress.total, list(store.counted().values())) == (1, 2, [1])
    assert "'broken' cannot be read" in progress.problem


def test_a_session_that_learns_its_conversation_late_takes_over_its_charges(store, monkeypatch):
    store.conversations = {"typed": [1, 2]}
    store.ingest()
    owners = {stored_id("here", "claude", "typed"): Payer("claude", "terminal", "/project")}
    monkeypatch.setattr(ingester, "_owners", lambda *_: owners)
    store.ingest()
    assert store.counted() == {"terminal": 2}
