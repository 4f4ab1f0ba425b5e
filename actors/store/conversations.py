"""The conversations actor: lists a host's stored conversations from the catalogue, and touches no store itself."""

import os
from collections import Counter
from collections.abc import Iterator
from time import monotonic

from actors.journal.messages import JOURNAL, ListClaims, SessionSaved
from actors.machine import Machine
from actors.plugins.messages import PLUGINS, PluginChanged
from actors.session.messages import session_address
from actors.session.summary import Session
from actors.store.catalogue import Catalogue, Row
from actors.store.messages import STORE, ConversationChanged, ListConversations, StoreReport, StoresChanged, Survey
from actors.store.shapes import Conversations, Flaw, Gap, page_of, stored_id
from bus.actor import Actor, handler
from bus.codec import Envelope
from bus.office import OFFICE, Subscribe
from bus.supervisor import Cell
from wrappers.timeline.facts import Facts

PATIENCE = 1.0
"""Seconds for which a list waits for a scan."""
HUNG_SECONDS = 2.5
PUSH_SECONDS = 0.25
NAMED = 5
REST = 10.0
"""A filter can cost a pass over the catalogue, so a waiting list is tried again only after this many times its cost."""


class ConversationsActor(Actor):
    def __init__(self, cell: Cell, machine: Machine, catalogue: Catalogue) -> None:
        super().__init__(cell)
        self._machine = machine
        self._harnesses = self._machine.with_stores()
        self._catalogue = catalogue
        self._reader = machine.store_reader
        self._reports: dict[str, StoreReport] = {}
        self._owners: dict[str, str] = {}  # by stored id, the session that has or had the conversation
        self._harness_of: dict[str, str] = {}  # by session
        self._next_survey: dict[str, float] = {}
        self._working: set[str] = set()
        self._waiting: list[tuple[Envelope, ListConversations, float]] = []
        self._next_answer = 0.0
        self._push_is_due = False

    def started(self) -> None:
        self.tell(self.node.address(OFFICE), Subscribe(self.node.address(JOURNAL)))
        self.tell(self.node.address(OFFICE), Subscribe(self.node.address(PLUGINS)))
        for claim in self.call(self.node.address(JOURNAL), ListClaims()):
            self._harness_of[claim.session] = claim.harness
            self._owners |= {self._id(claim.harness, each): claim.session for each in claim.conversations}

    @handler
    def plugin_changed(self, message: PluginChanged) -> None:
        self._push()

    @handler
    def list_conversations(self, message: ListConversations) -> None:
        self._harnesses = self._machine.with_stores()
        for harness in self._concerned(message):
            if message.survey and monotonic() >= self._next_survey.get(harness, 0):
                self._next_survey[harness] = monotonic() + PATIENCE
                self.tell(self.node.address(f"{STORE}/{harness}"), Survey())
        self._waiting.append((self.defer(), message, monotonic() + PATIENCE * message.survey))
        self._answer()
        if self._waiting:
            self.later(PATIENCE + 0.01, self._answer)

    @handler
    def session_saved(self, message: SessionSaved) -> None:
        session = message.session
        self._harness_of[session.id] = session.harness
        (self._working.add if session.state in ("running", "requires_action") else self._working.discard)(session.id)
        if session.agent.conversation:
            id = self._id(session.harness, session.agent.conversation)
            if id not in self._owners:
                self._push()
            self._owners[id] = session.id

    @handler
    def store_report(self, message: StoreReport) -> None:
        before, self._reports[message.harness] = self._reports.get(message.harness), message
        changed = [self._id(message.harness, conversation) for conversation in message.changed]
        for id in changed:
            address = session_address(self.node.name, session := self._owners.get(id, id))
            if session not in self._working and (address in self.node.subscribers or id in self._owners):
                self.tell(address, ConversationChanged())
        is_news = _standing(before) != _standing(message)
        if is_news or any(id not in self._owners for id in changed):
            self._push()
        if is_news or (changed and monotonic() > self._next_answer):
            self._answer()

    def _push(self) -> None:
        def push() -> None:
            self._push_is_due = False
            self.node.publish(self.address, StoresChanged())

        if not self._push_is_due:
            self._push_is_due = True
            self.later(PUSH_SECONDS, push)

    def _answer(self) -> None:
        waiting, self._waiting, began = self._waiting, [], monotonic()
        for ask, wanted, deadline in waiting:
            page = self._page(wanted)
            if monotonic() < deadline and any(gap.code == "scanning" for gap in page.incomplete):
                self._waiting.append((ask, wanted, deadline))
            else:
                self.node.reply(ask, page)
        self._next_answer = monotonic() + REST * (monotonic() - began)

    def _page(self, wanted: ListConversations) -> Conversations:
        rows = self._catalogue.newest(wanted, self._owners.keys() | self._live())
        rows = [row for row in rows if row.harness in self._harnesses]
        if rows and rows[0].id == wanted.reference:
            return Conversations([self._summary(rows[0])])
        oldest = rows[-1].description.updated if len(rows) > wanted.limit else 0
        gaps = [gap for harness in self._concerned(wanted) if (gap := self._gap(harness, oldest))]
        flaws = [
            flaw for harness in self._concerned(wanted) if harness in self._reports for flaw in self._flaws(harness)
        ]
        return page_of(map(self._summary, rows), wanted.limit, gaps, flaws)

    def _flaws(self, harness: str) -> Iterator[Flaw]:
        if count := self._reports[harness].corrupt:
            yield Flaw(self.node.name, harness, "corrupt", count, self._catalogue.problems(harness, NAMED))
        if unknown := Counter(self._reader(harness).unknown.copy()):
            names = [name for name, _ in unknown.most_common(NAMED)]
            yield Flaw(self.node.name, harness, "unknown_records", len(unknown), names)

    def _live(self) -> set[str]:
        """An agent of ours may write a conversation before its session knows which, as in a terminal."""
        return {
            self._id(harness, conversation)
            for harness, report in self._reports.items()
            for conversation, sessions in report.writers.items()
            if harness in map(self._harness_of.get, sessions)
        }

    def _gap(self, harness: str, oldest: int) -> Gap | None:
        report, name = self._reports.get(harness), self._harnesses[harness].name
        if self._is_down(harness):
            self._reports.pop(harness, None)  # so that its next report is news
            return Gap(self.node.name, harness, "no_answer", f"The store of {name} does not answer.")
        if report and report.problem:
            return Gap(self.node.name, harness, "unreadable", report.problem)
        if report is None or (report.backlog is not None and report.backlog >= oldest):
            return Gap(self.node.name, harness, "scanning", f"The store of {name} is still being read.")
        return None

    def _is_down(self, harness: str) -> bool:
        cell = self.node.supervisor.cells.get(self.node.address(f"{STORE}/{harness}"))
        if cell is None or cell.state == "parked":
            return bool(cell)
        letter = cell.mailbox.in_hand
        return bool(letter and monotonic() - letter.taken > HUNG_SECONDS)

    def _summary(self, row: Row) -> Session:
        found, report = row.description, self._reports.get(row.harness)
        return Session(
            id=row.id,
            host=self.node.name,
            harness=row.harness,
            cwd=found.cwd,
            title=found.title or os.path.basename(found.cwd) or found.cwd,
            state="stopped",
            created=found.created,
            updated=found.updated,
            revision=0,
            turns=0,
            requested_model=None,
            agent=Facts(found.conversation, capabilities=self._harnesses[row.harness].capabilities, model=found.model),
            pid=None,
            queue=(),
            requests=(),
            failure=None,
            unknown_records={},
            stored=True,
            external=bool(report and found.conversation in report.writers),
        )

    def _concerned(self, wanted: ListConversations) -> list[str]:
        return [harness for harness in self._harnesses if wanted.harness in (None, harness)]

    def _id(self, harness: str, conversation: str) -> str:
        return stored_id(self.node.name, harness, conversation)


def _standing(report: StoreReport | None) -> object:
    return report and (report.problem, report.backlog is None, report.corrupt)
